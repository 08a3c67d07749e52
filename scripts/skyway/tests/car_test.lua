local support = require("./support")
local at = support.at

describe("the car", function()
  it("hovers, reaches its top speed, boosts until its charge is spent, and brakes", function()
    local race = support.loadDeck()
    local car = object.getBehaviour(race.car, "car")
    sim.advance(1)
    expect(at(race.car)).toBeNear(vector.create(0, 1.7, 0), 0.05)
    expect(race.time).toBe(0)

    sim.setInput("drive", true)
    sim.advance(2)
    expect(car.speed).toBeNear(36)
    expect(sim.getHudText()).toContain("130")
    expect(sim.getHudText()).toContain("0:02.00")
    sim.setInput("boost", true)
    sim.advance(1)
    expect(car.speed).toBeNear(52)
    sim.advance(4)
    expect({ car.charge, car.speed }).toBeNear { 0, 36 }
    sim.setInput("brake", true)
    sim.advance(1.5)
    expect(car.speed).toBeNear(-8)
  end)

  it("hops at a tap, flies while the button is held, and lands unharmed", function()
    local race = support.loadDeck()
    local function jump(ticks)
      local top = 0
      for tick = 1, 240 do
        sim.setInput("fly", tick <= ticks)
        sim.step()
        top = math.max(top, at(race.car).y - 1.7)
      end
      return top
    end
    expect(jump(1)).toBeNear(1.4, 0.2)
    expect(jump(200)).toBeNear(10, 0.5)
    expect(at(race.car).y).toBeNear(1.7, 0.05)
    expect(object.getBehaviour(race.car, "wear").condition).toBe(1)
    expect(object.getBehaviour(race.car, "car").charge).toBe(1)
  end)

  it("slides most on glass and least on grating", function()
    local function slide(prefab)
      local race = support.loadDeck(nil, prefab)
      dynamics.setLinearVelocity(race.car, 20, 0, 0)
      sim.advance(2)
      return at(race.car).x
    end
    local glass, metal, grating = slide("platformGlass"), slide("platform"), slide("platformGrating")
    assert(glass > 2 * metal and metal > 1.2 * grating, `{glass}, {metal}, {grating}`)
  end)
end)

describe("a crash", function()
  local WALL = 'wall = { prefab = "tower", translation = [0, 5, -100], scale = [40, 14, 4] }'

  it("does no harm at a crawl", function()
    local race = support.loadDeck('wall = { prefab = "tower", translation = [0, 5, -8] }')
    sim.setInput("drive", 0.1)
    sim.advance(3)
    expect(at(race.car).z).toBeNear(-3.8, 0.3)
    expect(#scene.findTagged("debris")).toBe(0)
  end)

  it("sheds only the side that grazes a wall, and the car drives on", function()
    local race = support.loadDeck(
      'wall = { prefab = "tower", translation = [2, 5, -100], rotation = [0, 17, 0], scale = [4, 14, 60] }'
    )
    sim.setInput("drive", true)
    sim.advanceUntil(5, function()
      return #scene.findTagged("debris") > 0
    end)
    expect(object.findChild(race.car, "wingRight")).toBe(nil)
    expect(object.findChild(race.car, "wingLeft")).never.toBe(nil)
    expect(object.getBehaviour(race.car, "wear").condition, "the HUD has damage to show").toBeLessThan(1)
    expect(race.wrecks).toBe(0)
  end)

  it("slows a car that has lost an engine", function()
    local race = support.loadDeck(
      'wall = { prefab = "tower", translation = [2, 5, -100], rotation = [0, 12, 0], scale = [4, 14, 60] }'
    )
    sim.setInput("drive", true)
    sim.advance(6)
    expect(object.findChild(race.car, "engineRight")).toBe(nil)
    expect(object.getBehaviour(race.car, "car").speed).toBeNear(32.4)
  end)

  it("shatters the car head on, and a whole one starts from the checkpoint", function()
    local race = support.loadDeck(`ring = \{ prefab = "checkpoint", translation = [0, 0, -40] }\n{WALL}`)
    sim.setInput("drive", true)
    sim.advanceUntil(5, function()
      return race.wrecks == 1
    end)
    expect(#scene.findTagged("debris")).toBe(18)
    sim.setInput("drive", false)
    sim.advance(2)
    expect(at(race.car)).toBeNear(vector.create(0, 1.7, -40), 0.05)
    expect(object.findChild(race.car, "nose")).never.toBe(nil)
    expect(object.getDistanceToObject(race.eye, race.car), "the camera has come back").toBeLessThan(10)
  end)

  for name, case in
    {
      lava = { 'prefab = "lava", translation = [0, 0.7, -60]', "Burnt up" },
      ["a lava fall"] = { 'prefab = "lavaFall", translation = [0, 0, -60]', "Burnt up" },
      ["an asteroid"] = { 'prefab = "asteroid", translation = [0, 2, -60]', "Crashed" },
      ["the deck's end"] = { "", "Lost in space" },
    }
  do
    it(`comes of {name}`, function()
      local race = support.loadDeck(`hazard = \{ {case[1]} }`)
      sim.setInput("drive", true)
      sim.advanceUntil(15, function()
        return race.wrecks == 1
      end)
      sim.step()
      expect(sim.getHudText()).toContain(case[2])
    end)
  end
end)
