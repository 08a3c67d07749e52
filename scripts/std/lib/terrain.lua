-- Land made of flat-topped blocks on a grid whose corners are moved at random. This file has the rules, which give
-- plain data; `terrainMesh` makes that visible and solid.

local terrain = {}

export type Band = { from: number, step: number, color: vector, sideColor: vector }
export type Rules = {
  seed: number,
  cells: number,
  side: number,
  jitter: number,
  featureSize: number,
  octaves: number,
  level: number,
  relief: number,
  coast: number,
  seabed: number,
  bands: { [string]: Band },
}
export type Cell = { column: number, row: number, corners: { vector }, center: vector, band: string }
export type Land = { rules: Rules, rows: { { Cell } } }

-- Of a side. Up to this, every cell is convex: a corner and the diagonal across from it would have to close 0.707.
local MAX_JITTER = 1 / 3

function terrain.withProperties(properties: { [string]: any }): { [string]: any }
  properties.seed = { type = "number", default = 0, min = 0, max = 1e9, doc = "Each whole number gives other land" }
  properties.cells = { type = "number", default = 32, min = 1, max = 128, doc = "Along each edge" }
  properties.side = { type = "number", default = 4, min = 0.01, unit = "m", doc = "Of a cell, before its corners move" }
  properties.jitter =
    { type = "number", default = MAX_JITTER, min = 0, max = MAX_JITTER, doc = "The most that a corner moves, in sides" }
  properties.featureSize = { type = "number", default = 40, min = 0.01, unit = "m", doc = "Across a hill" }
  properties.octaves = { type = "number", default = 2, min = 1, max = 8, doc = "Layers of noise, each twice as fine" }
  properties.level = { type = "number", default = 2, unit = "m", doc = "The mean height" }
  properties.relief = { type = "number", default = 8, min = 0, unit = "m", doc = "The most above or below `level`" }
  properties.coast =
    { type = "number", default = 0, min = 0, max = 1, doc = "This outer part of the radius sinks to `seabed`" }
  properties.seabed = { type = "number", default = -6, unit = "m", doc = "No land is lower" }
  properties.bands = {
    type = "map",
    doc = "The kinds of ground, by height",
    default = {
      sea = { from = -6, color = "#c8b878", sideColor = "#988858" },
      dirt = { from = 0, color = "#b88850", sideColor = "#886038" },
      grass = { from = 2, color = "#60b040", sideColor = "#886038" },
    },
    of = {
      from = { type = "number", unit = "m", doc = "It reaches from here to the next band" },
      step = { type = "number", default = 0, min = 0, unit = "m", doc = "If set, it rises in terraces this high" },
      color = { type = "color", doc = "Of its top" },
      sideColor = { type = "color", doc = "Of its walls" },
    },
  }
  return properties
end

local function getHeight(rules: Rules, point: vector): number
  local sum, total = 0, 0
  for octave = 0, rules.octaves - 1 do
    local weight = 0.5 ^ octave
    local at = point / (rules.featureSize * weight)
    sum += weight * math.simplexNoise(at.x, 0.5 + 7 * octave, at.z, rules.seed)
    total += weight
  end
  local height = math.max(rules.level + rules.relief * sum / total, rules.seabed)
  if rules.coast == 0 then
    return height
  end
  local inland = 1 - vector.magnitude(point) / (rules.cells * rules.side / 2)
  return math.lerp(rules.seabed, height, math.ease("sineInOut", inland / rules.coast))
end

-- From the lowest up.
local function sortBands(bands: { [string]: Band }): { string }
  local names = {}
  for name in bands do
    table.insert(names, name)
  end
  assert(#names > 0, "terrain.generate: bands is empty; give it at least one")
  table.sort(names, function(a: string, b: string): boolean
    return if bands[a].from == bands[b].from then a < b else bands[a].from < bands[b].from
  end)
  return names
end

local function makeCell(rules: Rules, bandNames: { string }, column: number, row: number, corners: { vector }): Cell
  local middle = (corners[1] + corners[2] + corners[3] + corners[4]) / 4
  local height, name = getHeight(rules, middle), bandNames[1]
  for _, higher in bandNames do
    name = if height >= rules.bands[higher].from then higher else name
  end
  local band = rules.bands[name]
  if band.step > 0 then
    height = math.max(height - (height - band.from) % band.step, rules.seabed)
  end
  return { column = column, row = row, corners = corners, center = middle + vector.create(0, height, 0), band = name }
end

-- Neighbours share the very same corners, so there is no crack between them.
local function makeCorners(rules: Rules): { { vector } }
  local random, corners = math.newRandom(rules.seed), {}
  for row = 1, rules.cells + 1 do
    corners[row] = {}
    for column = 1, rules.cells + 1 do
      local angle = random:randomRange(0, 2 * math.pi)
      local reach = math.min(rules.jitter, MAX_JITTER) * math.sqrt(random:random())
      local x, z = column - 1 - rules.cells / 2, row - 1 - rules.cells / 2
      corners[row][column] = vector.create(x + reach * math.cos(angle), 0, z + reach * math.sin(angle)) * rules.side
    end
  end
  return corners
end

-- The land is centred on the origin. `seed`, if it is given, takes the place of that in the rules.
function terrain.generate(given: Rules, seed: number?): Land
  local rules: any = {} -- a copy of the rules alone, since they may be the `self` that is to hold the land
  for key in terrain.withProperties {} do
    rules[key] = (given :: any)[key]
    assert(rules[key], `terrain.generate: the rules have no {key}; declare them with terrain.withProperties`)
  end
  rules.seed, rules.cells = math.floor(seed or given.seed), math.floor(given.cells)
  local corners, bandNames, rows = makeCorners(rules), sortBands(rules.bands), {}
  for row = 1, rules.cells do
    local near, far = corners[row], corners[row + 1]
    rows[row] = {}
    for column = 1, rules.cells do
      local outline = { near[column], far[column], far[column + 1], near[column + 1] }
      rows[row][column] = makeCell(rules, bandNames, column, row, outline)
    end
  end
  return { rules = rules, rows = rows }
end

function terrain.getCell(land: Land, column: number, row: number): Cell?
  return if land.rows[row] then land.rows[row][column] else nil
end

-- In 64 bits, where both neighbours get the same answer about a point on their edge.
local function holds(cell: Cell, x: number, z: number): boolean
  for index, from in cell.corners do
    local to = cell.corners[index % 4 + 1]
    if (from.z - z) * (to.x - x) - (from.x - x) * (to.z - z) < 0 then
      return false
    end
  end
  return true
end

-- The cell over or under a point; nil beyond the edge.
function terrain.findCell(land: Land, point: vector): Cell?
  local side, half = land.rules.side, land.rules.cells / 2
  local column, row = math.round(point.x / side + half), math.round(point.z / side + half)
  -- It is one of the four round the nearest corner of the unmoved grid.
  for index = 0, 3 do
    local cell = terrain.getCell(land, column + index % 2, row + index // 2)
    if cell and holds(cell, point.x, point.z) then
      return cell
    end
  end
  return nil
end

function terrain.getHeightAt(land: Land, point: vector): number
  local cell = terrain.findCell(land, point)
  return if cell then cell.center.y else land.rules.seabed
end

return terrain
