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
    assert(director.score > 17000, "the worm is worth 5000")
  end)

  it("ends when all lives are lost, and restarts", function()
    support.load()
    local director = support.getDirector()
    local lives = {}
    for _ = 1, 60 * 60 do
      sim.step()
      if director.lives ~= lives[#lives] then
        table.insert(lives, director.lives)
        expect(object.getChildCount(director.livesRow)).toBe(director.lives)
      end
    end
    expect(lives).toEqual { 3, 2, 1, 0 }
    expect(support.getShip()).toBe(nil)
    expect(object.getBehaviour(director.banner, "sign").text).toContain("GAME OVER")

    sim.setInput("restart", true)
    sim.step(2)
    director = support.getDirector()
    expect({ director.lives, director.score, director.wave }).toEqual { 3, 0, 0 }
    expect(#scene.findTagged("player")).toBe(1)
    expect(#scene.findTagged("enemy")).toBe(0)
  end)

  it("does not restart while there are lives, and gives one for every 10000 points", function()
    support.loadQuiet()
    scene.broadcast("onScore", 20100)
    sim.setInput("restart", true)
    sim.step(2)
    expect(support.getDirector().lives).toBe(5)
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

  it("strews the ground, and again after a save", function()
    sim.load("main")
    local planet = scene.find("planet")
    local count = object.getChildCount(planet)
    sim.save("scenes/main.toml", (sim.read("scenes/main.toml"):gsub("count = 70", "count = 80")))
    sim.step()
    expect(object.getChildCount(planet)).toBe(count + 10)
  end)
end)
