local support = require("./support")
local at, rejects, spawn, spawnAt = support.at, support.rejects, support.spawn, support.spawnAt
local turned, v = support.turned, vector.create
local X, Y, Z = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1)
local SIN, COS = 0.5, math.sqrt(0.75) -- of 30 degrees

local function orbiting(start, keys)
  return spawn { translation = start, orbit = keys }
end

describe("orbit.getNormal", function()
  it("is +Y for a level start with no bank, wherever that is", function()
    for _, r in { X, -X, Z, v(1, 0, 1), v(-1, 0, 1), v(-3e6, 0, -4e6), v(1e-20, 0, 0) } do
      expect(v(orbit.getNormal(r, 0))).toBeNear(Y)
    end
  end)

  it("is Q × R at unit length", function()
    expect(v(orbit.getNormal(5, 0, 0, 30))).toBeNear(v(0, COS, -SIN))
    expect(v(orbit.getNormal(0, 0, 5, 30))).toBeNear(v(SIN, COS, 0))
    expect(v(orbit.getNormal(5, 0, 0, 180))).toBeNear(-Y)
    expect(v(orbit.getNormal(3, 4, 0, 0))).toBeNear(v(-0.8, 0.6, 0))
    local q = v(-COS * 0.8, SIN, COS * 0.6)
    expect(v(orbit.getNormal(3, 7, 4, 30))).toBeNear(vector.normalize(vector.cross(q, v(3, 7, 4))))
  end)

  it("straight above or below the centre takes Q = (sin bank, 0, cos bank)", function()
    expect(v(orbit.getNormal(0, 5, 0, 30))).toBeNear(v(-COS, 0, SIN))
    expect(v(orbit.getNormal(0, -5, 0, 30))).toBeNear(v(COS, 0, -SIN))
    expect(v(orbit.getNormal(0, 1000, 0.5e-3, 0))).toBeNear(-X)
    expect(v(orbit.getNormal(0, 1000, 2e-3, 0))).toBeNear(-Z)
  end)

  it("is +Y for a zero offset", function()
    expect(v(orbit.getNormal(0, 0, 0, 30))).toBe(Y)
  end)
end)

