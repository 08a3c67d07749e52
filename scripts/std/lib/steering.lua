-- Finding prey, turning and moving: in open space, or along the curve for an object that is locked to a sphere.

local damage = require("damage")

local steering = {}

-- What waits to be revived is in the world, but no prey.
local function isLiving(prey: Object?): boolean
  local health = damage.findHealth(prey)
  return object.isAlive(prey) and not (health and health.health <= 0)
end

-- `target` while it lives, or else the nearest living object with the tag; nil if there is none.
function steering.findPrey(hunter: Object, target: Object?, tag: string): Object?
  if isLiving(target) then
    return target
  end
  local nearest, least = nil, math.huge
  for _, other in scene.findTagged(tag) do
    local distance = object.getDistanceToObject(hunter, other)
    if other ~= hunter and distance < least and isLiving(other) then
      nearest, least = other, distance
    end
  end
  return nearest
end

-- The part of a global vector that the mover can follow: on a sphere, the part along the surface.
function steering.constrain(mover: Object, offset: vector): vector
  if not sphere.isLocked(mover) then
    return offset
  end
  local up = vector.create(object.getYAxis(mover))
  return offset - up * vector.dot(offset, up)
end

-- The unit vector along which to set out for `other`; zero on the same spot.
function steering.getDirectionTo(mover: Object, other: Object): vector
  local offset = vector.create(object.getTranslation(other)) - vector.create(object.getTranslation(mover))
  return vector.create(math.vectorNormalize(steering.constrain(mover, offset)))
end

-- Turns its -Z toward a direction the shortest way, by at most `maxDegrees`. Returns the degrees left.
function steering.turnToward(mover: Object, direction: vector, maxDegrees: number): number
  local forward = vector.create(object.getDirection(mover))
  local axis = vector.cross(forward, direction)
  local angle = math.deg(math.atan2(vector.magnitude(axis), vector.dot(forward, direction)))
  if direction == vector.zero then
    return 0
  elseif angle > 179.9 or sphere.isLocked(mover) then
    -- Straight behind, the cross product is only rounding error. On a sphere, any other axis would tip it.
    local up = vector.create(object.getYAxis(mover))
    axis = if vector.dot(axis, up) < 0 then -up else up
  end
  local turn = math.min(angle, maxDegrees)
  object.rotateAxisAngle(mover, axis, turn)
  return angle - turn
end

-- Moves it that many metres the way that it faces.
function steering.advance(mover: Object, distance: number)
  if sphere.isLocked(mover) then
    sphere.move(mover, 0, distance)
  else
    object.translate(mover, 0, 0, -distance, object.kLocalSpace)
  end
end

return steering
