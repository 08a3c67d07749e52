-- Gives its object a rock's shape and colour, and rolls it end over end.

local rocks = require("rocks")

local Asteroid = {
  properties = {
    color = { type = "color", default = "#ffffff", doc = "Multiplies the rock's own" },
    form = { type = "number", default = 1, min = 1, max = rocks.forms, doc = "Which of the shapes it has" },
    tumble = {
      type = "number",
      default = 12,
      min = -360,
      max = 360,
      unit = "deg/s",
      meaning = "turnRate",
      doc = "End over end, on top of any spin",
    },
  },
}

type Self = Behaviour<typeof(Asteroid), { color: vector, form: number, tumble: number }>

function Asteroid.onInit(self: Self)
  object.setMesh(self.object, rocks.getMesh(self.form))
  object.setTint(self.object, self.color)
end

Asteroid.onReload = Asteroid.onInit

function Asteroid.onEnterFrame(self: Self, dt: number)
  object.rotateAxisAngle(self.object, 1, 0, 0, self.tumble * dt)
end

return Asteroid
