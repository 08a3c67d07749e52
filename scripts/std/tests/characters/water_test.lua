local support = require("./support")
local expectNear, hold, positionOf, spawnPlayer =
  support.expectNear, support.hold, support.positionOf, support.spawnPlayer

local FLOATING = 0.9 - 1.8 / 1.2 -- the height of its centre, with the part 1 / buoyancy of it under

-- Its surface is at y = 0.
local function spawnWater(properties)
  scene.spawn { translation = { 0, -25, 0 }, sensor = { box = { 200, 50, 200 } }, behaviours = { water = properties } }
end

describe("water", function()
  it("floats a swimmer at rest with its head out", function()
    spawnWater {}
    local player = spawnPlayer(nil, { 0, 3, 0 })
    sim.advance(10)
    expectNear(positionOf(player), 0, FLOATING, 0, 0.02)
    expect(support.speedOf(player)).toBeNear(0, 0.01)
  end)

  it("lets a swimmer move along the look direction", function()
    spawnWater { buoyancy = 1 }
    local player = spawnPlayer({ lookRig = { yaw = 90, pitch = -30 } }, { 0, -10, 0 })
    hold("moveY", 1, 3)
    local velocity = object.getBehaviour(player, "character").velocity
    expectNear(vector.normalize(velocity), -math.cos(math.rad(30)), -0.5, 0, 0.01)
    expect(vector.magnitude(velocity)).toBeNear(4, 0.1)
  end)

  it("lets a swimmer leap out from the surface, but not from below", function()
    spawnWater {}
    local floater, diver = spawnPlayer(nil, { 0, FLOATING, 0 }), spawnPlayer(nil, { 5, -10, 0 })
    sim.advance(1)
    support.tap("jump")
    expect(support.speedOf(diver)).toBeNear(0.6, 0.1)
    expect(support.riseOver(floater, 1)).toBeNear(1.9, 0.2)
  end)

  it("is waded through where it is shallow", function()
    spawnWater {}
    local bed = support.spawnBox({ 0, -1, 0 }, { 50, 1, 50 })
    local player = spawnPlayer({ lookRig = { pitch = 60 } }, { 0, support.STANDING - 0.5, 0 })
    hold("moveY", 1, 1)
    expect(dynamics.getGround(player)).toBe(bed)
    expect(support.speedOf(player)).toBeNear(4.7, 0.1)
  end)

  it("floats bodies, and carries them on its current", function()
    spawnWater { buoyancy = 2, current = { 1, 0, 0 } }
    local ball = scene.spawn {
      translation = { 0, -3, 0 },
      shape = { mesh = "sphere" },
      collider = { sphere = 0.5 },
      body = { mass = 5 },
    }
    sim.advance(10)
    expect(positionOf(ball).y).toBeNear(0, 0.03)
    expect((dynamics.getLinearVelocity(ball))).toBeNear(1, 0.01)
  end)
end)
