local arena = require("./arena")
local damage = require("@std/damage")
local probe = require("./probe")

local positionOf = probe.positionOf
local ON_SPHERE = { radius = 20 }

local function measureSpeed(mover)
  local before = positionOf(mover)
  sim.step()
  return vector.magnitude(positionOf(mover) - before) * 60
end

describe("chaser", function()
  it("overshoots a still target, and then catches it", function()
    local target = arena.spawnTarget { 20, 0, 0 }
    local chaser = scene.spawn { behaviours = { chaser = { speed = 8, rampTime = 0 } } }
    local overshoot = 0
    for _ = 1, 300 do
      sim.step()
      overshoot = math.max(overshoot, positionOf(chaser).x - 20)
    end
    expect(overshoot).toBeNear(1.55, 0.1)
    sim.advance(5)
    expect(object.getDistanceToObject(chaser, target)).toBeNear(0, 0.05)
  end)

  it("does not circle for ever after a push to the side", function()
    local target = arena.spawnTarget { 5, 0, 0 }
    local chaser = scene.spawn { behaviours = { chaser = { mass = 50 } } }
    object.sendEventImmediate(chaser, "*", "onImpulse", vector.create(0, 0, 1000))
    expect(measureSpeed(chaser)).toBeNear(19.5, 0.01)
    sim.advance(12)
    expect(object.getDistanceToObject(chaser, target)).toBeNear(0, 0.05)
  end)

  it("ramps its speed up, and takes a new one from a save", function()
    arena.spawnTarget { 1000, 0, 0 }
    local prefab = "behaviours.chaser = { startSpeed = 2, speed = %d, rampTime = 2, damping = 60 }"
    sim.save("prefabs/hound.toml", prefab:format(10))
    sim.step()
    local chaser = scene.spawn("hound")
    expect(measureSpeed(chaser)).toBeNear(2, 0.01)
    sim.step(58)
    expect(measureSpeed(chaser)).toBeNear(6, 0.01)
    sim.advance(1)
    expect(measureSpeed(chaser)).toBeNear(10, 0.01)
    sim.save("prefabs/hound.toml", prefab:format(15))
    expect(measureSpeed(chaser)).toBeNear(15, 0.01)
  end)

  it("hunts its target, then the nearest living thing with the tag, then coasts to a stop", function()
    local chosen = arena.spawnTarget({ 0, 6, 0 }, { tags = {} })
    local far = arena.spawnTarget { -9, 0, 0 }
    local near = arena.spawnTarget({ 3, 0, 0 }, { behaviours = { health = { destroyOnDeath = false } } })
    local chaser = scene.spawn { behaviours = { chaser = { target = chosen, damping = 6, rampTime = 0 } } }
    for _, prey in { chosen, near, far } do
      sim.advance(4)
      expect(object.getDistanceToObject(chaser, prey)).toBeNear(0, 0.1)
      damage.deal(prey, 1000)
    end
    sim.advance(2)
    expect(measureSpeed(chaser)).toBeNear(0, 1e-3)
  end)

  it("slides over a sphere to its far side", function()
    local target = arena.spawnTarget { 0, -16, 12 }
    local chaser = scene.spawn { translation = { 0, 20, 0 }, sphereLock = ON_SPHERE, behaviours = { chaser = {} } }
    sim.advance(5)
    expect(measureSpeed(chaser)).toBeNear(8, 0.1)
    sim.advance(10)
    expect(object.getDistanceToObject(chaser, target)).toBeNear(0, 0.05)
  end)
end)

