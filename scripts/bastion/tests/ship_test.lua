local support = require("./support")

local function hold(action, value, seconds)
  sim.setInput(action, value)
  sim.advance(seconds)
  sim.setInput(action, false)
end

local function take(prefab)
  support.spawnNearShip(prefab, 0, 0)
  sim.step(2)
end

local function measureHop()
  local ship = object.getBehaviour(support.getShip(), "ship")
  hold("hop", true, 1 / 60)
  local ticks, top = 1, 0
  while ship.height > 0 and ticks < 300 do
    sim.step()
    ticks, top = ticks + 1, math.max(top, ship.height)
  end
  sim.advance(1)
  return ticks / 60, top
end

local function damageTo(enemy)
  local health = object.getBehaviour(enemy, "std:health")
  return health.max - health.health
end

describe("the ship", function()
  beforeEach(support.loadQuiet)

  it("flies a lap at 11 m/s, with the camera above it", function()
    local mark = support.spawnNearShip("surface", 0, 0)
    hold("moveX", 1, math.pi * 23 / 11)
    sim.advance(1)
    expect(sphere.getDistance(support.getShip(), mark)).toBeNear(math.pi * 23, 0.2)
    expect(object.getDistanceToObject(support.getShip(), scene.find("start"))).toBeNear(0, 0.05)
    hold("moveX", 1, math.pi * 23 / 11)
    sim.advance(1)
    expect(sphere.getDistance(support.getShip(), mark)).toBeNear(0, 0.3)
  end)

  it("shoots over the curve, toward the pointer", function()
    local aimedAt = support.spawnNearShip("brute", -25, 0, "std:tracker")
    local other = support.spawnNearShip("brute", 10, 0, "std:tracker")
    sim.setPointer(-0.9, 0.08)
    hold("fire", true, 0.1)
    sim.advance(1)
    expect(damageTo(aimedAt)).toBe(10)
    expect(damageTo(other)).toBe(0)
  end)

  it("is heard as it fires, bombs and hops", function()
    for action, name in { aimY = "laser", bomb = "rocket", hop = "jump" } do
      sim.takeSounds()
      hold(action, 1, 0.1)
      expect(sim.takeSounds()).toContain(`std:assets/sounds/{name}.wav`)
    end
  end)

  it("hops over an enemy that would have killed it", function()
    support.spawnNearShip("drone", 0, 4, "std:tracker")
    sim.setInput("moveY", 1)
    measureHop()
    expect(support.getDirector().lives).toBe(3)
    hold("moveY", -1, 2.5)
    expect(support.getDirector().lives).toBe(2)
  end)

  it("folds its wings for a hop, and spreads them as it lands", function()
    local function getSweep()
      return (select(2, object.getRotation(scene.find("leftWing"), object.kParentSpace)))
    end
    hold("hop", true, 0.5)
    expect(getSweep()).toBeNear(38, 0.1)
    sim.advance(1)
    expect(getSweep()).toBeNear(0, 0.1)
  end)

  it("is shot down by a gunner, and comes back shielded", function()
    support.spawnNearShip("gunner", 0, -12)
    sim.advance(1.5)
    expect(support.getShip()).toBe(nil)
    sim.advance(3.5)
    expect(support.getDirector().lives).toBe(2)
    expect(support.getShip()).never.toBe(nil)
  end)

  it("does double damage with the attack buff, by shot and by bomb, for 15 s", function()
    local function measureVolley(action)
      local brute = support.spawnNearShip("brute", 0, 8, "std:tracker")
      hold(action, 1, 0.1)
      sim.advance(3)
      local dealt = damageTo(brute)
      scene.destroy(brute)
      return dealt
    end
    take("attackBuff")
    expect(sim.getHudText()).toContain("Double damage")
    expect({ measureVolley("aimY"), measureVolley("bomb") }).toEqual { 20, 80 }
    expect(object.isVisible(scene.find("attack"))).toBe(true)
    sim.advance(9)
    expect({ measureVolley("aimY"), measureVolley("bomb") }).toEqual { 10, 40 }
    expect(object.isVisible(scene.find("attack"))).toBe(false)
  end)

  it("glides twice as long and as high with half gravity", function()
    local seconds, height = measureHop()
    expect(seconds).toBeNear(1, 0.03)
    expect(height).toBeNear(2.9, 0.05)
    take("halfGravity")
    seconds, height = measureHop()
    expect(seconds).toBeNear(2, 0.03)
    expect(height).toBeNear(5.9, 0.05)
  end)

  it("slams the ground only with double gravity", function()
    local drone = support.spawnNearShip("drone", 5, 0, "std:tracker")
    measureHop()
    expect(object.isAlive(drone)).toBe(true)
    take("doubleGravity")
    expect((measureHop())).toBeNear(0.5, 0.03)
    expect(object.isAlive(drone)).toBe(false)
    expect(support.getDirector().lives).toBe(3)
  end)
end)
