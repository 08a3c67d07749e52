-- The meshes of the scenery, each with its colours in it. Save this file, and the island is made again with them.

local shapes: { [string]: () -> buffer } = {}

local function rgb(hex: number): vector
  return vector.create(hex // 0x10000, hex // 0x100 % 0x100, hex % 0x100) / 255
end

local function facet(smooth: buffer): buffer
  local parts = mesh.read(smooth)
  return mesh.create { vertices = parts.vertices, triangles = parts.triangles, flat = true }
end

-- An upright, faceted column from a list of { height, radius }. It is open where a radius is not 0.
local function lathe(sides: number, profile: { { number } }): buffer
  local points, radii, directions = {}, {}, {}
  for index, ring in profile do
    points[index], radii[index] = vector.create(0, ring[1], 0), math.max(ring[2], 0.001)
    directions[index] = vector.create(0, 1, 0)
  end
  return facet(mesh.tube { points = points, radius = radii, directions = directions, sides = sides })
end

-- A faceted ball of about 1 m radius: an icosahedron whose faces are each cut into `cuts` squared, and then dented.
local function lump(cuts: number, dents: number, paint: (vector) -> vector): buffer
  local base = mesh.read("icosahedron")
  local vertices, colors, triangles = {}, {}, {}
  local function addFace(a: vector, b: vector, c: vector)
    local color = paint(vector.normalize(a + b + c))
    for _, corner in { a, b, c } do
      local way = vector.normalize(corner)
      local dent = math.simplexNoise(way * 1.3, 3) + 0.5 * math.simplexNoise(way * 3.1, 4)
      table.insert(vertices, way * (1 + dents * dent))
      table.insert(colors, color)
    end
    table.insert(triangles, { #vertices - 2, #vertices - 1, #vertices })
  end
  for _, face in base.triangles do
    local origin = base.vertices[face.x]
    local u, v = (base.vertices[face.y] - origin) / cuts, (base.vertices[face.z] - origin) / cuts
    for i = 0, cuts - 1 do
      for j = 0, cuts - 1 - i do
        local at = origin + u * i + v * j
        addFace(at, at + u, at + v)
        if i + j < cuts - 1 then
          addFace(at + u, at + u + v, at + v)
        end
      end
    end
  end
  return mesh.create { vertices = vertices, colors = colors, triangles = triangles, flat = true }
end

local function fadeUp(below: number, above: number): (vector) -> vector
  return function(way: vector): vector
    return vector.lerp(rgb(below), rgb(above), 0.5 + 0.5 * way.y)
  end
end

local function trunk(height: number): any
  return { mesh = lathe(5, { { -1.5, 0.45 }, { 0.5, 0.28 }, { height, 0.18 } }), color = rgb(0x7a4a30) }
end

local function broadleaf(below: number, above: number): buffer
  local crown, bough = lump(2, 0.2, fadeUp(below, above)), lump(1, 0.2, fadeUp(below, above))
  return mesh.merge {
    trunk(4),
    { mesh = crown, translation = { 0, 4.7, 0 }, scale = { 2, 1.6, 2 } },
    { mesh = bough, translation = { 1.5, 3.8, 0.4 }, scale = 1.25 },
    { mesh = bough, translation = { -1.2, 3.7, -0.9 }, rotation = { 30, 40, 0 }, scale = 1.1 },
  }
end

function shapes.oak(): buffer
  return broadleaf(0x3f9a3a, 0xa8e04a)
end

function shapes.blossom(): buffer
  return broadleaf(0xe8609a, 0xffc4dc)
end

function shapes.pine(): buffer
  local tier = lathe(7, { { 0.1, 0 }, { 0, 1 }, { 1.35, 0 } })
  return mesh.merge {
    trunk(3),
    { mesh = tier, translation = { 0, 2.6, 0 }, scale = 2, color = rgb(0x1f8050) },
    { mesh = tier, translation = { 0, 4, 0 }, rotation = { 0, 25, 0 }, scale = 1.6, color = rgb(0x2a9858) },
    { mesh = tier, translation = { 0, 5.3, 0 }, scale = 1.15, color = rgb(0x44b460) },
  }
end

function shapes.asteroid(): buffer
  return lump(4, 0.17, function(way: vector): vector
    local grain = 0.5 + 0.5 * math.simplexNoise(way * 4, 1)
    local isMossy = way.y + 0.5 * math.simplexNoise(way * 2, 2) > 0.42
    return if isMossy
      then vector.lerp(rgb(0x58b040), rgb(0x98dc50), grain)
      else vector.lerp(rgb(0x8470b0), rgb(0xd0b4d8), grain)
  end)
end

function shapes.boulder(): buffer
  return lump(1, 0.35, fadeUp(0x8c7cb0, 0xd4c4dc))
end

local function tuft(color: number): { any }
  local blade, parts = lathe(3, { { 0, 0.07 }, { 0.55, 0 } }), {}
  for index = 1, 4 do
    parts[index] = { mesh = blade, rotation = { 10 + 6 * index, 100 * index, 0 }, color = rgb(color) }
  end
  return parts
end

function shapes.flower(): buffer
  local parts = tuft(0x70c840)
  local bloom = lathe(4, { { 0.45, 0 }, { 0.6, 0.12 }, { 0.66, 0 } })
  table.insert(parts, { mesh = bloom, rotation = { 8, 0, 0 }, color = rgb(0xffe860) })
  return mesh.merge(parts)
end

function shapes.coral(): buffer
  return mesh.merge { { mesh = mesh.merge(tuft(0xff7868)), scale = { 4, 3, 4 } } }
end

function shapes.gem(): buffer
  return lathe(5, { { -1, 0 }, { 0.15, 0.55 }, { 1, 0 } })
end

return shapes
