-- Flies the way that it faces, round the curve if it is locked to a sphere, and hits the first thing that is solid or
-- has health. It needs a swept sensor, whose layers say what it passes through.

local damage = require("damage")
local effects = require("effects")
local stats = require("stats")
local steering = require("steering")

local Projectile = {
  properties = {
    speed = { type = "number", default = 40, min = 0, unit = "m/s", meaning = "speed", doc = "Along its -Z" },
    range = {
      type = "number",
      default = 100,
      min = 0,
      unit = "m",
      meaning = "range",
      doc = "It ends after flying this far",
    },
    damage = {
      type = "number",
      default = 10,
      min = 0,
      unit = "hp",
      meaning = "damage",
      doc = "Times the shooter's shotDamage stat",
    },
    shooter = { type = "object", doc = "Who fired it; neither it nor its descendants are hit" },
    blast = { type = "prefab", doc = "A prefab with std:blast, set off where it hits or ends" },
    sparks = { type = "number", default = 1, min = 0, doc = "The scale of those of a hit; 0 for none" },
  },
  state = { flown = 0, stride = 0, power = 1 },
}

type Self = Behaviour<
  typeof(Projectile),
  {
    speed: number,
    range: number,
    damage: number,
    shooter: Object?,
    blast: string?,
    sparks: number,
    flown: number,
    stride: number, -- the metres of its last step
    power: number,
  }
>

function Projectile.onInit(self: Self)
  -- Read now, since the shooter may be gone by the time of the hit.
  local shooter = self:getShooter()
  self.power = if shooter then stats.get(shooter, "shotDamage", 1) else 1
end

function Projectile.onEnterFrame(self: Self, dt: number)
  if self.flown >= self.range then
    self:finish()
    return
  end
  self.stride = math.min(self.speed * dt, self.range - self.flown)
  self.flown += self.stride
  steering.advance(self.object, self.stride)
end

function Projectile.onOverlapBegin(self: Self, other: Object)
  if self:isStoppedBy(other) then
    self:backUpTo(other)
    local at, forward =
      vector.create(object.getTranslation(self.object)), vector.create(object.getDirection(self.object))
    effects.sparks(at, -forward, nil, self.sparks)
    damage.deal(other, self.damage * self.power, self:getShooter())
    self:finish()
  end
end

function Projectile.getShooter(self: Self): Object?
  return if object.isAlive(self.shooter) then self.shooter else nil
end

function Projectile.isStoppedBy(self: Self, other: Object): boolean
  local part: Object? = other
  while part do
    if part == self.shooter then
      return false
    end
    part = object.getParent(part)
  end
  return dynamics.hasCollider(other) or damage.findHealth(other) ~= nil
end

-- A fast shot is metres past what it hit, and its blast must not go off behind the wall.
function Projectile.backUpTo(self: Self, other: Object)
  local forward = vector.create(object.getDirection(self.object))
  local start = vector.create(object.getTranslation(self.object)) - forward * self.stride
  local hit, distance = scene.raycast(start, forward, self.stride, { ignore = self:getShooter() })
  if hit ~= other then
    -- A graze or a sensor, which the ray misses: take the nearest that it came.
    distance = math.clamp(vector.dot(vector.create(object.getTranslation(other)) - start, forward), 0, self.stride)
  end
  object.setTranslation(self.object, start + forward * distance)
end

function Projectile.finish(self: Self)
  scene.destroy(self.object)
  if self.blast then
    scene.spawn {
      prefab = self.blast,
      translation = vector.create(object.getTranslation(self.object)),
      behaviours = { blast = { source = self:getShooter() } },
    }
  end
end

return Projectile
