-- Makes a sensor a volume of water. It floats rigid bodies, and characters that have `swimmer`.

local effects = require("effects")

local Water = {
  properties = {
    buoyancy = { type = "number", default = 1.2, min = 0, doc = "The push up, in weights; above 1, things float" },
    drag = { type = "number", default = 3, min = 0, unit = "1/s", doc = "How fast it slows what is under" },
    current = { type = "vector", unit = "m/s", doc = "The velocity that it drags things toward" },
    splashSpeed = { type = "number", default = 3, min = 0, unit = "m/s", doc = "What enters this fast splashes" },
    volume = { type = "number", default = 1, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
}

type Self = Behaviour<
  typeof(Water),
  { buoyancy: number, drag: number, current: vector, splashSpeed: number, volume: number }
>

local ONLY_WATER = { sensors = true, tag = "water" }
local POINT = 0.001 -- m, the radius of a query for one point

function Water.onInit(self: Self)
  object.addTag(self.object, "water")
end

function Water.onEnterFrame(self: Self, dt: number)
  for _, other in dynamics.getOverlaps(self.object) do
    if dynamics.getMass(other) > 0 then
      local gravity = vector.create(dynamics.getGravityOn(other))
      local up = vector.create(math.vectorNormalize(-gravity))
      local immersion = self:getImmersion(other, up, 2 * object.getBoundingSphereRadius(other))
      local velocity = vector.create(dynamics.getLinearVelocity(other))
      dynamics.setLinearVelocity(other, self:soak(velocity, gravity, immersion, dt))
    end
  end
end

function Water.onOverlapBegin(self: Self, other: Object)
  local character = object.getBehaviour(other, "character")
  local velocity = if character then character.velocity else vector.create(dynamics.getLinearVelocity(other))
  local speed = vector.magnitude(velocity)
  if (character or dynamics.getMass(other) > 0) and speed >= self.splashSpeed then
    local depth = if character then character.up * character.height / 2 else vector.zero
    local scale = math.clamp(speed / 10, 0.5, 1.5)
    effects.splash(vector.create(object.getTranslation(other)) - depth, scale, self.volume * math.min(scale, 1))
  end
end

-- The part of an upright object's height that is under water, from 0 to 1.
function Water.getImmersion(_self: Self, other: Object, up: vector, height: number): number
  local top = vector.create(object.getTranslation(other)) + up * height / 2
  if #scene.findInSphere(top, POINT, ONLY_WATER) > 0 then
    return 1
  elseif height == 0 or up == vector.zero then
    return 0
  end
  local surface, dryHeight = scene.raycast(top, -up, height, ONLY_WATER)
  return if surface then 1 - dryHeight / height else 0
end

-- The velocity after `dt` of buoyancy and drag. Gravity itself is the caller's to add.
function Water.soak(self: Self, velocity: vector, gravity: vector, immersion: number, dt: number): vector
  local slowed = self.current + (velocity - self.current) * math.exp(-self.drag * immersion * dt)
  return slowed - gravity * self.buoyancy * immersion * dt
end

return Water
