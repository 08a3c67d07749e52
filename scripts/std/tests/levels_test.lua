local damage = require("damage")
local probe = require("./probe")

local positionOf = probe.positionOf
local at = vector.create

local function spawnPlayer(description)
  description.tags = { "player" }
  description.collider = { sphere = 0.5 }
  description.gravityScale = 0
  return scene.spawn(description)
end

local function visit(visitor, point)
  object.teleport(visitor, point)
  sim.step()
end

describe("spinner", function()
  it("turns about its own axis, or the world's", function()
    local own = scene.spawn { rotation = { 0, 0, 90 }, behaviours = { spinner = { speed = 90 } } }
    local global = scene.spawn { rotation = { 0, 0, 90 }, behaviours = { spinner = { speed = 90, global = true } } }
    sim.advance(1)
    expect(at(object.getYAxis(own))).toBeNear(at(-1, 0, 0), 1e-3)
    expect(at(object.getYAxis(global))).toBeNear(at(0, 0, 1), 1e-3)
  end)
end)

describe("orbiter", function()
  it("keeps to the plane of the orbit key when its speed changes", function()
    local keyed = scene.spawn { translation = { 10, 0, 0 }, orbit = { speed = 60, bank = 30 } }
    local moon = scene.spawn { translation = { 10, 0, 0 }, behaviours = { orbiter = { speed = 90, bank = 30 } } }
    sim.advance(1)
    object.getBehaviour(moon, "orbiter").speed = 30
    sim.advance(1)
    expect(positionOf(moon)).toBeNear(positionOf(keyed), 1e-3)
  end)

  it("faces its centre, outlives it, and stops when it is removed", function()
    local planet = scene.spawn { translation = { 0, 5, 0 } }
    local moon = scene.spawn { translation = { 10, 5, 0 } }
    local orbiter = object.addBehaviour(moon, "orbiter", { center = planet, speed = 90, facesCenter = true })
    sim.advance(1)
    expect(positionOf(moon)).toBeNear(at(0, 5, -10), 1e-3)
    expect(at(object.getDirection(moon))).toBeNear(at(0, 0, 1), 1e-3)
    scene.destroy(planet)
    orbiter.speed = 180
    sim.advance(1)
    object.removeBehaviour(moon, "orbiter")
    sim.step(10)
    expect(positionOf(moon)).toBeNear(at(0, 5, 10), 1e-3)
  end)
end)

describe("pathMover", function()
  local START = at(0, 7, 0)

  local function spawnMover(properties)
    properties.points = properties.points or { at(3, 0, 0), at(3, 0, 4) }
    return scene.spawn { translation = START, behaviours = { pathMover = properties } }
  end

  it("bounces, loops or stops at its last point", function()
    local bouncing, looping, once = spawnMover {}, spawnMover { mode = "loop" }, spawnMover { mode = "once" }
    sim.advance(4.75) -- 9.5 m, of which 7 to the last point
    expect(positionOf(bouncing)).toBeNear(START + at(3, 0, 1.5), 1e-4)
    expect(positionOf(looping)).toBeNear(START + at(1.5, 0, 2), 1e-4)
    expect(positionOf(once)).toBe(START + at(3, 0, 4))
  end)

  it("does not drift over many laps", function()
    local mover = spawnMover { mode = "loop", speed = 77 }
    sim.advance(12) -- 77 laps of 12 m
    expect(positionOf(mover)).toBeNear(START, 1e-3)
  end)

  it("eases, waits, faces forward and reports its points", function()
    probe.listenFor("onWaypoint")
    local mover = spawnMover { speed = 3, wait = 1, easing = "quadIn", facesForward = true }
    object.addBehaviour(mover, "listener")
    sim.advance(0.5)
    expect(positionOf(mover)).toBeNear(START + at(0.75, 0, 0), 1e-4)
    expect(at(object.getDirection(mover))).toBeNear(at(1, 0, 0), 1e-4)
    sim.advance(1.4)
    expect(positionOf(mover)).toBe(START + at(3, 0, 0))
    expect(probe.heardBy(mover)).toEqual({ { "onWaypoint", 1 } })
  end)

  it("starts and stops on events, and starts afresh where it is put", function()
    local mover = spawnMover { moving = false }
    sim.step(10)
    object.sendEventImmediate(mover, "pathMover", "start")
    sim.step(30)
    expect(positionOf(mover)).toBeNear(START + at(1, 0, 0), 1e-4)
    object.setTranslation(mover, 0, 0, 0)
    sim.step(15)
    object.sendEventImmediate(mover, "pathMover", "stop")
    sim.step(15)
    expect(positionOf(mover)).toBeNear(at(0.5, 0, 0), 1e-4)
  end)

  it("stands still on a path of no length, and refuses an unknown mode", function()
    local empty, point = spawnMover { points = {} }, spawnMover { points = { vector.zero } }
    spawnMover { mode = "pingpong" }
    sim.step(2)
    expect({ positionOf(empty), positionOf(point) }).toEqual({ START, START })
    expect(sim.takeErrors()[1]).toContain('"once", not "pingpong"')
  end)
end)

