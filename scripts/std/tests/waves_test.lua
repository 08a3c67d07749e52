local probe = require("./probe")

local SPAWNER = [[
translation = [0, 5, 0]
behaviours.listener = {}

[behaviours.waves]
radius = 10
rest = 1
waves.02.groups.boss = { prefab = "foe" }
waves.01.groups.pack = { prefab = "foe", count = 2, delay = 0.5, interval = 1 }
]]

local function start(moreKeys)
  probe.listenFor("onWaveStart", "onWaveCleared", "onWavesDone")
  sim.save("prefabs/foe.toml", 'tags = ["foe"]')
  sim.save("prefabs/spawner.toml", SPAWNER .. (moreKeys or ""))
  sim.step()
  return scene.spawn("spawner")
end

local function countAfter(seconds)
  sim.advance(seconds)
  return #scene.findTagged("foe")
end

-- Lets the wave come out whole, destroys it and returns how many it had.
local function clearWave()
  local count = countAfter(6)
  for _, foe in scene.findTagged("foe") do
    scene.destroy(foe)
  end
  sim.step()
  return count
end

describe("waves", function()
  it("spawns a group on time, on its ring", function()
    local spawner = start()
    expect(countAfter(89 / 60)).toBe(0)
    expect(countAfter(1 / 60)).toBe(1)
    expect(countAfter(1)).toBe(2)
    expect(countAfter(5)).toBe(2)
    for _, foe in scene.findTagged("foe") do
      expect(object.getDistanceToObject(foe, spawner)).toBeNear(10, 1e-4)
      expect(probe.positionOf(foe).y).toBe(5)
    end
  end)

  it("runs the waves by key, and tells of each", function()
    local spawner = start()
    expect({ clearWave(), clearWave(), clearWave() }).toEqual { 2, 1, 0 }
    expect(probe.heardBy(spawner)).toEqual {
      { "onWaveStart", 1, "01" },
      { "onWaveCleared", 1, "01" },
      { "onWaveStart", 2, "02" },
      { "onWaveCleared", 2, "02" },
      { "onWavesDone" },
    }
  end)

  it("grows with each round of a loop", function()
    start("loop = true\ngrowth = 1")
    expect({ clearWave(), clearWave(), clearWave(), clearWave() }).toEqual { 2, 1, 4, 2 }
  end)

  it("takes a group and a wave that a save adds while it runs", function()
    start()
    sim.advance(2)
    sim.save("prefabs/spawner.toml", SPAWNER .. [[
waves.01.groups.extra = { prefab = "foe" }
waves.01b.groups.horde = { prefab = "foe", count = 9, interval = 0 }]])
    expect({ clearWave(), clearWave(), clearWave() }).toEqual { 3, 9, 1 }
  end)

  it("names a group that has no prefab", function()
    start("waves.01.groups.blank = {}")
    sim.advance(1)
    expect(sim.takeErrors()[1]).toContain("waves.01.groups.blank needs a prefab")
  end)
end)
