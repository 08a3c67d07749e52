-- Mixes two rotations, given and returned as Euler angles in degrees, along the shortest arc.

-- x, y, z, w. Not a vector, whose 32 bits would show as jitter near straight up.
type Quaternion = { number }

local function fromEuler(angles: vector): Quaternion
  local x, y, z = math.rad(angles.x) / 2, math.rad(angles.y) / 2, math.rad(angles.z) / 2
  local sx, cx, sy, cy, sz, cz = math.sin(x), math.cos(x), math.sin(y), math.cos(y), math.sin(z), math.cos(z)
  return {
    cy * sx * cz + sy * cx * sz,
    sy * cx * cz - cy * sx * sz,
    cy * cx * sz - sy * sx * cz,
    cy * cx * cz + sy * sx * sz,
  }
end

local function toEuler(q: Quaternion): vector
  local x, y, z, w = q[1], q[2], q[3], q[4]
  local sinPitch = math.clamp(2 * (w * x - y * z), -1, 1)
  local yaw = math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
  local roll = math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z))
  -- Straight up or down, yaw and roll turn about one axis: give it all to the yaw.
  if math.abs(sinPitch) > 1 - 1e-12 then
    yaw, roll = math.atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z)), 0
  end
  return vector.create(math.deg(math.asin(sinPitch)), math.deg(yaw), math.deg(roll))
end

return function(from: vector, to: vector, t: number): vector
  local a, b = fromEuler(from), fromEuler(to)
  local cosine = a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4]
  local angle = math.acos(math.min(math.abs(cosine), 1))
  local weightA, weightB = 1 - t, t
  if angle > 1e-6 then
    weightA, weightB = math.sin(weightA * angle) / math.sin(angle), math.sin(weightB * angle) / math.sin(angle)
  end
  -- q and -q are the same rotation; the nearer one gives the short way round.
  if cosine < 0 then
    weightB = -weightB
  end

  local mixed = {}
  for index = 1, 4 do
    mixed[index] = a[index] * weightA + b[index] * weightB
  end
  return toEuler(mixed)
end
