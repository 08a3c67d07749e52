-- Turns its object steadily about an axis through its origin.

local Spinner = {
  properties = {
    speed = {
      type = "number",
      default = 30,
      unit = "deg/s",
      meaning = "turnRate",
      doc = "Negative turns the other way",
    },
    axis = { type = "vector", default = vector.create(0, 1, 0), meaning = "axis", doc = "Of any length" },
    global = { type = "boolean", default = false, doc = "The axis is the world's, not the object's own" },
  },
}

type Self = Behaviour<typeof(Spinner), { speed: number, axis: vector, global: boolean }>

function Spinner.onEnterFrame(self: Self, dt: number)
  local space: Space = if self.global then object.kGlobalSpace else object.kLocalSpace
  object.rotateAxisAngle(self.object, self.axis, self.speed * dt, space)
end

return Spinner
