local bot = require("./bot")
local support = require("./support")

local UP, placeOf, watch = support.UP, support.placeOf, support.watch

local hero

beforeEach(function()
  hero = support.startCalm()
end)

local function findPart(name)
  for _, part in require("@std/hierarchy").flatten(hero) do
    if object.getName(part) == name then
      return part
    end
  end
  error(`the hero has no {name}`)
end

local function getHeight()
  return placeOf(hero).y
end

local function measureJump()
  local floor = getHeight()
  sim.tap("std:jump")
  return select(2, watch(2.2, getHeight)) - floor
end

local function take(name)
  support.put(hero, placeOf(support.findPowerUp(name)))
  sim.step(3)
  support.putOnStage(hero)
end

local function spawnTarget(point)
  local target = scene.spawn { prefab = "wormSegment", translation = point }
  return target, object.getBehaviour(target, "std:health")
end

describe("the hero", function()
  it("is seen from behind, or from within", function()
    support.putOnStage(hero)
    expect(object.getDistanceToObject(camera.getActive(), findPart("head")), "third person").toBeGreaterThan(4)
    expect(object.isVisible(findPart("model"))).toBe(true)
    sim.tap("std:switchView")
    sim.advance(0.7)
    expect(object.getDistanceToObject(camera.getActive(), findPart("head"))).toBeNear(0, 0.01)
    expect({ object.isVisible(findPart("model")), object.isVisible(findPart("launcher")) }).toEqual { false, true }
  end)

  it("hooks an asteroid, lands on it, and walks right round it", function()
    local rock = bot.findNearest(scene.findTagged("asteroid"), placeOf(hero))
    local radius = object.getScale(rock)
    support.lookAt(hero, placeOf(rock))
    sim.setInput("std:grapple", true)
    sim.advance(5)
    sim.setInput("std:grapple", false)
    sim.advance(1)
    expect(dynamics.getGround(hero)).toBe(rock)

    sim.setInput("std:moveY", 1)
    local lowest, highest = watch(8, function()
      expect(object.getDistanceToObject(hero, rock), "it fell off").toBeLessThan(radius + 4)
      return select(2, object.getYAxis(hero))
    end)
    assert(lowest < -0.5 and highest > 0.5, `its up's Y went from {lowest} to {highest}`)
  end)

  it("rocket jumps far higher than it jumps, unhurt, and the camera shakes", function()
    support.putOnStage(hero)
    local floor, plain = getHeight(), measureJump()
    sim.setInput("std:lookY", -1)
    sim.advance(1)
    sim.setInput("std:fire", true)
    sim.tap("std:jump")
    sim.setInput("std:fire", false)
    local function getTremor()
      return vector.magnitude(vector.create(object.getRotation(camera.getActive(), object.kParentSpace)))
    end
    expect(select(2, watch(0.3, getTremor)), "no shake").toBeGreaterThan(0.5)
    local height = select(2, watch(2, getHeight)) - floor
    assert(plain > 1.5 and height > 5 * plain, `{plain} m, and {height} m with a rocket`)
    expect(getTremor()).toBeNear(0, 0.01)
    expect(object.getBehaviour(hero, "std:health").health).toBe(100)
  end)

  it("floats, and dives to the sunken shard", function()
    local sunken = bot.findNearest(scene.findTagged("shard"), -UP * 1e4)
    support.put(hero, placeOf(sunken) * vector.create(1.03, 0, 1.03))
    sim.advance(4)
    expect(object.getBehaviour(hero, "std:swimmer").isSwimming).toBe(true)
    expect(getHeight()).toBeNear(-0.6, 0.3)
    expect(object.isAlive(sunken)).toBe(true)
    support.lookAt(hero, placeOf(sunken))
    sim.setInput("std:moveY", 1)
    sim.advance(2)
    expect(sim.getHudText()).toContain("1 of 5")
  end)

  it("cannot swim out to sea", function()
    support.put(hero, vector.create(0, 0, -120))
    support.lookAt(hero, vector.create(0, 0, -1000))
    sim.setInput("std:moveY", 1)
    sim.advance(8)
    expect(placeOf(hero).z).toBeNear(-133, 5)
  end)

  it("walks, runs, swings and shoots by its model's clips", function()
    support.putOnStage(hero)
    local model, animator = findPart("model"), object.getBehaviour(hero, "std:animator")
    for push, clip in { [0] = "idle", [0.3] = "walk", [1] = "run" } do
      sim.setInput("std:moveY", push)
      sim.advance(0.6)
      expect((object.getAnimation(model))).toBe(clip)
    end
    expect(object.getDistanceToObject(findPart("rightHand"), findPart("grip"))).toBeNear(0, 0.01)
    local beam = scene.spawn { translation = placeOf(hero) + vector.create(0, 40, -20), collider = { sphere = 8 } }
    support.lookAt(hero, placeOf(beam))
    sim.setInput("std:grapple", true)
    sim.advance(0.6)
    sim.tap("std:fire")
    expect({ animator.layers[1].name, animator.layers[2].name }).toEqual { "swing", "shoot" }
  end)

  it("plants both feet on a slope", function()
    local slope = scene.spawn { translation = UP * 300, rotation = { 0, 0, 25 }, collider = { box = { 20, 1, 20 } } }
    support.put(hero, UP * 302)
    support.lookAt(hero, vector.create(0, 302, -100))
    sim.advance(2)
    for _, name in { "leftFoot", "rightFoot" } do
      local foot = findPart(name)
      local hit, distance = scene.raycast(placeOf(foot), -UP, 1, { ignore = hero })
      expect({ hit, distance }).toBeNear({ slope, 0.1 }, 0.01) -- the ankle's height
      expect(vector.create(object.getYAxis(foot))).toBeNear(vector.create(object.getYAxis(slope)), 0.02)
    end
  end)

  it("sways its launcher more as it goes faster, and lays the recoil over that", function()
    support.putOnStage(hero)
    local launcher = findPart("launcher")
    local function measureSwing(axis)
      local least, most = watch(0.7, function()
        return vector.create(object.getTranslation(launcher, object.kParentSpace))[axis]
      end)
      return most - least
    end
    local swings = {}
    for index, gait in { { 0, false }, { 1, false }, { 0.8, true }, { 1, true } } do
      sim.setInput("std:moveY", gait[1])
      sim.setInput("std:sprint", gait[2])
      sim.advance(0.7)
      swings[index] = measureSwing("x")
    end
    expect(swings).toBeNear({ 0, 0.03, 0.056, 0.08 }, 0.005) -- the third is between the walk and the sprint

    expect(measureSwing("z")).toBeNear(0, 0.005)
    sim.tap("std:fire")
    expect(measureSwing("z"), "no recoil").toBeGreaterThan(0.1)
  end)
end)

describe("a power-up", function()
  it("halves gravity for 15 s", function()
    take("halfGravity")
    expect(sim.getHudText()).toContain("Half gravity")
    local light = measureJump()
    sim.advance(12.5)
    expect(sim.getHudText()).never.toContain("Half gravity")
    expect(light / measureJump()).toBeNear(2, 0.1)
  end)

  it("doubles gravity, and makes a landing a slam", function()
    support.putOnStage(hero)
    local _, health = spawnTarget(placeOf(hero) + vector.create(6, 1, 0))
    local plain = measureJump()
    expect(health.health).toBe(120)
    take("doubleGravity")
    expect(measureJump() / plain).toBeNear(0.5, 0.05)
    expect(health.health).toBe(40)
  end)

  it("doubles a rocket's damage", function()
    support.putOnStage(hero)
    local target, health = spawnTarget(placeOf(hero) + vector.create(0, 3, -20))
    local function shoot()
      health:revive()
      support.lookAt(hero, placeOf(target))
      sim.tap("std:fire")
      sim.advance(0.7)
      return health.max - health.health
    end
    expect(shoot()).toBe(40)
    take("attackBuff")
    expect(shoot()).toBe(80)
  end)
end)