describe("trigger", function()
  local function spawnTrigger(properties)
    return scene.spawn { sensor = { box = { 2, 2, 2 } }, behaviours = { trigger = properties } }
  end

  beforeEach(function()
    probe.listenFor("onTriggerEnter", "onTriggerLeave", "onOpen")
  end)

  it("broadcasts each visit of its tag", function()
    local door = scene.spawn { behaviours = { listener = {} } }
    local trigger, player = spawnTrigger {}, spawnPlayer {}
    scene.spawn { collider = { sphere = 0.5 } }
    sim.step(3)
    visit(player, at(9, 0, 0))
    expect(probe.heardBy(door)).toEqual({ { "onTriggerEnter", player, trigger }, { "onTriggerLeave", player, trigger } })
  end)

  it("tells only its target, and only once if asked", function()
    local door, bystander =
      scene.spawn { behaviours = { listener = {} } }, scene.spawn { behaviours = { listener = {} } }
    local trigger = spawnTrigger { target = door, enterEvent = "onOpen", leaveEvent = "", once = true }
    local player = spawnPlayer {}
    for _, x in { 0, 9, 0 } do
      visit(player, at(x, 0, 0))
    end
    expect(probe.heardBy(door)).toEqual({ { "onOpen", player, trigger } })
    expect(probe.heardBy(bystander)).toEqual({})
  end)
end)

describe("warpGate", function()
  it("turns a traveller as the exit is turned, and sends it back only when it enters again", function()
    local here = scene.spawn { rotation = { 0, 90, 0 }, sensor = { sphere = 1 } }
    local there = scene.spawn { translation = { 50, 0, 0 }, rotation = { 0, 180, 0 }, sensor = { sphere = 1 } }
    object.addBehaviour(here, "warpGate", { exit = there })
    object.addBehaviour(there, "warpGate", { exit = here })
    local ship = spawnPlayer { body = { velocity = { 0, 0, -6 } } }
    sim.step(31)
    expect(positionOf(ship)).toBeNear(at(47, 0, 0), 1e-3)
    expect(at(object.getDirection(ship))).toBeNear(at(-1, 0, 0), 1e-3)
    visit(ship, at(50, 0, 0))
    expect(positionOf(ship)).toBe(vector.zero)
  end)

  it("changes the scene", function()
    sim.save("scenes/beyond.toml", "[objects.landmark]")
    sim.step()
    scene.spawn { sensor = { sphere = 1 }, behaviours = { warpGate = { scene = "std:beyond" } } }
    spawnPlayer {}
    sim.step()
    expect(scene.find("landmark")).never.toBe(nil)
  end)
end)

describe("checkpoint", function()
  it("is where respawn brings a player back, alive, still and safe for a time", function()
    local flag = scene.spawn {
      translation = { 20, 0, 0 },
      rotation = { 0, 90, 0 },
      sensor = { sphere = 1 },
      behaviours = { checkpoint = { offset = { 0, 2, 0 }, healing = 10, reachedTint = { 0, 1, 0 } } },
    }
    local player = spawnPlayer { body = {}, behaviours = { health = {}, respawn = { delay = 0.5, safeTime = 0.5 } } }
    local health = object.getBehaviour(player, "health")
    local function dieAndReturn()
      dynamics.setLinearVelocity(player, 0, 0, 30)
      damage.deal(player, 100)
      sim.advance(0.5)
      expect({ health.health, damage.deal(player, 1) }).toEqual({ 100, false })
      sim.advance(0.5)
    end

    dieAndReturn()
    expect(positionOf(player)).toBe(vector.zero)
    damage.deal(player, 50)
    visit(player, positionOf(flag))
    expect(health.health).toBe(60)
    probe.touch("behaviours/checkpoint.lua")
    dieAndReturn()
    expect(at(object.getTint(flag))).toBe(at(0, 1, 0))
    expect(positionOf(player)).toBeNear(at(20, 2, 0), 1e-4)
    expect(at(object.getDirection(player))).toBeNear(at(-1, 0, 0), 1e-4)
  end)
end)
