local stats = require("stats")
local support = require("./support")
local expectNear, hold, positionOf, send = support.expectNear, support.hold, support.positionOf, support.send
local spawnPlayer, speedOf, STANDING = support.spawnPlayer, support.speedOf, support.STANDING

local function jumpHeight(player)
  sim.setInput("jump", true)
  local height = support.riseOver(player, 3)
  hold("jump", false, 0.1)
  return height
end

describe("a character on a floor", function()
  beforeEach(support.spawnFloor)

  it("stands still", function()
    local player = spawnPlayer()
    sim.advance(2)
    expectNear(positionOf(player), 0, STANDING, 0, 0.005)
  end)

  it("walks at 5 m/s, no faster aslant, sprints at 9, and stops within half a metre", function()
    local player = spawnPlayer()
    hold("moveY", 1, 2)
    expectNear(positionOf(player), 0, STANDING, -9.62, 0.02)
    sim.advance(1)
    expectNear(positionOf(player), 0, STANDING, -10, 0.02)

    sim.setInput("moveX", 1)
    hold("moveY", 1, 1)
    expect(speedOf(player)).toBeNear(5, 0.01)
    hold("sprint", true, 1)
    expect(speedOf(player)).toBeNear(9, 0.01)
    hold("moveX", 0.5, 1)
    expect(speedOf(player)).toBeNear(2.5, 0.01)
  end)

  it("walks the way that it looks, at full speed though it looks down", function()
    local player = spawnPlayer { lookRig = { yaw = 90, pitch = -90 } }
    hold("moveY", 1, 2)
    expectNear(positionOf(player), -9.62, STANDING, 0, 0.02)
  end)

  it("slides on with little friction", function()
    local player = spawnPlayer { character = { friction = 1 } }
    send(player, "onImpulse", vector.create(400, 0, 0))
    sim.advance(1)
    expect(speedOf(player)).toBeNear(5 / math.exp(1), 0.01)
  end)

  it("jumps half as high in double gravity, and twice as high in half", function()
    local player = spawnPlayer()
    local normal = jumpHeight(player)
    expect(normal).toBeNear(1.47, 0.02)
    for _, factor in { 2, 0.5 } do
      local modifier = stats.modify(player, "gravity", { factor = factor })
      expect(jumpHeight(player) * factor / normal).toBeNear(1, 0.03)
      stats.remove(modifier)
    end
    expect(jumpHeight(player)).toBeNear(normal, 0.005)
  end)

  it("cannot jump again in the air", function()
    local player = spawnPlayer()
    support.tap("jump")
    sim.step(2)
    expect(jumpHeight(player)).toBeNear(1.21, 0.03)
  end)

  it("keeps a jump that comes just before landing", function()
    local player = spawnPlayer(nil, { 0, STANDING + 0.04, 0 })
    expect(dynamics.getGround(player)).toBe(nil)
    expect(jumpHeight(player)).toBeNear(1.44, 0.03)
  end)

  it("bounces, and reports each landing", function()
    sim.save("behaviours/landings.lua", "return { onLand = function(self, speed) table.insert(self, speed) end }")
    sim.step()
    local player = spawnPlayer({ character = { bounce = 0.5, airDrag = 0 }, landings = {} }, { 0, STANDING + 5, 0 })
    sim.advance(4)
    local landings = object.getBehaviour(player, "landings")
    expect(#landings).toBe(3)
    expect(landings[1]).toBeNear(9.9, 0.15)
    expect(landings[2]).toBeNear(4.95, 0.2)
    expect(speedOf(player)).toBe(0)
  end)

  it("is driven by a script, with no input", function()
    local bot = scene.spawn { prefab = "bot", translation = { 0, STANDING, 0 } }
    sim.setInput("moveX", 1)
    send(bot, "onLookAt", vector.create(30, 1.6, 40))
    send(bot, "onMove", 0, 1)
    sim.advance(2)
    expectNear(positionOf(bot), 9.6 * 0.6, STANDING, 9.6 * 0.8, 0.1)
  end)

  it("needs only a collider, and takes a saved change of speed", function()
    local prefab = "collider = { capsule = [0.4, 1.8] }\ntranslation = [0, 0.91, 0]\nbehaviours.character.walkSpeed = "
    sim.save("prefabs/bare.toml", prefab .. 2)
    sim.step()
    local bare = scene.spawn("bare")
    send(bare, "onMove", 1, 0)
    sim.advance(1)
    expect(speedOf(bare)).toBeNear(2, 0.01)
    sim.save("prefabs/bare.toml", prefab .. 7)
    sim.advance(1)
    expect(speedOf(bare)).toBeNear(7, 0.01)
  end)
end)

describe("a character in the air", function()
  it("may still jump just after a ledge", function()
    support.spawnBox({ 0, -0.5, 0 }, { 2, 1, 2 })
    local player = spawnPlayer()
    sim.setInput("moveY", 1)
    repeat
      sim.step()
    until not dynamics.getGround(player)
    sim.step(3)
    expect(jumpHeight(player)).toBeNear(1.47, 0.02)
  end)

  it("falls no faster than its top speed, and a warp stops it", function()
    local player = spawnPlayer { character = { topSpeed = 12 } }
    sim.advance(2)
    expect(speedOf(player)).toBeNear(12, 1e-3)
    send(player, "onWarp")
    expect(speedOf(player)).toBe(0)
  end)

  it("takes an impulse by its mass and loses it to drag, with no gravity at all", function()
    scene.setGravity(0, 0, 0)
    local player = spawnPlayer { character = { mass = 50, airDrag = 0.5 } }
    send(player, "onImpulse", vector.create(0, 0, -500))
    hold("moveY", 1, 1) -- steering adds nothing above a walk
    expect(speedOf(player)).toBeNear(10 * math.exp(-0.5), 0.01)
  end)
end)

describe("a character on a planet", function()
  it("walks a full lap by input, on the ground all the way", function()
    local planet = scene.spawn { collider = { sphere = 10 }, attractor = { strength = 9.8 } }
    local player = spawnPlayer(nil, { 0, 10 + STANDING, 0 })
    sim.setInput("moveY", 1)
    local angle, ticks = 0, 0
    while angle < 2 * math.pi and ticks < 900 do
      local before = positionOf(player)
      sim.step()
      local outward = vector.normalize(positionOf(player))
      angle += vector.angle(before, outward)
      ticks += 1
      expect(dynamics.getGround(player)).toBe(planet)
      expect(object.getDistanceToObject(player, planet)).toBeNear(10 + STANDING, 0.02)
      expect(vector.dot(vector.create(object.getYAxis(player)), outward), "upright").toBeGreaterThan(
        math.cos(math.rad(4))
      )
    end
    expect(ticks / 60).toBeNear(2 * math.pi * (10 + STANDING) / 5, 0.15)
    expectNear(positionOf(player), 0, 10 + STANDING, 0, 0.15)
  end)

  it("starts upright underneath it, and jumps outward", function()
    scene.spawn { collider = { sphere = 10 }, attractor = { strength = 9.8 } }
    local player = spawnPlayer(nil, { 0, -10 - STANDING, 0 })
    expectNear(vector.create(object.getYAxis(player)), 0, -1, 0, 1e-3)
    hold("jump", true, 0.55)
    expectNear(positionOf(player), 0, -10 - STANDING - 1.47, 0, 0.03)
  end)
end)

describe("a character on a moving platform", function()
  local platform, player

  beforeEach(function()
    sim.save(
      "behaviours/drift.lua",
      "return { onEnterFrame = function(self) object.translate(self.object, 0.1, 0, 0) end }"
    )
    sim.step()
    platform = support.spawnBox({ 0, -0.5, 0 }, { 4, 1, 4 })
    object.addBehaviour(platform, "drift")
    player = spawnPlayer()
    sim.advance(1)
  end)

  it("comes down from a jump where it left", function()
    local before = positionOf(player) - positionOf(platform)
    hold("jump", true, 2)
    expectNear(positionOf(player) - positionOf(platform) - before, 0, 0, 0, 0.35)
  end)

  it("takes none of its speed through a warp", function()
    object.teleport(player, 0, 50, 0)
    send(player, "onWarp")
    sim.advance(1)
    expect(positionOf(player).x).toBeNear(0, 1e-3)
  end)
end)

describe("what needs a character", function()
  for _, name in { "rider", "swimmer", "grapplingHook", "surfaceSnapper" } do
    it(`{name} says so`, function()
      scene.spawn { behaviours = { [name] = {} } }
      expect(sim.takeErrors()[1]).toContain(`{name} needs std:character`)
    end)
  end
end)
