-- Effects in one call. Each is a prefab of particles, which a mod can patch. None has a sensor or a collider, or draws
-- a random number, so none changes how the game plays. Points and directions are global; a scale of 0 shows nothing.

local effects = {}

local WHITE = vector.one
local EMBER = vector.create(1, 0.72, 0.35)
local SAND = vector.create(0.75, 0.7, 0.62)
local UP = vector.create(0, 1, 0)

-- The prefabs throw their particles along +Y.
local function show(prefab: string, point: vector, scale: number?, tint: vector, direction: vector?)
  if scale == 0 then
    return
  end
  local effect = scene.spawn { prefab = prefab, translation = point, scale = scale or 1, tint = tint }
  if direction and vector.magnitude(direction) > math.kEpsilon then
    object.setRotationQuaternion(effect, math.quaternionFromTo(UP, direction))
  end
end

-- Plays a sound at a point or an object. Its pitch wanders a little, so that a run of them is no machine gun.
function effects.play(name: string?, at: vector | Object, volume: number?, pitch: number?)
  if name and volume ~= 0 then
    local wander = 0.94 + 0.12 * (application.getTick() * 0.618 % 1)
    sound.play(name, { at = at, near = 25, volume = volume, pitch = (pitch or 1) * wander })
  end
end

-- Fire, smoke, sparks and a bang. At a scale of 1 the fireball is about 6 m across.
function effects.explosion(point: vector, scale: number?, volume: number?)
  local size = math.abs(scale or 1)
  show("explosion", point, size, WHITE)
  effects.play("sounds/explosion", point, (volume or 1) * math.min(size, 1), math.clamp(size ^ -0.4, 0.6, 1.7))
end

-- Thrown off a surface, round its normal. Silent.
function effects.sparks(point: vector, normal: vector?, color: vector?, scale: number?)
  show("sparks", point, scale, color or EMBER, normal)
end

-- A ring and glints, for something that is picked up or appears. Silent.
function effects.flash(point: vector, color: vector?, scale: number?)
  show("flash", point, scale, color or WHITE)
end

-- Spray, and its sound.
function effects.splash(point: vector, scale: number?, volume: number?)
  show("splash", point, scale, WHITE)
  effects.play("sounds/splash", point, volume)
end

-- A puff off the ground. Silent.
function effects.dust(point: vector, normal: vector?, color: vector?, scale: number?)
  show("dust", point, scale, color or SAND, normal)
end

-- The flash at a gun's mouth. Silent.
function effects.muzzle(point: vector, direction: vector, color: vector?, scale: number?)
  show("muzzle", point, scale, color or EMBER, direction)
end

return effects
