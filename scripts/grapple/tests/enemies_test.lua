local damage = require("@std/damage")
local support = require("./support")

local UP, placeOf = support.UP, support.placeOf

local function gatherShards(hero)
  for _, shard in scene.findTagged("shard") do
    expect(#scene.findTagged("boss")).toBe(0)
    support.put(hero, placeOf(shard))
    sim.step(3)
  end
  return scene.findTagged("boss")[1]
end

describe("a chaser", function()
  it("comes over the hills, bites, and is thrown back", function()
    local hero = support.startCalm()
    local health, island = object.getBehaviour(hero, "std:health"), support.partOf("island", "island")
    local chaser = scene.spawn { prefab = "chaser", translation = UP * (island:getHeightAt(vector.zero) + 2) }
    for _ = 1, 20 * 60 do
      sim.step()
      expect(placeOf(chaser).y, "it is under the ground").toBeGreaterThan(island:getHeightAt(placeOf(chaser)) - 1)
      if health.health < health.max then
        break
      end
    end
    expect(health.health).toBe(90)
    sim.advance(0.5)
    expect(object.getDistanceToObject(hero, chaser), "it clings").toBeGreaterThan(4)
  end)

  it("dies of one rocket, for 100 points and a little health", function()
    local hero = support.startCalm()
    support.putOnStage(hero)
    local chaser = scene.spawn { prefab = "chaser", translation = placeOf(hero) + vector.create(0, 4, -20) }
    damage.deal(hero, 50)
    sim.advance(0.7) -- for the shake to end
    support.lookAt(hero, placeOf(chaser))
    sim.tap("std:fire")
    expect(object.isAlive(chaser)).toBe(false)
    expect(support.partOf("director", "director").score).toBe(100)
    expect(object.getBehaviour(hero, "std:health").health).toBe(58)
  end)
end)

describe("the worm", function()
  it("wakes at the last shard, rises out of the ground, and bites", function()
    local hero = support.startCalm()
    local worm = gatherShards(hero)
    expect(sim.getHudText()).toContain("THE WORM")
    expect(placeOf(worm).y, "it starts buried").toBeLessThan(0)
    support.put(hero, support.partOf("island", "island").start + UP)
    sim.advance(15)
    expect(object.getBehaviour(hero, "std:health").health, "it never bit").toBeLessThan(100)
  end)

  it("outlives its segments, and the death of its head wins", function()
    local hero = support.startCalm()
    local worm, director = gatherShards(hero), support.partOf("director", "director")
    for _, segment in object.getBehaviour(worm, "std:worm").segments do
      damage.deal(segment, 1000, hero)
    end
    sim.step()
    expect({ scene.findTagged("enemy"), director.phase }).toEqual { { worm }, "fighting" }
    damage.deal(worm, 1000, hero)
    sim.advance(2)
    expect(sim.getHudText()).toContain("The worm is slain")
    expect(storage.get("best")).toBe(director.score)
  end)
end)
