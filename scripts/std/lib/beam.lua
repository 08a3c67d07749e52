-- Ropes and tracers: an object that is 1 m long along its Y, such as a cylinder, stretched between two points.

local beam = {}

function beam.stretch(handle: Object, from: vector, to: vector)
  local width, _, depth = object.getScale(handle)
  object.setScale(handle, width, math.max(vector.magnitude(to - from), 0.001), depth)
  object.setTranslation(handle, (from + to) / 2)
  local x, y, z, w = math.quaternionFromTo(vector.create(0, 1, 0), to - from)
  object.setRotationQuaternion(handle, x, y, z, w)
end

return beam
