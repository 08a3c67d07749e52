-- What a car can take: each hit costs a shield, and one with none left is the end.

local effects = require("@std/effects")
local types = require("types")

local Hull = {
  properties = {
    shields = { type = "number", default = 2, min = 0, doc = "At the start" },
    maxShields = { type = "number", default = 3, min = 0, max = 8, doc = "The most that it can hold" },
    graceTime = { type = "number", default = 2, min = 0, unit = "s", doc = "It is safe after a hit or a boost" },
  },
  state = { safeLeft = 0, hits = 0 },
}

type Self = Behaviour<typeof(Hull), types.Hull>

function Hull.onEnterFrame(self: Self, dt: number)
  self.safeLeft = math.max(self.safeLeft - dt, 0)
end

function Hull.onHit(self: Self)
  local position = vector.create(object.getTranslation(self.object))
  particles.emit(assert(object.findChild(self.object, "shards")), 70)
  sound.play("std:sounds/crash")
  scene.broadcast("onShake", if self.safeLeft > 0 then 0.4 else 1)
  if self.safeLeft > 0 then
    return
  end
  self.hits += 1
  if self.shields >= 1 then
    self.shields -= 1
    self.safeLeft = self.graceTime
    return
  end
  local car: types.Car = object.getBehaviour(self.object, "car")
  car.wrecked, car.speed = true, 0
  effects.explosion(position, 2)
  scene.broadcast("onWrecked")
end

return Hull
