-- Hunts its prey over a sphere, along the great circle. It needs a `sphereLock`.

local hunter = require("hunter")
local steering = require("steering")

local Tracker = {
  properties = hunter.withProperties {
    speed = { type = "number", default = 5, min = 0, unit = "m/s", meaning = "speed", doc = "Along the surface" },
    turnRate = {
      type = "number",
      default = 180,
      min = 0,
      unit = "deg/s",
      meaning = "turnRate",
      doc = "A slow turner can be dodged",
    },
    stopDistance = { type = "number", default = 0, min = 0, unit = "m", doc = "It comes no nearer than this arc" },
  },
}

type Self = Behaviour<typeof(Tracker), hunter.Fields & { speed: number, turnRate: number, stopDistance: number }>

function Tracker.onEnterFrame(self: Self, dt: number)
  local prey = steering.findPrey(self.object, self.target, self.targetTag)
  if prey then
    sphere.turnToward(self.object, prey, self.turnRate * dt)
    local gap = sphere.getDistance(self.object, prey) - self.stopDistance
    sphere.move(self.object, 0, math.clamp(gap, 0, self.speed * dt))
  end
end

return Tracker
