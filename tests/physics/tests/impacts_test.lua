local t = require("./support")

local v, O, X, Y = vector.create, vector.zero, t.X, t.Y

local function expectOne(impacts, other, speed, normal, point)
  expect(#impacts).toBe(1)
  expect(impacts[1].other).toBe(other)
  expect(impacts[1].speed).toBeNear(speed, 0.2)
  expect(impacts[1].normal).toBeNear(normal, 0.01)
  expect(impacts[1].point).toBeNear(point, 0.1)
end

describe("onImpact", function()
  for _, order in { "older", "younger" } do
    it(`tells both sides of a fall on to the {order} object, at the root of 2gh`, function()
      local floor = order == "older" and t.floor()
      local ball = t.ball(v(3, 5.5, 4))
      floor = floor or t.floor()
      local balls, floors = t.impacts(ball), t.impacts(floor)
      expect(t.notes(200)).toBe(if order == "older" then "floor!ball ball!floor" else "ball!floor floor!ball")
      expectOne(balls, floor, math.sqrt(10 * t.G), Y, v(3, 0, 4))
      expectOne(floors, ball, math.sqrt(10 * t.G), -Y, v(3, 0, 4))
    end)
  end

  it("gives the sum of the speeds head on", function()
    t.weightless()
    local a, b = t.ball(X * -2.5, { velocity = X * 2 }), t.ball(X * 3.5, { velocity = X * -3 })
    local as, bs = t.impacts(a), t.impacts(b)
    sim.advance(2)
    expectOne(as, b, 5, -X, O)
    expectOne(bs, a, 5, X, O)
  end)

  it("gives only the speed along the normal in a graze", function()
    t.weightless()
    local floor = t.floor({ friction = 0 })
    local impacts = t.impacts(t.ball(v(0, 1.51, 0), { velocity = v(5, -2, 0) }))
    sim.advance(1)
    expectOne(impacts, floor, 2, Y, X * 2.5)
  end)

  it("gives a slope's normal", function()
    t.weightless()
    local slope, normal = t.slope(30)
    local impacts = t.impacts(t.ball(normal * 0.5 + Y, { velocity = Y * -4 }))
    sim.advance(1)
    expectOne(impacts, slope, 4 * normal.y, normal, O)
  end)

  it("counts the speed of a collider that a script moves", function()
    t.weightless()
    local bat, impacts = t.box(X * -2, vector.one), t.impacts(t.ball(O))
    t.each(40, function()
      object.translate(bat, X * 3 * t.DT)
    end)
    expectOne(impacts, bat, 3, X, X * -0.5)
  end)

  it("is one for a crate that lands flat on many triangles", function()
    local floor, impacts = scene.spawn { collider = { mesh = t.grid(4) } }, t.impacts(t.crate(Y * 1.5))
    sim.advance(2)
    expect(#impacts).toBe(1)
    expect(impacts[1].other).toBe(floor)
    expect(impacts[1].normal).toBeNear(Y, 0.01)
  end)

  it("comes with each bounce, slower by the bounce", function()
    t.floor({ bounce = 0.5 })
    local impacts = t.impacts(t.ball(Y * 5.5))
    sim.advance(2.7)
    expect(#impacts).toBe(3)
    for index, impact in impacts do
      expect(impact.speed).toBeNear(math.sqrt(10 * t.G) / 2 ^ (index - 1), 0.3)
    end
  end)

  it("does not come from resting, sliding, rolling or waking", function()
    t.impacts(t.floor())
    local sleeper = t.crate(v(0, 0.5, 0))
    t.crate(v(0, 0.5, 3), { velocity = X * 8 })
    t.ball(v(0, 0.5, 6), { velocity = X * 8 })
    expect(t.notes(200)).toBe("")
    dynamics.addLinearImpulse(sleeper, X * 3)
    expect(t.notes(60)).toBe("")
  end)

  it("does not come from a near miss", function()
    t.weightless()
    t.impacts(t.box(O, vector.one))
    t.ball(v(-5, 1.03, 0), { velocity = X * 50 })
    expect(t.notes(20)).toBe("")
  end)

  it("comes from the wall of a mesh whose floor it slides on", function()
    local room = scene.spawn { translation = Y * 5, scale = 10, collider = { mesh = "cube", friction = 0 } }
    local impacts = t.impacts(t.ball(v(0, 0.5, 1), { velocity = X * 7 }))
    sim.advance(1)
    expectOne(impacts, room, 7, -X, v(5, 0.5, 1))
  end)

  it("goes by the older object and then the other", function()
    t.impacts(t.floor())
    for index, name in { "a", "b", "c" } do
      scene.spawn { name = name, translation = v(-2 * index, 1, 0), collider = { sphere = 0.5 }, body = {} }
    end
    expect(t.notes(60)).toBe("floor!a floor!b floor!c")
  end)
end)
