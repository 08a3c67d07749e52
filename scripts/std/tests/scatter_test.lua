local scatter = require("scatter")
local terrain = require("terrain")

local function withDefaults(module, changes)
  local rules = { bands = {} }
  for name, property in module.withProperties {} do
    rules[name] = property.default or rules[name]
  end
  for name, value in changes do
    rules[name] = value
  end
  return rules
end

local function place(changes, seed, land)
  return scatter.place(withDefaults(scatter, changes), seed or 1, land)
end

describe("scatter", function()
  it("gives the same spots for the same seed, and others for another", function()
    expect(place({}, 5)).toEqual(place({}, 5))
    expect(place({}, 5)).never.toEqual(place({}, 6))
  end)

  it("stands things in clumps, where the noise is high", function()
    local all, some = place { threshold = -1 }, place { threshold = 0.2 }
    assert(#some > 20 and #some < #all / 2, `{#some} of {#all}`)
    for index, spot in all do
      local noise = math.simplexNoise(spot.translation.x / 25, 0.5, spot.translation.z / 25, 1)
      expect(some[index]).toEqual(if noise > 0.2 then spot else nil)
    end
    expect(place { threshold = -1, limit = 3 }).toEqual { all[1], all[2], all[3] }
    expect(#place { threshold = 1, limit = 3 }).toBe(0)
  end)

  it("keeps them apart and within their ranges, and uses the whole of each", function()
    local spots = place { threshold = -1, minScale = 2, maxScale = 3, minHeight = 10, maxHeight = 20, tilt = 30 }
    local least, most = vector.one * math.huge, -vector.one * math.huge
    for index, spot in spots do
      local level = spot.translation * vector.create(1, 0, 1)
      expect(vector.magnitude(level), "outside the disc").toBeAtMost(60)
      for before = 1, index - 1 do
        expect(vector.magnitude(spots[before].translation * vector.create(1, 0, 1) - level), "too close").toBeAtLeast(
          5 / 3
        )
      end
      local parts = vector.create(spot.scale - 2, spot.translation.y / 10 - 1, spot.rotation.x / 30)
      least, most = vector.min(least, parts), vector.max(most, parts)
    end
    expect({ least, most }).toBeNear({ vector.one * 0.015, vector.one * 0.985 }, 0.015)
  end)

  it("stands them on the land, on the bands that are named", function()
    local bands = { sea = { from = -6, step = 0 }, grass = { from = 2, step = 0 } }
    local land = terrain.generate(withDefaults(terrain, { cells = 16, bands = bands }))
    local spots = place({ bands = { "grass" }, threshold = -1 }, 1, land)
    expect(#spots).toBeGreaterThan(20)
    for _, spot in spots do
      local cell = terrain.findCell(land, spot.translation)
      expect({ cell.band, cell.center.y }).toEqual { "grass", spot.translation.y }
    end
    expect(function()
      place({ bands = { "gras" } }, 1, land)
    end).toThrow('no band "gras"')
  end)

  it("refuses a grid that would stall the game", function()
    expect(function()
      place { spacing = 0.01 }
    end).toThrow("widen its spacing")
  end)

  it("draws each kind in one call, however many there are", function()
    scene.setSky { sun = { shadowRange = 0 } }
    scene.spawn { camera = {}, translation = { 0, 150, 0 }, rotation = { -90, 0, 0 } }
    local tree = { shape = { mesh = mesh.merge { "cone", { mesh = "cube", scale = 0.3 } } } }
    local function countCalls()
      sim.step()
      return sim.screenshot(32, 18).drawCalls
    end
    scene.spawn { shape = { mesh = "cube" } }
    local bare = countCalls()

    scatter.spawn(place { limit = 1 }, tree)
    expect(countCalls()).toBe(bare + 1)
    local forest = scatter.spawn(place({ spacing = 1.5, minScale = 0.5, tilt = 20 }, 2), tree)
    expect(object.getChildCount(forest), "a forest").toBeGreaterThan(2000)
    expect(countCalls()).toBe(bare + 1)
    scatter.spawn(place({}, 3), { shape = { mesh = "icosahedron" } })
    expect(countCalls()).toBe(bare + 2)
  end)
end)
