-- The game's meshes, but for the tube's own.

local trackRows = require("@std/trackRows")

local shapes = {}

local BARRIER_DEPTH = 1.6 -- metres
local ARCH_RADIUS = 18 -- metres: over the camera and the tallest barrier, and within half the track's clearance
local PAINT, STRIPE, DARK = vector.create(0.92, 0.94, 1), vector.create(1, 0.45, 0.08), vector.create(0.14, 0.16, 0.22)

-- A faceted skin over rings of as many points each, which run clockwise from behind, and go from front to back.
local function loft(rings: { { vector } }): buffer
  local vertices, triangles, count = {}, {}, #rings[1]
  for index, ring in rings do
    table.move(ring, 1, count, #vertices + 1, vertices)
    for corner = 1, if index > 1 then count else 0 do
      local a, b = (index - 2) * count + corner, (index - 2) * count + corner % count + 1
      table.insert(triangles, { a, a + count, b })
      table.insert(triangles, { b, a + count, b + count })
    end
  end
  return mesh.create { vertices = vertices, triangles = triangles, flat = true }
end

-- A six-sided body along Z, from sections of { z, half width, half height, y, x }.
local function makeSpindle(sections: { { number } }): buffer
  local rings = {}
  for index, section in sections do
    rings[index] = {}
    for corner = 1, 6 do
      local angle = math.rad(60 * corner - 30)
      local x, y = section[2] * math.sin(angle), section[3] * math.cos(angle)
      rings[index][corner] = vector.create(x + (section[5] or 0), y + section[4], section[1])
    end
  end
  return loft(rings)
end

function shapes.makeCar(): buffer
  local body = makeSpindle {
    { -2.6, 0.05, 0.02, -0.1 },
    { -1.2, 0.45, 0.2, 0 },
    { 0.5, 0.62, 0.36, 0.08 },
    { 1.4, 0.4, 0.22, 0.08 },
  }
  local tail = makeSpindle { { 1.4, 0.4, 0.22, 0.08 }, { 1.45, 0.01, 0.01, 0.08 } }
  local canopy = makeSpindle { { -1.3, 0.05, 0.02, 0.17 }, { -0.2, 0.3, 0.24, 0.32 }, { 1, 0.08, 0.05, 0.34 } }
  local wing = makeSpindle { { -0.7, 0.4, 0.02, 0 }, { 0.7, 1.25, 0.07, 0 }, { 1.1, 1.25, 0.01, 0 } }
  local pod = makeSpindle { { -1.4, 0.02, 0.02, 0 }, { -0.2, 0.22, 0.2, 0 }, { 1.3, 0.28, 0.27, 0 } }
  local nozzle = makeSpindle { { 1.3, 0.28, 0.27, 0 }, { 1.6, 0.22, 0.21, 0 }, { 1.5, 0.01, 0.01, 0 } }
  local fin = makeSpindle { { 0.1, 0.01, 0.02, 0.2 }, { 1.2, 0.05, 0.4, 0.5 }, { 1.75, 0.01, 0.08, 0.85 } }
  local parts: { any } = {
    { mesh = body, color = PAINT },
    { mesh = tail, color = DARK },
    { mesh = canopy, color = DARK },
    { mesh = wing, color = PAINT * 0.8 },
  }
  for side = -1, 1, 2 do
    local translation = vector.create(side * 1.05, 0, 0)
    table.insert(parts, { mesh = pod, translation = translation, color = STRIPE })
    table.insert(parts, { mesh = nozzle, translation = translation, color = DARK })
    table.insert(parts, { mesh = fin, translation = translation, rotation = { 0, 0, -side * 22 }, color = PAINT })
  end
  return mesh.merge(parts)
end

-- A slab between two radii. U is the metres from its nearer end, and V from its nearer rim, for the shader's frame.
local function makeSector(angle: number, width: number, inner: number, outer: number): buffer
  local vertices, uvs, triangles = {}, {}, {}
  local steps, middle = 2 * math.ceil(width / 15), (inner + outer) / 2
  -- Round its cross-section: radius, Z and V.
  local back, thick = BARRIER_DEPTH / 2, (outer - inner) / 2
  local outline = { { inner, back, 0 }, { middle, back, thick }, { outer, back, 0 } }
  table.move({ { outer, -back, 0 }, { middle, -back, thick }, { inner, -back, 0 } }, 1, 3, 4, outline)
  for step = 0, steps do
    local at = math.rad(angle + width * (step / steps - 0.5))
    local fromEnd = if width < 360 then math.rad(width) * middle * math.min(step, steps - step) / steps else outer
    for corner, point in outline do
      table.insert(vertices, vector.create(math.sin(at) * point[1], math.cos(at) * point[1], point[2]))
      table.insert(uvs, { fromEnd, point[3] })
      local a, b = step * 6 + corner, step * 6 + corner % 6 + 1
      if step > 0 then
        table.insert(triangles, { a - 6, a, b })
        table.insert(triangles, { a - 6, b, b - 6 })
      end
    end
  end
  if width < 360 then
    local last = steps * 6
    for _, cap in { { 1, 3, 4 }, { 1, 4, 6 }, { last + 1, last + 4, last + 3 }, { last + 1, last + 6, last + 4 } } do
      table.insert(triangles, cap)
    end
  end
  return mesh.create { vertices = vertices, uvs = uvs, triangles = triangles, flat = true }
end

function shapes.makeBarriers(blocks: { trackRows.Block }, radius: number): buffer
  local parts = {}
  for _, block in blocks do
    if block.side ~= "outside" then
      table.insert(parts, makeSector(block.angle, block.width, math.max(radius - block.height, 0.1), radius))
    end
    if block.side ~= "inside" then
      table.insert(parts, makeSector(block.angle, block.width, radius, radius + block.height))
    end
  end
  return mesh.merge(parts)
end

function shapes.makeArch(): buffer
  local parts = {}
  for angle = 0, 240, 120 do
    table.insert(parts, makeSector(angle, 84, ARCH_RADIUS, ARCH_RADIUS + 1.2))
  end
  return mesh.merge(parts)
end

-- It lies within a ball of radius 1.
function shapes.makeRock(seed: number): buffer
  local rings = {}
  for row = 0, 10 do
    local ring, latitude = {}, math.pi * row / 10
    for corner = 1, 14 do
      local around = 2 * math.pi * (corner + row / 2) / 14
      local out = vector.create(math.sin(around), math.cos(around), 0) * math.sin(latitude)
        - vector.create(0, 0, math.cos(latitude))
      ring[corner] = out * (0.7 + 0.21 * math.simplexNoise(out * 0.8, seed) + 0.09 * math.simplexNoise(out * 2.5, seed))
    end
    table.insert(rings, ring)
  end
  return loft(rings)
end

return shapes
