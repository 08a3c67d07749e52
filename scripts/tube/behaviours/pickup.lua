-- What a power-up gives.

local stats = require("@std/stats")
local types = require("types")

local Pickup = {
  properties = {
    label = { type = "string", doc = "Shown as it is taken" },
    color = { type = "color", doc = "Of it and its label" },
    sound = { type = "sound", default = "std:sounds/pickup", doc = "As it is taken" },
    shields = { type = "number", default = 0, min = 0, doc = "How many it adds" },
    speed = { type = "number", default = 1, min = 0.1, max = 3, doc = "Multiplies the car's. Above 1, the car is safe" },
    duration = { type = "number", default = 0, min = 0, unit = "s", doc = "Of the change in speed" },
  },
}

type Self = Behaviour<
  typeof(Pickup),
  { label: string, color: vector, sound: string, shields: number, speed: number, duration: number }
>

function Pickup.onInit(self: Self)
  for index = 0, object.getChildCount(self.object) - 1 do
    object.setTint(object.getChildAt(self.object, index), self.color)
  end
end

function Pickup.onTaken(self: Self, car: Object)
  local hull: types.Hull = object.getBehaviour(car, "hull")
  hull.shields = math.min(hull.shields + self.shields, hull.maxShields)
  stats.modify(car, "speed", { factor = self.speed, duration = self.duration })
  if self.speed > 1 then -- rows are spaced for the ordinary speed, so it smashes them until it has slowed again
    hull.safeLeft = math.max(hull.safeLeft, self.duration + hull.graceTime)
  end
  sound.play(self.sound)
  scene.broadcast("onNotice", self.label, self.color)
end

return Pickup
