local support = require("./support")

local placeOf = support.placeOf

local function reseed(seed)
  sim.save("prefabs/island.toml", (sim.read("prefabs/island.toml"):gsub("seed = %d+", `seed = {seed}`)))
  sim.step()
end

-- The height of every cell, and where every tree, rock and shard stands.
local function survey()
  local island, facts = support.partOf("island", "island"), {}
  for _, row in island.land.rows do
    for _, cell in row do
      table.insert(facts, tostring(cell.center))
    end
  end
  for _, part in island.parts do
    for index = 0, object.getChildCount(part) - 1 do
      table.insert(facts, tostring(placeOf(object.getChildAt(part, index))))
    end
  end
  for _, shard in scene.findTagged("shard") do
    table.insert(facts, tostring(placeOf(shard)))
  end
  return table.concat(facts, "\n")
end

describe("the island", function()
  it("is the same for the same seed, down to each tree and shard, and not for another", function()
    sim.load("main")
    local first, seed = survey(), support.partOf("island", "island").seed
    reseed(seed + 1)
    assert(survey() ~= first, "another seed")
    reseed(seed)
    assert(survey() == first, "the same seed")
  end)

  it("has sea, dirt and grass, a dry start, and five shards in the open, on every seed tried", function()
    local hero = support.startCalm()
    for seed = 11, 14 do
      reseed(seed)
      local island, seen = support.partOf("island", "island"), {}
      for _, row in island.land.rows do
        for _, cell in row do
          seen[cell.band] = true
        end
      end
      assert(seen.sea and seen.dirt and seen.grass, `seed {seed} lacks a band`)
      expect(island.start.y, `seed {seed} starts in the sea`).toBeGreaterThan(1)
      expect(placeOf(hero).y, `seed {seed} buried the hero`).toBeGreaterThan(island:getHeightAt(placeOf(hero)))

      local sunken, shards = 0, scene.findTagged("shard")
      for _, shard in shards do
        sunken += if placeOf(shard).y < 0 then 1 else 0
        expect(placeOf(shard).y, `seed {seed} buried a shard`).toBeGreaterThan(island:getHeightAt(placeOf(shard)))
      end
      expect({ #shards, sunken, #scene.findTagged("pickup") }).toEqual { 5, 1, 6 }
    end
  end)

  it("takes no more draw calls with many times the trees", function()
    sim.load("title")
    scene.setSky { sun = { shadowRange = 0 } }
    scene.destroy(scene.find("worm"))
    local function count()
      local objects = 0
      for _, part in support.partOf("island", "island").parts do
        objects += object.getChildCount(part)
      end
      return objects, sim.screenshot(32, 18).drawCalls
    end
    sim.step()
    local few, calls = count()
    sim.save("prefabs/island.toml", (sim.read("prefabs/island.toml"):gsub("spacing = 8,", "spacing = 2,")))
    sim.step()
    local many, moreCalls = count()
    expect(many, `{few} and then {many}`).toBeGreaterThan(few + 500)
    expect(moreCalls).toBe(calls)
  end)
end)
