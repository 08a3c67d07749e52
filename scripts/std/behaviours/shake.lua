-- Shakes its object, usually a camera, by simplex noise that fades out. The shake is put on last in each tick and taken
-- off first in the next, so that other scripts steer and aim by the steady rotation.

local Shake = {
  order = 100, -- after the cameras
  properties = {
    angle = { type = "number", default = 4, min = 0, unit = "deg", doc = "The most that it turns, at strength 1" },
    frequency = { type = "number", default = 18, min = 0, unit = "1/s", doc = "How fast it trembles" },
    fadeTime = { type = "number", default = 0.6, min = 0.01, unit = "s", doc = "From any strength to stillness" },
    reach = { type = "number", default = 40, min = 0.01, unit = "m", doc = "A shake this far away is not felt" },
  },
  state = { strength = 0, timeLeft = 0 },
}

type Self = Behaviour<
  typeof(Shake),
  {
    angle: number,
    frequency: number,
    fadeTime: number,
    reach: number,
    strength: number,
    timeLeft: number,
    steady: { number }?, -- the rotation without the shake, as a quaternion
  }
>

-- With an `origin`, the shake is weaker from afar. A weak one does not cut a strong one short.
function Shake.onShake(self: Self, strength: number, origin: vector?)
  if origin then
    strength *= 1 - vector.magnitude(origin - vector.create(object.getTranslation(self.object))) / self.reach
  end
  if strength > self:getStrength() then
    self.strength, self.timeLeft = strength, self.fadeTime
  end
end

function Shake.onLateFrame(self: Self, dt: number)
  self.timeLeft = math.max(self.timeLeft - dt, 0)
  if self.timeLeft == 0 then
    return
  end
  local time = application.getTotalFrameTime() * self.frequency
  local noise =
    vector.create(math.simplexNoise(time, 0, 0, 1), math.simplexNoise(time, 0, 0, 2), math.simplexNoise(time, 0, 0, 3))
  self.steady = { object.getRotationQuaternion(self.object, object.kParentSpace) }
  object.rotate(self.object, noise * self.angle * self:getStrength(), object.kLocalSpace)
  timer.after(self, 0, "settle") -- timers come before every onEnterFrame
end

function Shake.onDestroy(self: Self)
  self:settle()
end

function Shake.settle(self: Self)
  local steady = self.steady
  if steady then
    object.setRotationQuaternion(self.object, steady[1], steady[2], steady[3], steady[4], object.kParentSpace)
    self.steady = nil
  end
end

function Shake.getStrength(self: Self): number
  return self.strength * math.ease("quadIn", self.timeLeft / self.fadeTime)
end

return Shake
