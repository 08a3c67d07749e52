-- Makes the land and what is strewn over it, and makes them again after any save that bears on them.

local scatter = require("@std/scatter")
local shapes = require("shapes")
local terrain = require("@std/terrain")
local terrainMesh = require("@std/terrainMesh")

local Island = {
  order = -50, -- before all that stands on it
  properties = terrain.withProperties {
    material = { type = "material", default = "land", doc = "Of the land" },
    landing = { type = "vector", unit = "m", doc = "The player starts on high ground near this" },
    clearing = { type = "number", default = 11, min = 0, unit = "m", doc = "Nothing solid stands this near the start" },
    kinds = {
      type = "map",
      doc = "What is strewn, under any names",
      of = scatter.withProperties {
        prefab = { type = "prefab", doc = "What each one starts from" },
        shape = { type = "string", doc = "The function of lib/shapes.lua that makes its mesh" },
        solid = { type = "boolean", default = true, doc = "Its mesh is its collider too" },
      },
    },
  },
  state = { parts = {} },
}

type Kind = scatter.Kind & { prefab: string, shape: string, solid: boolean }
type Self = Behaviour<typeof(Island), terrain.Rules & {
  material: string,
  landing: vector,
  clearing: number,
  kinds: { [string]: Kind },
  parts: { Object },
  land: terrain.Land,
  start: vector,
}>

local SEEDS = 1e6
local HEIGHT_WORTH = 7

-- By its name, so that adding a kind moves no other.
local function getSeedOf(name: string, seed: number): number
  for index = 1, #name do
    seed = (seed * 31 + name:byte(index)) % SEEDS
  end
  return seed
end

function Island.onInit(self: Self)
  self:make()
end

function Island.onReload(self: Self)
  self:make()
  scene.broadcast("onIslandChanged")
end

function Island.make(self: Self)
  for _, part in self.parts do
    scene.destroy(part)
  end
  -- Each run of the game has an island of its own.
  self.land = terrain.generate(self, (self.seed + application.getSeed() % SEEDS) % SEEDS)
  self.parts = { terrainMesh.spawn(self.land, self.material) }
  self.start = self:findLookout()
  for name, kind in self.kinds do
    table.insert(self.parts, self:strew(name, kind))
  end
end

function Island.strew(self: Self, name: string, kind: Kind): Object
  assert(shapes[kind.shape], `kinds.{name}: lib/shapes.lua has no shape "{kind.shape}"`)
  local shape, spots = shapes[kind.shape](), {}
  for _, spot in scatter.place(kind, getSeedOf(name, self.land.rules.seed), self.land) do
    if not kind.solid or vector.magnitude(spot.translation - self.start) > self.clearing then
      table.insert(spots, spot)
    end
  end
  local collider = if kind.solid then { mesh = shape } else nil
  return scatter.spawn(spots, { prefab = kind.prefab, name = name, shape = { mesh = shape }, collider = collider })
end

-- A metre of height is worth several of distance, so that the game opens on a view and not on a wall.
function Island.findLookout(self: Self): vector
  local best, most = vector.zero, -math.huge
  for _, row in self.land.rows do
    for _, cell in row do
      local worth = HEIGHT_WORTH * cell.center.y - vector.magnitude(cell.center - self.landing)
      if worth > most then
        best, most = cell.center, worth
      end
    end
  end
  return best
end

-- The middle of the top of that band's nearest cell; with no such band, the ground at the point.
function Island.findGround(self: Self, band: string, near: vector): vector
  local nearest, least = vector.create(near.x, self:getHeightAt(near), near.z), math.huge
  for _, row in self.land.rows do
    for _, cell in row do
      local distance = vector.magnitude(cell.center - near)
      if cell.band == band and distance < least then
        nearest, least = cell.center, distance
      end
    end
  end
  return nearest
end

function Island.getHeightAt(self: Self, point: vector): number
  return terrain.getHeightAt(self.land, point)
end

return Island
