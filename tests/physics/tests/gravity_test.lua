local t = require("./support")

local v, O, X, Y = vector.create, vector.zero, t.X, t.Y
local DOWN = Y * -t.G

local function expectGravity(place, gravity)
  expect(v(dynamics.getGravityAt(place))).toBeNear(gravity, 1e-5)
end

local function attractor(place, strength, range)
  return scene.spawn { translation = place, attractor = { strength = strength, range = range } }
end

describe("the scene's gravity", function()
  it("is 9.8 down, or the scene's own, or a script's until the next scene", function()
    expectGravity(X, DOWN)
    sim.load("moon")
    expectGravity(X, Y * -1.6)
    scene.setGravity(1, 2, 3)
    expectGravity(X, v(1, 2, 3))
    sim.load("main")
    expectGravity(X, DOWN)
  end)
end)

describe("an attractor", function()
  it("pulls as hard at any distance, and not at its centre", function()
    attractor(X, 5)
    expectGravity(v(4, 4, 0), v(-3, -4, 0))
    expectGravity(X * -1e9, X * 5)
    expectGravity(X, O)
  end)

  it("replaces the scene's gravity within its range, which is not scaled", function()
    object.setUniformScale(attractor(O, 5, 10), 3)
    expectGravity(X * 9.99, X * -5)
    expectGravity(X * 10.01, DOWN)
  end)

  it("wins by being the nearest of those in range, not the strongest", function()
    attractor(O, 100)
    attractor(X * 10, 1)
    attractor(X * 7, 50, 0.5)
    expectGravity(X * 4.9, X * -100)
    expectGravity(X * 6, X)
  end)

  it("with a collider is as near as the collider's surface", function()
    dynamics.setCollider(attractor(O, 10), { sphere = 30 })
    dynamics.setCollider(attractor(Y * 55, 1), { sphere = 3 })
    expectGravity(Y * 31, Y * -10)
    expectGravity(Y * 40.9, Y * -10)
    expectGravity(Y * 41.1, Y)
  end)

  it("among hundreds is the one that a look at each would find", function()
    local random, all = math.newRandom(1), {}
    local function anywhere()
      return v(random:randomRange(-99, 99), random:randomRange(-99, 99), random:randomRange(-99, 99))
    end
    for index = 1, 300 do
      local each = { place = anywhere(), radius = index % 4, range = if index % 3 == 0 then 20 else nil }
      dynamics.setCollider(
        attractor(each.place, index, each.range),
        if each.radius > 0 then { sphere = each.radius } else nil
      )
      all[index] = each
    end
    for _ = 1, 200 do
      local point, nearest, best = anywhere(), math.huge, nil
      for index, each in all do
        local distance = vector.magnitude(point - each.place)
        if distance <= (each.range or math.huge) and distance - each.radius < nearest then
          nearest, best = distance - each.radius, index
        end
      end
      expect(vector.magnitude(v(dynamics.getGravityAt(point)))).toBeNear(best, 1e-2)
    end
  end)

  it("counts at once when moved by its parent, replaced, taken away or destroyed", function()
    local parent, h = scene.spawn {}, attractor(X, 2)
    object.setParent(h, parent, true)
    object.translate(parent, X * -2)
    expectGravity(O, X * -2)
    dynamics.setAttractor(h, nil)
    expectGravity(O, DOWN)
    dynamics.setAttractor(h, { strength = -3 })
    expectGravity(O, X * 3)
    scene.destroy(parent)
    expectGravity(O, DOWN)
  end)

  it("does not pull itself", function()
    local h = attractor(O, 100)
    dynamics.setBody(h, {})
    attractor(X * 50, 2)
    expect(v(dynamics.getGravityOn(h))).toBeNear(X * 2, 1e-5)
    sim.advance(1)
    expect(t.velocity(h)).toBeNear(X * 2, 1e-3)
  end)

  it("holds a body in a circle at the root of g r", function()
    attractor(O, 10)
    local h = t.ball(X * 10, { velocity = Y * 10 })
    for _ = 1, 3 do
      sim.advance(2 * math.pi)
      expect(t.at(h)).toBeNear(X * 10, 0.3)
    end
  end)

  it("lands bodies on every side of a planet", function()
    dynamics.setCollider(attractor(O, 10), { sphere = 10 })
    for _, side in { X, -Y, v(0, 0.6, -0.8) } do
      local h = t.ball(side * 12)
      sim.advance(1)
      expect(t.at(h)).toBeNear(side * 10.5, 0.02)
    end
  end)
end)

describe("a gravity scale", function()
  it("is 1 until it is set, and is the object's alone", function()
    local h = scene.spawn { children = { child = {} } }
    expect(dynamics.getGravityScale(h)).toBe(1)
    dynamics.setGravityScale(h, 0.5)
    expect(dynamics.getGravityScale(h)).toBe(0.5)
    expect(v(dynamics.getGravityOn(h))).toBeNear(DOWN / 2, 1e-5)
    expect(v(dynamics.getGravityOn(scene.find("child")))).toBeNear(DOWN, 1e-5)
    expectGravity(O, DOWN)
  end)

  for _, scale in { 2, 0, -1, 1e-3 } do
    it(`of {scale} multiplies a body's fall`, function()
      local h = scene.spawn { body = { mass = 3 }, gravityScale = scale }
      sim.advance(4)
      expect(t.velocity(h)).toBeNear(DOWN * scale * 4, 2e-3)
    end)
  end
end)
