-- An orbit by hand. This object is a helper at the centre, and turning it swings its child, `rock`, round.
-- The `orbit` key does the same with no script; this is the way to go on from when an orbit needs rules of its own.

local Asteroid = {
  properties = {
    radius = { type = "number", default = 80, min = 0, unit = "m", doc = "From the centre to the rock" },
    bank = { type = "number", default = 0, unit = "deg", doc = "The tilt of the orbit's plane" },
    speed = { type = "number", default = 3, unit = "deg/s", doc = "Negative runs backward" },
    headStart = { type = "number", default = 0, unit = "deg", doc = "How far round its orbit it begins" },
  },
}

type Self = Behaviour<
  typeof(Asteroid),
  { radius: number, bank: number, speed: number, headStart: number, axis: vector }
>

function Asteroid.onInit(self: Self)
  self:placeRock()
  object.rotateAxisAngle(self.object, self.axis, self.headStart, object.kLocalSpace)
end

function Asteroid.onReload(self: Self)
  self:placeRock()
end

function Asteroid.onEnterFrame(self: Self, dt: number)
  object.rotateAxisAngle(self.object, self.axis, self.speed * dt, object.kLocalSpace)
end

-- In the helper's own frame neither the rock nor the axis ever moves, so this is right at any point of the orbit.
function Asteroid.placeRock(self: Self)
  local rock = assert(object.findChild(self.object, "rock"), "an asteroid needs a child named rock")
  local offset = vector.create(self.radius, 0, 0)
  object.setTranslation(rock, offset, object.kParentSpace)
  self.axis = vector.create(orbit.getNormal(offset, self.bank))
end

return Asteroid
