-- Gives its object a rock's shape, and spins it.

local rocks = require("rocks")

local Asteroid = {
  properties = {
    spin = {
      type = "number",
      default = 30,
      min = -360,
      max = 360,
      unit = "deg/s",
      meaning = "turnRate",
      doc = "Negative turns the other way",
    },
    axis = { type = "vector", default = vector.create(0.5, 1, 0), doc = "Of the spin, in the world; of any length" },
    form = { type = "number", default = 1, min = 1, max = rocks.forms, doc = "Which of the shapes it has" },
  },
}

type Self = Behaviour<typeof(Asteroid), { spin: number, axis: vector, form: number }>

function Asteroid.onInit(self: Self)
  object.setMesh(self.object, rocks.getMesh(self.form))
end

Asteroid.onReload = Asteroid.onInit

function Asteroid.onEnterFrame(self: Self, dt: number)
  object.rotateAxisAngle(self.object, self.axis, self.spin * dt)
end

return Asteroid
