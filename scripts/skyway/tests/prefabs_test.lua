local bot = require("./bot")
local support = require("./support")
local at = support.at

local function driveThroughGate(race)
  sim.setInput("drive", true)
  local last
  sim.advanceUntil(5, function()
    local hasJumped = last and vector.magnitude(at(race.car) - last) > 5
    last = at(race.car)
    return hasJumped
  end)
end

describe("the prefabs", function()
  it("make a level that can be finished, with no property set", function()
    support.loadDeck([[
ring = { prefab = "checkpoint", translation = [0, 0, -30] }
pool = { prefab = "lava", translation = [0, 0.7, -80] }
fall = { prefab = "lavaFall", translation = [20, 0, -80] }
rock = { prefab = "asteroid", translation = [25, 8, -120] }
gate = { prefab = "warpGate", translation = [0, 3, -200] }
finish = { prefab = "finish", translation = [0, 0, -320] }]])
    local race = bot.new():drive(15)
    expect({ race.phase, race.wrecks, #race.passed }).toEqual { "won", 0, 1 }
  end)

  it("make a whole game of a player, platforms and a finish, all left at their own sizes", function()
    sim.save(
      "scenes/sun.toml",
      [[
[objects]
player = { prefab = "player", translation = [0, 0.5, 20] }
first = { prefab = "platform" }
second = { prefab = "platformGlass", translation = [0, 0, -60] }
third = { prefab = "platformGrating", translation = [0, 0, -135] }
finish = { prefab = "finish", translation = [0, 0.5, -130] }]]
    )
    sim.step()
    sim.load("sun")
    expect(camera.getActive()).toBe(support.getRace().eye)
    expect(bot.new():drive(10).phase).toBe("won")
    sim.advance(2)
    expect(sim.getHudText()).toContain("Course complete")
    sim.click("Restart")
    expect(support.getRace().phase).toBe("ready")
  end)

  it("work as well when each rests its lowest point on the deck, as the editor places them", function()
    local race = support.loadDeck([[
ring = { prefab = "checkpoint", translation = [0, 10.94, -30] }
gate = { prefab = "warpGate", translation = [0, 8.62, -80] }
pool = { prefab = "lava", translation = [0, 0.7, -220] }
finish = { prefab = "finish", translation = [0, 14.42, -300] }]])
    driveThroughGate(race)
    sim.advanceUntil(5, function()
      return race.wrecks == 1
    end)
    sim.setInput("drive", false)
    sim.advanceUntil(2, function()
      return object.isAlive(race.car)
    end)
    expect(at(race.car)).toBeNear(vector.create(0, 1.7, -30), 0.05)
    expect(bot.new():drive(15).phase).toBe("won")
  end)

  it("warp straight on by the gate's reach, where it has no exit", function()
    local race = support.loadDeck('gate = { prefab = "warpGate", translation = [0, 3, -60] }')
    driveThroughGate(race)
    expect(at(race.car)).toBeNear(vector.create(0, 3, -120), 0.01)
  end)

  it("warp to another gate, turned as that is, at the same speed and only once", function()
    local race = support.loadDeck([[
near = { prefab = "warpGate", translation = [0, 3, -60], behaviours."std:warpGate".exit = "far" }
far = { prefab = "warpGate", translation = [25, 3, -300], rotation = [0, 90, 0] }]])
    driveThroughGate(race)
    sim.advance(0.5)
    expect(at(race.car) * vector.create(1, 0, 1)).toBeNear(vector.create(7, 0, -300), 0.5)
  end)

  it("strew a field clear of the decks, and again after a save", function()
    support.loadDeck('belt = { prefab = "asteroidField", behaviours.field = { size = [200, 100, 200], count = 40 } }')
    local belt = scene.find("belt")
    local count = object.getChildCount(belt)
    assert(count > 10 and count < 40, `{count} rocks`)
    for index = 0, count - 1 do
      expect(scene.findInSphere(at(object.getChildAt(belt, index)), 35, { tag = "platform" })).toEqual {}
    end
    sim.save("scenes/sun.toml", (sim.read("scenes/sun.toml"):gsub("count = 40", "count = 0")))
    sim.step()
    expect(object.getChildCount(belt)).toBe(0)
  end)
end)
