local support = require("./support")
local at, axes, rejects, spawn, spawnAt = support.at, support.axes, support.rejects, support.spawn, support.spawnAt
local turned, v = support.turned, vector.create
local X, Y, Z = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1)
local QUARTER = 10 * math.pi / 2

-- On a sphere of radius 10 about the origin.
local function locked(start)
  return spawn { translation = start, sphereLock = { radius = 10 } }
end

local function facing(h)
  return v(object.getDirection(h))
end

describe("a sphere lock", function()
  it("holds the object at the radius, turned upright the shortest way, as soon as it is set", function()
    local center, planet = v(1, 2, 3), spawn { name = "planet", translation = { 1, 2, 3 }, scale = 7 }
    local walkers = { spawn { translation = center + X, sphereLock = { center = "planet", radius = 10 } } }
    for _, rest in { { planet, 10 }, { center, 10 }, { 1, 2, 3, 10 } } do
      table.insert(walkers, spawnAt(50, 2, 3))
      sphere.lock(walkers[#walkers], table.unpack(rest))
    end
    for _, h in walkers do
      expect({ at(h), axes(h) }).toBeNear({ center + X * 10, { -Y, X, Z } })
    end
  end)

  it("puts it back in every tick, with its heading, until it is unlocked", function()
    local h = locked(Y)
    object.rotate(h, 25, 0, 0, "local")
    object.setTranslation(h, 0, 0, -3)
    sim.step()
    expect({ at(h), axes(h) }).toBeNear({ -Z * 10, { X, -Z, Y } })
    sphere.unlock(h)
    object.setTranslation(h, 0, 3, 0)
    sim.step()
    expect({ at(h), axes(h) }).toBeNear({ Y * 3, { X, -Z, Y } })
  end)

  it("rights an object that is exactly upside down", function()
    local h = locked(-Y)
    expect({ at(h), axes(h)[2] }).toBeNear({ -Y * 10, -Y })
  end)

  it("sends an object at the very centre out along its own up", function()
    expect(at(spawn { rotation = { 90, 0, 0 }, sphereLock = { radius = 10 } })).toBeNear(Z * 10)
  end)

  it("does not let a resting object creep", function()
    local h = spawn { translation = { 503, 2, -7 }, sphereLock = { center = { 500, 0, 0 }, radius = 10 } }
    local before = { at(h), axes(h) }
    sim.advance(30)
    expect({ at(h), axes(h) }).toBeNear(before, 1e-3)
  end)

  it("is carried by a planet that a script moves, however far", function()
    local planet, h = spawn(), spawnAt(0, 1, 0)
    sphere.lock(h, planet, 10)
    object.translate(planet, 500, 500, 0)
    sim.step()
    expect({ at(h), axes(h) }).toBeNear({ v(500, 510, 0), { X, Y, Z } })
  end)

  it("is carried by an orbiting planet with no lag, and carries its own satellite", function()
    local drone, h, planet = spawnAt(101, 10, 0), spawnAt(100, 1, 0), spawnAt(100, 0, 0)
    orbit.start(drone, { center = h, speed = 180 })
    sphere.lock(h, planet, 10)
    orbit.start(planet, { speed = 90 })
    sim.advance(1)
    expect({ at(h), at(drone) }).toBeNear({ v(0, 10, -100), v(-1, 10, -100) }, 1e-3)
  end)

  it("is carried once, and by the spin too, as the planet's child", function()
    local walker = { translation = X, sphereLock = { center = "planet", radius = 10 } }
    local planet = spawn { name = "planet", scale = 20, children = { walker = walker } }
    object.translate(planet, 3, 4, 0)
    object.rotate(planet, 0, 90, 0)
    sim.step()
    expect(at(scene.find("walker"))).toBeNear(v(3, 4, -10))
  end)

  it("keeps to the last position of a destroyed planet", function()
    local planet, h = spawnAt(5, 0, 0), spawnAt(5, 1, 0)
    sphere.lock(h, planet, 10)
    scene.destroy(planet)
    sim.step(2)
    sphere.move(h, 0, QUARTER)
    sim.step()
    expect(at(h)).toBeNear(v(5, 0, -10))
  end)

  it("needs a radius above 0, and a centre other than itself", function()
    local h = locked(Y)
    rejects("above 0", "sphere.lock", h, X, 0)
    rejects("above 0", "sphere.lock", h, X, -1)
    rejects("cycle", "sphere.lock", h, h, 5)
    rejects("radius", "scene.spawn", { sphereLock = {} })
  end)

  it("is needed to move, turn and measure", function()
    local h, other = spawn(), locked(Y)
    rejects("sphere.lock", "sphere.move", h, 1, 1)
    rejects("sphere.lock", "sphere.turnToward", h, other, 1)
    rejects("sphere.lock", "sphere.getDistance", h, other)
  end)
end)

describe("sphere.move", function()
  it("goes forward, right or both along the great circle, carrying the heading", function()
    for _, way in { v(0, 0, 1), v(1, 0, 0), v(0, 0, -1), v(-0.6, 0, 0.8) } do
      local h, axis = locked(Y), vector.cross(Y, v(way.x, 0, -way.z))
      sphere.move(h, way.x * 10, way.z * 10)
      expect({ at(h), facing(h) }).toBeNear({ turned(Y * 10, axis, math.deg(1)), turned(-Z, axis, math.deg(1)) })
    end
  end)

  it("covers the same arc in one step or in many, over the poles", function()
    for _, steps in { 1, 4, 1000 } do
      local h = locked(Z) -- It faces the north pole.
      for _ = 1, steps do
        sphere.move(h, 0, 5 * QUARTER / steps)
      end
      expect({ at(h), facing(h) }).toBeNear({ Y * 10, -Z }, 2e-3)
    end
  end)

  it("by nothing changes nothing", function()
    local h = locked(Y)
    sphere.move(h, 0, 0)
    expect({ at(h), axes(h) }).toBeNear({ Y * 10, { X, Y, Z } })
  end)

  it("goes by the object's own frame, not its scale", function()
    local h = locked(Y)
    object.setUniformScale(h, 5)
    object.rotate(h, 0, 90, 0, "local")
    sphere.move(h, 0, QUARTER)
    expect(at(h)).toBeNear(-X * 10)
  end)

  it("is right just after the planet has moved", function()
    local planet, h = spawn(), spawnAt(0, 1, 0)
    sphere.lock(h, planet, 10)
    object.translate(planet, 30, 0, 0)
    sphere.move(h, 0, QUARTER)
    sim.step()
    expect(at(h)).toBeNear(v(30, 0, -10))
  end)
end)

describe("sphere.turnToward", function()
  it("turns about its own up the shortest way, by at most the limit, and stays put", function()
    for _, case in { { -X, 30, 30 }, { X, 30, -30 }, { X, 500, -90 }, { v(-1, -9, 1), 180, 135 }, { X, 0, 0 } } do
      local h = locked(Y)
      sphere.turnToward(h, spawn { translation = case[1] }, case[2])
      expect({ at(h), facing(h), axes(h)[2] }).toBeNear({ Y * 10, turned(-Z, Y, case[3]), Y })
    end
  end)

  it("turns toward a target right behind it", function()
    local h = locked(Y)
    sphere.turnToward(h, locked(Z), 90)
    expect(math.abs(facing(h).x)).toBeNear(1)
  end)

  it("does not turn toward its own spot, the antipode or the centre", function()
    for _, start in { Y, v(1, 2, 3) } do
      local h = locked(start)
      local before = axes(h)
      for _, other in { h, locked(start), locked(-start), spawn { translation = start * 50 }, spawn() } do
        sphere.turnToward(h, other, 90)
        expect(axes(h)).toBeNear(before)
      end
    end
  end)

  it("aims along the great circle, so moving by getDistance arrives", function()
    local h, prey = locked(v(1, 2, 3)), locked(v(-4, -1, 2))
    sphere.turnToward(h, prey, 180)
    sphere.move(h, 0, sphere.getDistance(h, prey))
    expect(at(h)).toBeNear(at(prey))
  end)
end)

describe("sphere.getDistance", function()
  it("is the arc at the first object's radius, from the same spot to the antipode", function()
    local h = locked(Y)
    for _, degrees in { 0, 0.01, 45, 90, 179.99, 180 } do
      local other = spawn { translation = turned(Y * 70, X, degrees) }
      expect(sphere.getDistance(h, other)).toBeNear(10 * math.rad(degrees))
    end
  end)

  it("to the very centre is a number", function()
    expect(sphere.getDistance(locked(Y), spawn())).toBeNear(QUARTER, QUARTER)
  end)

  it("between two walkers is right just after their planet has moved", function()
    local planet, a, b = spawn(), spawnAt(0, 1, 0), spawnAt(1, 0, 0)
    sphere.lock(a, planet, 10)
    sphere.lock(b, planet, 10)
    object.translate(planet, 30, 0, 0)
    expect(sphere.getDistance(a, b)).toBeNear(QUARTER)
  end)
end)
