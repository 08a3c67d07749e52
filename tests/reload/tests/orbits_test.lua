local t = require("./support")

local MAIN = "scenes/main.toml"
local v = vector.create

-- R cos θ + ratio (N × R) sin θ, for R along +X and N along +Y.
local function onOrbit(radius, degrees, ratio)
  return v(math.cos(math.rad(degrees)), 0, -(ratio or 1) * math.sin(math.rad(degrees))) * radius
end

local function expectMoonAt(place)
  expect(t.position(scene.find("moon"))).toBeNear(place, 1e-3)
end

describe("an orbit", function()
  -- A degree a tick, and 30 of them gone.
  beforeEach(function()
    t.play([[
      objects.sun.translation = [0, 0, 0]
      objects.far.translation = [-10, 0, 0]
      [objects.moon]
      translation = [10, 0, 0]
      scale = 1
      orbit = { center = "sun", speed = 60 }]])
    sim.step(30)
  end)

  it("goes on through a save of another key", function()
    t.edit(MAIN, "scale = 1", "scale = 2")
    expectMoonAt(onOrbit(10, 31))
  end)

  it("keeps R and θ when its speed changes", function()
    t.edit(MAIN, "60", "120")
    expectMoonAt(onOrbit(10, 32))
    t.edit(MAIN, "120", "-60")
    sim.step(9)
    expectMoonAt(onOrbit(10, 22))
  end)

  it("keeps R and θ when its ratio changes, and after that", function()
    t.edit(MAIN, "60", "60, ratio = 0.5")
    expectMoonAt(onOrbit(10, 31, 0.5))
    t.edit(MAIN, "60", "120")
    expectMoonAt(onOrbit(10, 33, 0.5))
  end)

  it("keeps R and θ when its bank changes", function()
    -- Q is +Y, so N is -Z and N × R is along -Y.
    t.edit(MAIN, "60", "60, bank = 90")
    expectMoonAt(v(math.cos(math.rad(31)), -math.sin(math.rad(31)), 0) * 10)
  end)

  it("keeps R and θ when its axis changes", function()
    t.edit(MAIN, "60", "60, axis = [0, -1, 0]")
    expectMoonAt(onOrbit(10, -31))
  end)

  it("keeps R and θ when it becomes a Kepler orbit", function()
    -- At a mean anomaly of 180 it is at its farthest: 10 (1 + e) / (1 - e).
    t.edit(MAIN, "60", "60, eccentricity = 0.5")
    sim.step(149)
    expectMoonAt(v(-30, 0, 0))
  end)

  it("is carried along when its centre is moved", function()
    t.edit(MAIN, "[0, 0, 0]", "[0, 5, 0]")
    expectMoonAt(v(0, 5, 0) + onOrbit(10, 31))
  end)

  it("starts afresh from a changed translation", function()
    t.edit(MAIN, "[10, 0, 0]", "[20, 0, 0]")
    expectMoonAt(onOrbit(20, 1))
  end)

  it("turns about a changed centre from where it is", function()
    local far = v(-10, 0, 0)
    local r = onOrbit(10, 30) - far
    t.edit(MAIN, '"sun"', '"far"')
    sim.step(179)
    expectMoonAt(far - r)
  end)

  it("stops where it is when it is taken out, and starts from there when it is put back", function()
    t.edit(MAIN, "orbit =", "# orbit =")
    sim.step(5)
    expectMoonAt(onOrbit(10, 30))
    t.edit(MAIN, "# ", "")
    expectMoonAt(onOrbit(10, 31))
  end)

  it("stays stopped if a script stopped it and its key is unchanged", function()
    orbit.stop(scene.find("moon"))
    t.edit(MAIN, "scale = 1", "scale = 2")
    expectMoonAt(onOrbit(10, 30))
  end)

  it("keeps R and θ when the same orbit moves into a prefab", function()
    t.save("prefabs/moon.toml", 'orbit = { center = "sun", speed = 60, ratio = 1 }')
    t.edit(MAIN, 'orbit = { center = "sun", speed = 60 }', 'prefab = "moon"')
    t.edit("prefabs/moon.toml", "ratio = 1", "ratio = 2")
    expectMoonAt(onOrbit(10, 33, 2))
  end)

  it("follows its centre when that is moved under another object", function()
    t.edit(MAIN, "objects.sun", "objects.far.children.sun")
    local before = t.position(scene.find("moon"))
    object.translate(scene.find("sun"), 0, 50, 0)
    sim.step()
    expect(t.position(scene.find("moon")).y - before.y).toBeNear(50, 1e-3)
  end)

  it("keeps R and θ when its speed changes after its centre was destroyed", function()
    scene.destroy(scene.find("sun"))
    sim.step()
    t.edit(MAIN, "60", "120")
    expectMoonAt(onOrbit(10, 33))
  end)

  it("may swap places with its centre in one save", function()
    t.save(MAIN, 'objects.sun.orbit = { center = "moon", speed = 60 }\nobjects.moon.translation = [10, 0, 0]')
    sim.step(179)
    expect(t.position(scene.find("sun"))).toBeNear(onOrbit(20, 30), 1e-3)
  end)
end)

describe("a sphere lock", function()
  it("takes a changed radius after its centre was destroyed", function()
    t.play("objects.sun = {}\nobjects.moon.sphereLock = { center = 'sun', radius = 5 }")
    scene.destroy(scene.find("sun"))
    sim.step()
    t.edit(MAIN, "5", "8")
    expectMoonAt(v(0, 8, 0))
  end)

  it("takes a changed radius where the object stands, and lets go when it is taken out", function()
    t.play("[objects.moon]\ntranslation = [0, 1, 0]\nsphereLock = { center = [0, 0, 0], radius = 5 }")
    object.setTranslation(scene.find("moon"), 5, 0, 0)
    t.edit(MAIN, "5", "8")
    expectMoonAt(v(8, 0, 0))
    object.setTranslation(scene.find("moon"), 3, 0, 0)
    t.edit(MAIN, "sphereLock", "# sphereLock")
    expectMoonAt(v(3, 0, 0))
  end)
end)
