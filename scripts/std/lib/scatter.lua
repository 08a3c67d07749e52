-- Strews things where noise over a grid is high, with random scale and rotation. All of a kind share a mesh and a
-- material, and so are one draw call.

local terrain = require("terrain")

local scatter = {}

export type Kind = {
  radius: number,
  spacing: number,
  featureSize: number,
  threshold: number,
  limit: number,
  bands: { string },
  minHeight: number,
  maxHeight: number,
  minScale: number,
  maxScale: number,
  tilt: number,
}
export type Spot = { translation: vector, rotation: vector, scale: number }

local JITTER = 1 / 3 -- of the spacing, along each axis: so two spots are at least a third of it apart
local MAX_ACROSS = 500 -- points of the grid, which keeps a slip of the finger from stalling the game

function scatter.withProperties(properties: { [string]: any }): { [string]: any }
  properties.radius = { type = "number", default = 60, min = 0, unit = "m", doc = "Of the disc about the origin" }
  properties.spacing = { type = "number", default = 5, min = 0.01, unit = "m", doc = "Of the grid" }
  properties.featureSize = { type = "number", default = 25, min = 0.01, unit = "m", doc = "Across a clump" }
  properties.threshold =
    { type = "number", default = 0, min = -1, max = 1, doc = "One stands where the noise is above this" }
  properties.limit = { type = "number", default = 0, min = 0, doc = "If set, only so many, where the noise is highest" }
  properties.bands = { type = "list", of = "string", doc = "If set, only over these bands of the land" }
  properties.minHeight = { type = "number", default = 0, unit = "m", doc = "Above the land, or with none above 0" }
  properties.maxHeight = { type = "number", default = 0, unit = "m", doc = "Likewise" }
  properties.minScale = { type = "number", default = 1, min = 0.001, doc = "The smallest" }
  properties.maxScale = { type = "number", default = 1, min = 0.001, doc = "The largest" }
  properties.tilt = { type = "number", default = 0, min = 0, max = 180, unit = "deg", doc = "The most that one leans" }
  return properties
end

-- Every point draws all its numbers, so that a new threshold adds and removes spots but moves none.
local function drawSpot(kind: Kind, random: Random, column: number, row: number): (vector, vector, number)
  local x, z = column + random:randomRange(-JITTER, JITTER), row + random:randomRange(-JITTER, JITTER)
  local height = math.lerp(kind.minHeight, kind.maxHeight, random:random())
  return vector.create(x * kind.spacing, height, z * kind.spacing),
    vector.create(kind.tilt * random:random(), random:randomRange(-180, 180), 0),
    math.lerp(kind.minScale, kind.maxScale, random:random())
end

-- Lifts the spot onto the land. Returns whether it may stand there.
local function settle(kind: Kind, spot: Spot, land: terrain.Land): boolean
  local cell = terrain.findCell(land, spot.translation)
  if not cell then
    return false
  end
  spot.translation += vector.create(0, cell.center.y, 0)
  return #kind.bands == 0 or table.find(kind.bands, cell.band) ~= nil
end

-- The spots, from the highest noise to the lowest. Give each kind a seed of its own, or they stand in the same places.
function scatter.place(kind: Kind, seed: number, land: terrain.Land?): { Spot }
  local reach = math.ceil(kind.radius / kind.spacing)
  assert(2 * reach <= MAX_ACROSS, `scatter.place: the grid is over {MAX_ACROSS} points across; widen its spacing`)
  for _, name in kind.bands do
    assert(land and land.rules.bands[name], `scatter.place: the land has no band "{name}"`)
  end

  local random = math.newRandom(seed)
  local spots: { Spot }, noise: { [Spot]: number } = {}, {}
  for row = -reach, reach do
    for column = -reach, reach do
      local translation, rotation, scale = drawSpot(kind, random, column, row)
      local level = translation * vector.create(1, 0, 1)
      local value = math.simplexNoise(level.x / kind.featureSize, 0.5, level.z / kind.featureSize, seed)
      if value <= kind.threshold or vector.magnitude(level) > kind.radius then
        continue
      end
      local spot = { translation = translation, rotation = rotation, scale = scale }
      if not land or settle(kind, spot, land) then
        noise[spot] = value
        table.insert(spots, spot)
      end
    end
  end
  table.sort(spots, function(a: Spot, b: Spot): boolean
    return noise[a] > noise[b]
  end)
  return if kind.limit > 0 then table.move(spots, 1, math.min(kind.limit // 1, #spots), 1, {}) else spots
end

-- One object at the origin, with a child from the description at each spot. Names in it must be qualified.
function scatter.spawn(spots: { Spot }, description: { [string]: any }): Object
  local root, piece = scene.spawn { name = "scatter" }, table.clone(description)
  for _, spot in spots do
    piece.translation, piece.rotation, piece.scale = spot.translation, spot.rotation, spot.scale
    object.setParent(scene.spawn(piece), root)
  end
  return root
end

return scatter