describe("an orbit", function()
  for _, case in
    {
      -- The start, the keys, and N × R: where it is after a quarter turn.
      { "turns about +Y", X * 10, {}, -Z * 10 },
      { "from (1, 0, 1) does too", v(1, 0, 1), {}, v(1, 0, -1) },
      { "is tilted by bank", X * 10, { bank = 30 }, v(0, -SIN, -COS) * 10 },
      { "from above the level keeps its distance", v(3, 4, 0), {}, -Z * 5 },
      { "from straight above the centre moves", Y * 10, {}, -Z * 10 },
      { "turns about an axis of any length", X * 10, { axis = { 0, 0, 7 } }, Y * 10 },
      { "ignores the part of the axis along R", X * 10, { axis = { 9, 0, 1 } }, Y * 10 },
      { "with an axis along R has no bank", X * 10, { axis = { -2, 0, 0 } }, -Z * 10 },
      { "is an ellipse by ratio", X * 10, { ratio = 0.5 }, -Z * 5 },
      { "with ratio 0 swings through the centre", X * 10, { ratio = 0 }, vector.zero },
      { "with no eccentricity is a circle", X * 10, { eccentricity = 0 }, -Z * 10 },
      { "from the very centre stays there", vector.zero, { bank = 30 }, vector.zero },
    }
  do
    local name, r, keys, quarter = table.unpack(case)
    it(name, function()
      local center = v(100, 20, -30)
      keys.center, keys.speed = center, 90
      local h = orbiting(center + r, keys)
      for step = 1, 12 do
        sim.step(20)
        local theta = math.rad(30 * step)
        expect(at(h)).toBeNear(center + r * math.cos(theta) + quarter * math.sin(theta))
      end
    end)
  end

  it("goes 10 degrees a second about the origin by default, and t is 1/60 in its first step", function()
    sim.step(7)
    local h = orbiting(X * 100, {})
    expect(at(h)).toBe(X * 100)
    sim.step()
    expect(at(h)).toBeNear(turned(X * 100, Y, 10 / 60))
  end)

  it("runs backward at a negative speed, and leaves the rotation alone", function()
    local h = spawn { translation = X, rotation = { 10, 20, 30 }, orbit = { speed = -90 } }
    sim.advance(1)
    expect({ at(h), v(object.getRotation(h)) }).toBeNear({ Z, v(10, 20, 30) })
  end)

  it("matches a helper turned by hand about getNormal", function()
    local start = v(3, 2, -5)
    local h, helper =
      orbiting(start, { speed = 40, bank = 25 }), spawn { children = { body = { translation = start } } }
    for _ = 1, 100 do
      object.rotateAxisAngle(helper, v(orbit.getNormal(start, 25)), 40 / 60)
      sim.step()
    end
    expect(at(h)).toBeNear(at(scene.find("body")), 1e-3)
  end)

  it("does not drift in a hundred thousand turns", function()
    local h = orbiting(X * 100, { speed = 216000.3 })
    sim.advance(200)
    expect(at(h)).toBeNear(turned(X * 100, Y, 60), 1e-3)
  end)

  for _, e in { 0.3, 0.9, 0.999 } do
    it(`with eccentricity {e} obeys Kepler's equation, from the nearest point, about a focus`, function()
      local a = 2 / (1 - e)
      for _, anomaly in { 0.05, 1, math.pi, 4, -2, 20 } do
        -- The speed that reaches this eccentric anomaly in one tick.
        local h = orbiting(X * 2, { eccentricity = e, speed = math.deg(anomaly - e * math.sin(anomaly)) * 60 })
        sim.step()
        local expected = v(a * (math.cos(anomaly) - e), 0, -a * math.sqrt(1 - e * e) * math.sin(anomaly))
        expect(at(h)).toBeNear(expected, a * 1e-5)
      end
    end)
  end

  it("is measured in the world, whatever the body's parent", function()
    local body = { translation = X, orbit = { speed = 90 } }
    spawn { translation = X * 4, scale = 6, rotation = { 90, 0, 0 }, children = { body = body } }
    sim.advance(1)
    expect(at(scene.find("body"))).toBeNear(-Z * 10)
  end)

  it("carries the body's children, and may go about its own parent", function()
    local moon = { translation = X, orbit = { center = "planet", speed = 180 } }
    spawn {
      name = "planet",
      translation = X * 10,
      orbit = { speed = 90 },
      children = { moon = moon, flag = { translation = Y } },
    }
    sim.advance(1)
    expect({ at(scene.find("moon")), at(scene.find("flag")) }).toBeNear({ v(-1, 0, -10), v(0, 1, -10) })
  end)

  it("in a scene may name a centre that is made after it", function()
    sim.load("main")
    sim.advance(1)
    expect(at(scene.find("moon"))).toBeNear(v(20, 0, -100))
  end)

  for _, place in { "setTranslation", "translateTo", "teleport" } do
    it(`starts afresh from where {place} puts the body`, function()
      local h = orbiting(X, { speed = 90 })
      sim.advance(0.3)
      object[place](h, 0, 0, 5)
      sim.advance(1)
      expect(at(h)).toBeNear(X * 5)
    end)
  end

  it("is not started afresh by turning or scaling the body", function()
    local h = orbiting(X * 10, { speed = 90, ratio = 0.5 })
    sim.advance(1)
    object.rotate(h, 0, 10, 0)
    object.lookAt(h, 0, 0, 0)
    object.setUniformScale(h, 2)
    sim.advance(1)
    expect(at(h)).toBeNear(-X * 10)
  end)

  it("starts and stops from Lua, and a new one replaces the old", function()
    local h = spawnAt(10, 0, 0)
    orbit.stop(h)
    orbit.start(h, { speed = 90 })
    sim.advance(1)
    spawn { name = "planet", translation = -Z * 8 }
    orbit.start(h, { center = "planet", speed = 90 })
    sim.advance(1)
    orbit.stop(h)
    sim.advance(1)
    expect(at(h)).toBeNear(v(-2, 0, -8))
  end)

  it("refuses keys that conflict or are out of range, and the old orbit goes on", function()
    local h = orbiting(X, { speed = 90 })
    rejects({ "ratio", "eccentricity" }, "orbit.start", h, { ratio = 1, eccentricity = 0.5 })
    rejects({ "bank", "axis" }, "orbit.start", h, { bank = 1, axis = Y })
    rejects("under 1", "orbit.start", h, { eccentricity = 1 })
    rejects("at least 0", "orbit.start", h, { eccentricity = -0.1 })
    rejects("speed", "orbit.start", h, { speed = support.NAN })
    rejects("`center`", "orbit.start", h, { centre = X })
    rejects("was destroyed", "orbit.start", h, { center = support.removed() })
    sim.step(59)
    expect(at(h)).toBeNear(-Z)
  end)
end)

