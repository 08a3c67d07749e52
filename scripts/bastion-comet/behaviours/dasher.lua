-- By turns it stands and aims at its prey, and dashes straight ahead.

local steering = require("@std/steering")

local Dasher = {
  properties = {
    targetTag = { type = "string", default = "player", doc = "It hunts the nearest living object with this tag" },
    aimTime = { type = "number", default = 1.2, min = 0, unit = "s", doc = "It stands this long before each dash" },
    turnRate = { type = "number", default = 240, min = 0, unit = "deg/s", doc = "While it aims" },
    dashTime = { type = "number", default = 0.8, min = 0.01, unit = "s", doc = "Of each dash" },
    speed = { type = "number", default = 18, min = 0, unit = "m/s", doc = "In a dash" },
  },
  state = { phase = 0 },
}

type Self = Behaviour<
  typeof(Dasher),
  {
    targetTag: string,
    aimTime: number,
    turnRate: number,
    dashTime: number,
    speed: number,
    phase: number, -- seconds since it began to aim
  }
>

function Dasher.onEnterFrame(self: Self, dt: number)
  self.phase = (self.phase + dt) % (self.aimTime + self.dashTime)
  if self.phase >= self.aimTime then
    steering.advance(self.object, self.speed * dt)
    return
  end
  local prey = steering.findPrey(self.object, nil, self.targetTag)
  if prey then
    steering.turnToward(self.object, steering.getDirectionTo(self.object, prey), self.turnRate * dt)
  end
end

return Dasher
