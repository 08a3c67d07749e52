local aim = require("aim")
local support = require("./support")
local expectNear, positionOf, send = support.expectNear, support.positionOf, support.send
local spawnBox, spawnPlayer, speedOf = support.spawnBox, support.spawnPlayer, support.speedOf

local function spawnFirstPerson(behaviours)
  behaviours.characterCamera = { firstPerson = true }
  return spawnPlayer(behaviours)
end

describe("the grappling hook", function()
  local beam, player

  beforeEach(function()
    support.spawnFloor()
    beam = spawnBox({ 0, 20.5, -15 }, { 4, 1, 4 })
    player = spawnFirstPerson {}
    send(player, "onLookAt", vector.create(0, 20, -15))
  end)

  it("reels a swing in, to hang still under the hook", function()
    local hookAt = vector.create(0, 20, -15)
    send(player, "onImpulse", vector.create(1200, 400, 0)) -- a leap, at 15 m/s across the rope
    sim.setInput("grapple", true)
    local widest = {}
    for span = 1, 4 do
      widest[span] = 0
      for _ = 1, 120 do
        sim.step()
        widest[span] = math.max(widest[span], vector.magnitude(positionOf(player) - hookAt))
      end
    end
    expect(widest[1]).toBeNear(24.2, 0.1)
    assert(widest[2] < 3 and widest[3] < widest[2] and widest[4] < widest[3], "each swing is smaller")
    -- A third of its height, and the stretch that bears its weight.
    expectNear(positionOf(player), 0, 20 - 1.8 / 3 - 9.8 / 10, -15, 0.1)
    expect(speedOf(player)).toBeNear(0, 0.3)
  end)

  it("lifts a sprinting character off the ground", function()
    sim.setInput("sprint", true)
    support.hold("moveY", 1, 0.5)
    send(player, "onLookAt", vector.create(0, 20, -15))
    sim.setInput("grapple", true)
    expect(support.riseOver(player, 0.5), "it rises at once").toBeGreaterThan(1.5)
  end)

  it("caps its pull", function()
    scene.setGravity(0, 0, 0)
    support.tap("grapple")
    expect(speedOf(player)).toBeNear(32 / 60, 0.01)
  end)

  it("shows a rope from the hand to the hook, which moves with what it holds", function()
    sim.setInput("grapple", true)
    sim.step()
    object.translate(beam, 3, 0, 0)
    sim.step()
    local function ropeEnd(y)
      return vector.create(object.transformPoint(scene.find("rope"), 0, y, 0, "local", "global"))
    end
    expectNear(ropeEnd(0.5), 3, 20, -15, 0.01)
    expectNear(ropeEnd(-0.5) - positionOf(object.findChild(player, "hand")), 0, 0, 0, 0.01)
  end)

  for _, case in
    {
      {
        "the button is let go",
        function()
          sim.setInput("grapple", false)
        end,
      },
      {
        "the anchor is destroyed",
        function()
          scene.destroy(beam)
        end,
      },
      {
        "the character is destroyed",
        function()
          scene.destroy(player)
        end,
      },
      {
        "the character warps",
        function()
          send(player, "onWarp")
        end,
      },
    }
  do
    it(`lets go when {case[1]}`, function()
      sim.setInput("grapple", true)
      sim.step(10)
      expect(scene.find("rope")).never.toBe(nil)
      case[2]()
      sim.step()
      expect(scene.find("rope")).toBe(nil)
    end)
  end

  it("misses what is out of range, or lacks its tag", function()
    local hook = object.getBehaviour(player, "grapplingHook")
    for _, case in { { 20, "", false }, { 60, "ring", false }, { 60, "beam", true } } do
      object.addTag(beam, "beam")
      hook.range, hook.tag = case[1], case[2]
      send(player, "onGrapple", true)
      expect(scene.find("rope") ~= nil).toBe(case[3])
    end
  end)
end)

