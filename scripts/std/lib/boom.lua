-- Keeps a camera out of walls, for a behaviour that takes these properties among its own.

local boom = {}

export type Fields = { clearance: number, recoverTime: number, boomShare: number? }

function boom.withProperties(properties: { [string]: any }): { [string]: any }
  properties.clearance =
    { type = "number", default = 0.15, min = 0, unit = "m", doc = "Kept from colliders; with 0 it goes through them" }
  properties.recoverTime =
    { type = "number", default = 0.25, min = 0.001, unit = "s", doc = "Softens the way back out from a wall" }
  return properties
end

-- The point as far along `offset` from `pivot` as is free of all but `subject`. It comes in at once, and eases out.
function boom.extend(self: Fields, subject: Object, pivot: vector, offset: vector, dt: number): vector
  local length, free = vector.magnitude(offset), 1
  if self.clearance > 0 and length > math.kEpsilon then
    local wall, distance = scene.shapecast({ sphere = self.clearance }, pivot, offset, length, { ignore = subject })
    free = if wall then distance / length else 1
  end
  local share = math.min(free, math.interpolate(free, self.boomShare or free, math.exp(-dt / self.recoverTime)))
  self.boomShare = share
  return pivot + offset * share
end

return boom