describe("worm", function()
  local function measureSpacingError(head, spacing)
    local ahead, worst = head, 0
    for _, segment in object.getBehaviour(head, "worm").segments do
      if object.isAlive(segment) then
        local toAhead = positionOf(ahead) - positionOf(segment)
        expect(vector.dot(vector.normalize(toAhead), vector.create(object.getDirection(segment)))).toBeNear(1, 0.01)
        worst = math.max(worst, math.abs(vector.magnitude(toAhead) - spacing))
        ahead = segment
      end
    end
    return worst
  end

  local function measureChase(head, prey, spacing)
    local worst = 0
    for tick = 1, 600 do
      object.setTranslation(prey, 15 * math.sin(tick / 50), 10 * math.cos(tick / 80), 12 * math.cos(tick / 30))
      sim.step()
      worst = math.max(worst, measureSpacingError(head, spacing))
    end
    return worst
  end

  it("keeps its spacing through a chase, each segment facing the one ahead", function()
    local head = scene.spawn { behaviours = { worm = { length = 12, spacing = 1.5 } } }
    expect(measureChase(head, arena.spawnTarget { 0, 0, 0 }, 1.5)).toBeNear(0, 1e-4)
  end)

  it("keeps its spacing on a sphere", function()
    sim.save("prefabs/ring.toml", "sphereLock.radius = 20")
    sim.step()
    local head = scene.spawn { prefab = "ring", behaviours = { worm = { segment = "ring" } } }
    expect(measureChase(head, arena.spawnTarget { 0, 0, 0 }, 1)).toBeNear(0, 1e-3)
  end)

  it("turns by 4 dt radians a tick, and never past its prey", function()
    arena.spawnTarget { -5, 0, 0 }
    local head = scene.spawn { behaviours = { worm = { speed = 0 } } }
    sim.step(10)
    expect(select(2, object.getRotation(head))).toBeNear(math.deg(10 * 4 / 60), 1e-2)
    sim.step(30)
    expect(select(2, object.getRotation(head))).toBeNear(90, 1e-2)
  end)

  it("turns round for prey straight behind", function()
    arena.spawnTarget { 0, 0, 50 }
    local head = scene.spawn { behaviours = { worm = {} } }
    sim.advance(2)
    expect(select(3, object.getDirection(head))).toBeNear(1, 0.01)
  end)

  it("closes a gap, follows a save, and takes its segments with it", function()
    sim.save("prefabs/grub.toml", "behaviours.worm = { length = 4 }")
    sim.step()
    local head = scene.spawn("grub")
    local segments = object.getBehaviour(head, "worm").segments
    scene.destroy(segments[2])
    sim.save("prefabs/grub.toml", "behaviours.worm = { length = 6, spacing = 2 }")
    sim.step()
    expect(object.getDistanceToObject(head, segments[6])).toBeNear(10, 1e-3)
    scene.destroy(head)
    sim.step()
    expect(scene.find("wormSegment")).toBe(nil)
  end)
end)

describe("tracker", function()
  local function spawnTracker(properties)
    return scene.spawn { translation = { 0, 20, 0 }, sphereLock = ON_SPHERE, behaviours = { tracker = properties } }
  end

  it("closes along the great circle, and stops at its distance", function()
    local target = arena.spawnTarget { 0, 0, -20 }
    local tracker = spawnTracker { speed = 5, stopDistance = 3 }
    sim.advance(2)
    expect(sphere.getDistance(tracker, target)).toBeNear(10 * math.pi - 10, 1e-2)
    sim.advance(6)
    expect(sphere.getDistance(tracker, target)).toBeNear(3, 1e-2)
  end)

  it("waits with no prey, and reaches one at the antipode", function()
    local tracker = spawnTracker { speed = 20 }
    expect(measureSpeed(tracker)).toBe(0)
    local target = arena.spawnTarget { 0, -20, 0 }
    sim.advance(3.5)
    expect(object.getDistanceToObject(tracker, target)).toBeNear(0, 0.05)
  end)
end)

describe("turret", function()
  it("holds its fire until its prey is in range and it is lined up", function()
    local target = arena.spawnTarget { 0, 40, 0 }
    scene.spawn { behaviours = { turret = { range = 30, turnRate = 90, tolerance = 1 }, gun = { rate = 2 } } }
    sim.advance(2)
    object.teleport(target, 0, 10, 0)
    sim.advance(0.95)
    expect(scene.find("bullet")).toBe(nil)
    sim.advance(1)
    expect(arena.damageTo(target)).toBe(20)
  end)

  it("says that it needs a gun", function()
    scene.spawn { behaviours = { turret = {} } }
    expect(sim.takeErrors()[1]).toContain("std:gun")
  end)
end)

describe("touchDamage", function()
  it("hurts the tagged at once, and again at each interval", function()
    local victim, other = arena.spawnTarget { 0, 0, 0 }, arena.spawnTarget({ 0, 0, 0 }, { tags = {} })
    scene.spawn { sensor = { sphere = 1 }, behaviours = { touchDamage = { damage = 5, interval = 0.5 } } }
    sim.step()
    expect(arena.damageTo(victim)).toBe(5)
    sim.advance(1)
    expect(arena.damageTo(victim)).toBe(15)
    expect(arena.damageTo(other)).toBe(0)
  end)

  it("can be spent on one victim", function()
    local first, second = arena.spawnTarget { 0, 0, 0 }, arena.spawnTarget { 0, 0, 0 }
    local mine = scene.spawn { sensor = { sphere = 1 }, behaviours = { touchDamage = { once = true } } }
    sim.step(2)
    expect(arena.damageTo(first) + arena.damageTo(second)).toBe(10)
    expect(object.isAlive(mine)).toBe(false)
  end)
end)
