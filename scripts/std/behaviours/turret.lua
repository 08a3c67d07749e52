-- Turns toward prey that is in range, and fires this object's std:gun when it is lined up.

local hunter = require("hunter")
local steering = require("steering")

local Turret = {
  properties = hunter.withProperties {
    range = { type = "number", default = 30, min = 0, unit = "m", meaning = "range", doc = "In a straight line" },
    turnRate = {
      type = "number",
      default = 90,
      min = 0,
      unit = "deg/s",
      meaning = "turnRate",
      doc = "A slow turner can be outrun",
    },
    tolerance = { type = "number", default = 3, min = 0, max = 180, unit = "deg", doc = "It fires within this angle" },
  },
}

type Self = Behaviour<typeof(Turret), hunter.Fields & { range: number, turnRate: number, tolerance: number }>

function Turret.onInit(self: Self)
  assert(object.getBehaviour(self.object, "gun"), 'a turret needs a gun: add behaviours."std:gun" to its object')
end

function Turret.onEnterFrame(self: Self, dt: number)
  local prey = steering.findPrey(self.object, self.target, self.targetTag)
  if prey and object.getDistanceToObject(self.object, prey) <= self.range then
    local angleLeft = steering.turnToward(self.object, steering.getDirectionTo(self.object, prey), self.turnRate * dt)
    if angleLeft <= self.tolerance then
      object.sendEventImmediate(self.object, "gun", "fire")
    end
  end
end

return Turret