describe("a centre", function()
  for _, order in { "123", "132", "213", "231", "312", "321" } do
    it(`that itself orbits causes no lag, with the bodies made in the order {order}`, function()
      local bodies, starts, speeds = {}, { 100, 110, 111 }, { 30, 90, -200 }
      for digit in string.gmatch(order, ".") do
        bodies[tonumber(digit)] = spawnAt(starts[tonumber(digit)], 0, 0)
      end
      for digit in string.gmatch(order, ".") do
        local index = tonumber(digit)
        orbit.start(bodies[index], { center = bodies[index - 1], speed = speeds[index] })
      end
      for tick = 1, 5 do
        sim.step()
        local expected = vector.zero
        for index, radius in { 100, 10, 1 } do
          expected += turned(X * radius, Y, speeds[index] * tick / 60)
          expect(at(bodies[index])).toBeNear(expected)
        end
      end
    end)
  end

  it("that hangs under an orbiting parent causes no lag", function()
    local moon = spawnAt(11, 1, 0)
    spawn { translation = X * 10, orbit = { speed = 90 }, children = { mast = { translation = Y } } }
    orbit.start(moon, { center = "mast", speed = 180 })
    sim.advance(1)
    expect(at(moon)).toBeNear(v(-1, 1, -10))
  end)

  it("that a script moves is followed in the same tick", function()
    local planet = spawn()
    local moon = orbiting(X, { center = planet, speed = 90 })
    sim.step(59)
    support.inTick(function()
      object.translate(planet, 0, 50, 0)
    end)
    expect(at(moon)).toBeNear(v(0, 50, -1))
  end)

  it("that is destroyed leaves its last position to serve", function()
    local planet = spawn()
    local moon = orbiting(X, { center = planet, speed = 90 })
    sim.advance(1)
    object.translate(planet, 0, 50, 0)
    scene.destroy(planet)
    sim.step()
    spawnAt(7, 7, 7)
    sim.step(59)
    expect(at(moon)).toBeNear(v(-1, 50, 0))
  end)

  it("may not make a cycle with other centres or with parents", function()
    local sun = spawn { children = { flare = {} } }
    local planet = orbiting(X, { center = sun })
    local moon = orbiting(X * 2, { center = planet })
    for _, center in { sun, planet, moon, "flare" } do
      rejects("cycle", "orbit.start", sun, { center = center })
    end
    rejects("cycle", "object.setParent", sun, moon)
    rejects("cycle", "sphere.lock", sun, moon, 5)
    rejects(
      "cycle",
      "scene.spawn",
      { children = { a = { orbit = { center = "b" } }, b = { orbit = { center = "a" } } } }
    )
    orbit.stop(planet)
    expect((support.try("orbit.start", sun, { center = moon }))).toBe(nil)
  end)
end)
