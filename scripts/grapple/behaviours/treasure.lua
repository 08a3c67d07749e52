-- Lays out the shards and the power-ups on whatever island there is: one shard under the sea, and the rest on asteroids.

local Treasure = {
  properties = {
    shard = { type = "prefab", default = "shard", doc = "What is gathered" },
    shards = { type = "number", default = 5, min = 1, max = 10, doc = "How many" },
    diveDistance = { type = "number", default = 96, min = 0, unit = "m", doc = "From the middle to the sunken shard" },
    powerUps = { type = "list", of = "prefab", doc = "Laid in turn round a ring" },
    powerUpCount = { type = "number", default = 6, min = 0, doc = "On the ring" },
    ringRadius = { type = "number", default = 38, min = 0, unit = "m", doc = "Of the ring" },
    hover = { type = "number", default = 1.4, min = 0, unit = "m", doc = "Of each thing above its ground" },
  },
  state = { laid = {}, taken = 0 },
}

type Self = Behaviour<typeof(Treasure), {
  shard: string,
  shards: number,
  diveDistance: number,
  powerUps: { string },
  powerUpCount: number,
  ringRadius: number,
  hover: number,
  laid: { Object },
  taken: number,
}>

local UP = vector.create(0, 1, 0)

local function getBearing(turns: number): vector
  return vector.create(math.sin(2 * math.pi * turns), 0, math.cos(2 * math.pi * turns))
end

local function findTop(asteroid: Object): vector
  local radius = object.getScale(asteroid)
  local above = vector.create(object.getTranslation(asteroid)) + UP * radius * 1.5
  local hit, _, x, y, z = scene.raycast(above, -UP, radius, { tag = "asteroid" })
  return if hit then vector.create(x, y, z) else above
end

-- The first is the nearest to `start`, and each other is as far as can be from those before it.
local function spreadOut(points: { vector }, start: vector, count: number): { vector }
  local chosen: { vector } = {}
  for _ = 1, math.min(count, #points) do
    local best, bestGap = start, -math.huge
    for _, point in points do
      local gap = if #chosen == 0 then -vector.magnitude(point - start) else math.huge
      for _, other in chosen do
        gap = math.min(gap, vector.magnitude(point - other))
      end
      if gap > bestGap then
        best, bestGap = point, gap
      end
    end
    table.insert(chosen, best)
  end
  return chosen
end

function Treasure.onInit(self: Self)
  self:layOut()
end

function Treasure.onShardTaken(self: Self)
  self.taken += 1
end

function Treasure.layOut(self: Self)
  for _, thing in self.laid do
    scene.destroy(thing)
  end
  self.laid = {}
  local island = object.getBehaviour(scene.find("island") :: Object, "island")

  local tops, left = {}, self.shards - self.taken
  for index, asteroid in scene.findTagged("asteroid") do
    tops[index] = findTop(asteroid)
  end
  local perches = spreadOut(tops, island.start, left - 1)
  for _, perch in perches do
    self:lay(self.shard, perch)
  end
  -- With too few asteroids, more of them sink.
  for index = 1, left - #perches do
    self:lay(self.shard, island:findGround("sea", getBearing(index / 11) * self.diveDistance - UP * 20))
  end

  for index = 1, if #self.powerUps > 0 then self.powerUpCount else 0 do
    local place = island:findGround("grass", getBearing(index / self.powerUpCount) * self.ringRadius)
    self:lay(self.powerUps[(index - 1) % #self.powerUps + 1], place)
  end
end

function Treasure.lay(self: Self, prefab: string, ground: vector)
  table.insert(self.laid, scene.spawn { prefab = prefab, translation = ground + UP * self.hover })
end

Treasure.onIslandChanged = Treasure.layOut
Treasure.onReload = Treasure.layOut

return Treasure
