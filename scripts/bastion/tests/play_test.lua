-- After a change that is meant to alter the game, this stores the replay's hashes anew:
--   orrery test scripts/bastion --filter recorded --update
-- To record other input: orrery run scripts/bastion --record scripts/bastion/tests/first-wave.replay

local support = require("./support")

describe("a game", function()
  it("is played by input alone through its first two waves", function()
    support.load()
    local director = support.getDirector()
    support.playUntil(60, function()
      return director.wave == 3
    end)
    expect(director.score).toBe(20 * 100 + 6 * 150)
    expect(director.lives).toBe(3)
  end)

  it("reaches the worm past four kinds of enemy, beats it and goes round again", function()
    support.load()
    local director, met = support.getDirector(), {}
    support.playUntil(150, function()
      for _, enemy in scene.findTagged("enemy") do
        met[object.getName(enemy)] = true
      end
      return met.worm
    end)
    expect(director.wave).toBe(5)
    expect(sim.getHudText()).toContain("WORM")
    expect(met).toEqual {
      drone = true,
      wisp = true,
      gunner = true,
      brute = true,
      mite = true,
      worm = true,
      wormSegment = true,
    }

    support.playUntil(90, function()
      return director.wave == 6
    end)
    expect(scene.find("wormSegment")).toBe(nil)
    expect(director.score, "the worm is worth 5000").toBeGreaterThan(17000)
  end)

  it("goes by input alone from the title to a loss, again, and back to the title with its best score", function()
    sim.load("title")
    sim.advance(1)
    sim.click("Play")
    sim.step()
    local director = support.getDirector()
    support.playUntil(20, function()
      return director.score > 0
    end)
    for _, action in { "moveX", "moveY", "aimX", "aimY", "bomb", "hop" } do
      sim.setInput(action, false)
    end
    local lives = {}
    for _ = 1, 60 * 60 do
      sim.step()
      if director.lives ~= lives[#lives] then
        table.insert(lives, director.lives)
        sim.step() -- a touch kills late in a tick, when the HUD has been said
        expect(select(2, sim.getHudText():gsub("▲", ""))).toBe(director.lives)
      end
    end
    expect(lives).toEqual { 3, 2, 1, 0 }
    expect(support.getShip()).toBe(nil)
    local score = director.score
    expect(sim.getHudText()).toContain(`Score {score}, in wave {director.wave}`)

    sim.click("Restart")
    sim.step()
    director = support.getDirector()
    expect({ director.lives, director.score, director.wave }).toEqual { 3, 0, 0 }
    expect(#scene.findTagged("player")).toBe(1)
    expect(#scene.findTagged("enemy")).toBe(0)

    sim.setInput("std:pause", true)
    sim.step(2)
    sim.click("Title")
    sim.step()
    expect(sim.getHudText()).toContain(`Best score {score}`)
  end)

  it("continues from the title where it was saved, and keeps a best score that was set since", function()
    support.loadQuiet()
    scene.broadcast("onScore", 300)
    sim.tap("std:pause")
    for _, label in { "Save", "Slot 1", "Back", "Resume" } do
      sim.click(label)
    end
    scene.broadcast("onScore", 4700)
    sim.step()
    sim.load("title")
    sim.step()
    sim.click("Continue")
    scene.broadcast("onScore", 100)
    sim.step(2)
    expect({ support.getDirector().score, storage.get("best"), application.isPaused() }).toEqual { 400, 5000, false }
    expect(sim.getHudText()).toContain("BEST 5000")
  end)

  it("still counts its own record as new once it is loaded", function()
    support.loadQuiet()
    scene.broadcast("onScore", 300)
    sim.step()
    application.save(1)
    sim.step()
    application.load(1)
    sim.step()
    expect({ support.getDirector().score, support.getDirector().best }).toEqual { 300, 0 }
  end)

  it("gives a life for every 10000 points", function()
    support.loadQuiet()
    scene.broadcast("onScore", 20100)
    sim.step(2)
    expect(support.getDirector().lives).toBe(5)
    expect(sim.getHudText()).toContain("Extra life")
  end)

  it("takes a new enemy in a wave from data alone", function()
    sim.save("prefabs/slug.toml", 'prefab = "enemy"\nbehaviours."std:tracker".speed = 1')
    sim.save("scenes/main.toml", sim.read("scenes/main.toml") .. [[
behaviours."std:waves".waves.01.groups.slugs = { prefab = "slug" }]])
    sim.step()
    support.load()
    sim.advance(3)
    assert(scene.find("slug") and scene.find("drone"), "the wave has both")
  end)

  it("plates the planet anew after a save", function()
    sim.load("main")
    local planet, plates = scene.find("planet"), scene.find("plates")
    local count = object.getChildCount(planet)
    sim.save("prefabs/planet.toml", (sim.read("prefabs/planet.toml"):gsub("radius = 22", "divisions = 3")))
    sim.step(2)
    expect(object.isAlive(plates)).toBe(false)
    expect(object.getChildCount(planet)).toBe(count)
  end)

  -- Any mod changes the world that was recorded.
  local itUnmodded = if #mods.list() == 0 then it else it.skip
  itUnmodded("plays as it was recorded", function()
    sim.replay("tests/first-wave.replay")
    expect(support.getDirector().score, "drones were shot down").toBeAtLeast(300)
  end)
end)