describe("the rocket launcher", function()
  beforeEach(support.spawnFloor)

  for _, firstPerson in { true, false } do
    it(`makes a rocket jump go higher than a jump, in {if firstPerson then "first" else "third"} person`, function()
      local player = spawnPlayer { lookRig = { pitch = -90 }, characterCamera = { firstPerson = firstPerson } }
      support.tap("jump")
      local jump = support.riseOver(player, 1.5)
      sim.setInput("jump", true)
      support.tap("fire")
      local rocketJump = support.riseOver(player, 4)
      expect(jump).toBeNear(1.4, 0.1)
      expect(rocketJump).toBeNear(13.2, 0.3)
      expectNear(positionOf(player), 0, support.STANDING, 0, 0.05)
    end)
  end

  it("hurts the shooter too, and shakes its camera", function()
    local player = spawnPlayer { lookRig = { pitch = -90 }, health = {} }
    support.tap("fire")
    expect(object.getBehaviour(player, "health").health).toBe(70)
    expect(object.getBehaviour(camera.getActive(), "shake").strength).toBeNear(0.6, 0.05)
  end)

  it("blasts what the ray hits, once for each reload", function()
    local player = spawnFirstPerson {}
    local target = spawnBox({ 0, 2, -30 }, { 4, 4, 1 })
    local health = object.addBehaviour(target, "health")
    sim.setInput("fire", true)
    sim.step()
    expectNear(positionOf(scene.find("rocketBlast")), 0, 1.61, -29.5, 0.01)
    sim.advance(1.5)
    expect(health.health).toBe(40)
    expect(speedOf(player)).toBe(0)
  end)

  it("leaves only a brief trail when it hits nothing", function()
    spawnPlayer { lookRig = { pitch = 45 } }
    support.tap("fire")
    expect(scene.find("rocketBlast")).toBe(nil)
    expect(scene.find("rocketTrail")).never.toBe(nil)
    sim.advance(0.2)
    expect(scene.find("rocketTrail")).toBe(nil)
  end)
end)

describe("aiming", function()
  local wall

  beforeEach(function()
    support.spawnFloor()
    wall = spawnBox({ 0, 5, -20.5 }, { 20, 10, 1 })
  end)

  it("finds what is in the middle of the camera's view, and points the weapon there", function()
    local player = spawnPlayer()
    local point, hit = aim.cast(player, 100)
    expect(hit).toBe(wall)
    expectNear(point, 0.7, 2.01, -20, 0.01)
    local weapon = object.findChild(player, "weapon")
    local _, _, x, y, z = scene.raycast(positionOf(weapon), vector.create(object.getDirection(weapon)), 100)
    expectNear(point, x, y, z, 0.01)
  end)

  it("passes over what is behind the character, and stops at what blocks its head", function()
    local player = spawnPlayer { characterCamera = { clearance = 0 } }
    spawnBox({ 0.7, 2, 2 }, 0.5)
    expect((select(2, aim.cast(player, 100)))).toBe(wall)
    local post = spawnBox({ 0, 1.5, -2 }, { 0.4, 3, 0.4 })
    expect((select(2, aim.cast(player, 100)))).toBe(post)
  end)

  it("goes straight ahead with no look rig", function()
    local turret = scene.spawn { translation = { 3, 1, 0 } }
    expectNear(aim.cast(turret, 100), 3, 1, -20, 1e-3)
    expect({ aim.cast(turret, 5) }).toEqual({ vector.create(3, 1, -5) })
  end)

  it("sends the shots of a gun on the weapon to the middle of the view", function()
    local player = spawnPlayer()
    local target = spawnBox({ 0.7, 2.01, -15 }, 0.2)
    local health = object.addBehaviour(target, "health")
    local gun = object.addBehaviour(object.findChild(player, "weapon"), "gun", { shooter = player })
    sim.advance(0.5)
    gun:fire()
    sim.advance(1)
    expect(health.health, "it was hit").toBeLessThan(100)
  end)

  it("does without a weapon that was destroyed", function()
    local player = spawnPlayer()
    scene.destroy(object.findChild(player, "weapon"))
    sim.step(2)
    support.tap("fire")
    expectNear(positionOf(scene.find("rocketBlast")), 0.7, 2.01, -20, 0.01)
  end)
end)
