local support = require("./support")

local ship, enemy

-- On a planet that stands still at the origin, with the enemy a quarter of the way round, to the ship's right.
beforeEach(function()
  local lock = { radius = 20 }
  ship = scene.spawn { prefab = "ship", translation = { 0, 20, 0 }, sphereLock = lock }
  enemy = scene.spawn {
    prefab = "enemy",
    translation = { 20, 0, 0 },
    rotation = { 90, 0, -90 },
    sphereLock = lock,
    behaviours = { chaser = { target = ship } },
  }
end)

describe("the ship", function()
  it("flies forward round the planet at 13 m/s", function()
    support.hold("thrust", 1, 2)
    local x, y, z = object.getTranslation(ship)
    expect(x).toBeNear(0, 0.001)
    expect(math.vectorLength(x, y, z)).toBeNear(20, 0.001)
    expect(20 * math.atan2(-z, y)).toBeNear(13 * 1.75, 0.15) -- half a second goes on speeding up
  end)

  it("turns right on the spot at 150 degrees a second", function()
    support.hold("steer", 1, 0.6)
    local x = object.getDirection(ship)
    expect(x).toBeNear(1, 1e-4)
    expect(support.positionOf("ship").y).toBeNear(20, 1e-4)
  end)

  it("is helpless for a second when caught, with a bang", function()
    object.sendEventImmediate(ship, "ship", "onCaught")
    expect(table.concat(sim.takeSounds())).toContain("explosion")
    support.hold("thrust", 1, 1)
    expect(support.positionOf("ship").z).toBeNear(0, 1e-4)
    support.hold("thrust", 1, 0.5)
    expect(support.positionOf("ship").z).toBeNear(-3.3, 0.25)
  end)
end)

describe("the enemy", function()
  it("wakes 2 s after the launch and closes in along the great circle at 6 m/s", function()
    sim.advance(5)
    scene.broadcast("onLaunch")
    sim.advance(2)
    expect(sphere.getDistance(enemy, ship)).toBeNear(10 * math.pi, 0.15)
    sim.advance(3)
    expect(sphere.getDistance(enemy, ship)).toBeNear(10 * math.pi - 18, 0.15)
    expect(support.positionOf("enemy").z).toBeNear(0, 0.01)
  end)

  it("catches the ship, backs off 18 m and comes again", function()
    scene.broadcast("onLaunch")
    sim.advance(7)
    expect(object.getBehaviour(ship, "ship").stunLeft, "the ship is stunned").toBeGreaterThan(0)
    sim.advance(2.8)
    expect(sphere.getDistance(enemy, ship)).toBeNear(20.5, 0.3)
    sim.advance(2)
    expect(sphere.getDistance(enemy, ship)).toBeNear(8.5, 0.3)
  end)

  it("takes a new speed from a save, and quickens with each beacon", function()
    scene.broadcast("onLaunch")
    sim.advance(2.1)
    local before = sphere.getDistance(enemy, ship)
    sim.save("prefabs/enemy.toml", "behaviours.chaser = { speed = 10 }")
    sim.advance(1)
    expect(before - sphere.getDistance(enemy, ship)).toBeNear(10, 0.01)
    scene.broadcast("onBeaconTaken")
    scene.broadcast("onBeaconTaken")
    sim.advance(1)
    expect(before - sphere.getDistance(enemy, ship)).toBeNear(10 + 10.6, 0.02)
  end)
end)
