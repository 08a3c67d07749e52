local t = require("./support")

local v, O, X, Y, Z = vector.create, vector.zero, t.X, t.Y, t.Z
local SETTERS = {
  sensor = dynamics.setSensor,
  collider = dynamics.setCollider,
  body = dynamics.setBody,
  attractor = dynamics.setAttractor,
}

local function mesh(vertices, triangle)
  return { mesh = { vertices = vertices, triangles = { triangle } } }
end

describe("a spawn and a setter both refuse", function()
  for _, case in
    {
      { "a zero radius", "sensor", { sphere = 0 }, "above 0" },
      { "a negative radius", "collider", { sphere = -1 }, "above 0" },
      { "a NaN radius", "collider", { sphere = 0 / 0 }, "sphere" },
      { "a huge radius", "sensor", { sphere = 1e30 }, "sphere" },
      { "a flat box", "collider", { box = { 1, 0, 1 } }, "above 0" },
      { "a negative box", "sensor", { box = v(1, 1, -1) }, "above 0" },
      { "a capsule with no radius", "sensor", { capsule = { 0, 1 } }, "above 0" },
      { "a squat capsule", "collider", { capsule = { 1, 1.9 } }, "twice" },
      { "a capsule of one number", "collider", { capsule = { 1 } }, "[radius, whole height]" },
      { "no shape", "sensor", { swept = true }, "needs a shape" },
      { "two shapes", "collider", { sphere = 1, box = vector.one }, "one shape" },
      { "a misspelt key", "collider", { sphere = 1, fiction = 1 }, "friction" },
      { "a hull of no points", "collider", { hull = {} }, "hull" },
      { "a hull of one point", "collider", { hull = { X, X, X, X } }, "hull" },
      { "a hull on a line", "sensor", { hull = { O, X, X * 2, X * 3 } }, "hull" },
      { "a hull on a plane", "collider", { hull = { X, Y, Z, X + Y - Z } }, "hull" },
      { "an unknown mesh", "collider", { mesh = "cub" }, "cube" },
      { "a mesh as a sensor", "sensor", { mesh = "cube" }, "mesh" },
      { "a mesh with no triangles", "collider", mesh({ X, Y, Z }), "triangle" },
      { "a mesh with no area", "collider", mesh({ O, X, X * 2 }, { 1, 2, 3 }), "triangle" },
      { "a vertex numbered 0", "collider", mesh({ X, Y, Z }, { 0, 1, 2 }), "count from 1" },
      { "a vertex past the last", "collider", mesh({ X, Y, Z }, { 1, 2, 4 }), "vertex 4" },
      { "a negative friction", "collider", { sphere = 1, friction = -1 }, "friction" },
      { "a bounce over 1", "collider", { sphere = 1, bounce = 1.1 }, "from 0 to 1" },
      { "a layer that is no name", "sensor", { sphere = 1, layer = 3 }, "layer" },
      { "a zero mass", "body", { mass = 0 }, "above 0" },
      { "a negative mass", "body", { mass = -1 }, "above 0" },
      { "too large a mass", "body", { mass = 9e11 }, "1e9" },
      { "an endless mass", "body", { mass = math.huge }, "mass" },
      { "a negative drag", "body", { drag = -1 }, "drag" },
      { "a NaN velocity", "body", { velocity = X * (0 / 0) }, "velocity" },
      { "an attractor with no strength", "attractor", {}, "strength" },
      { "a zero range", "attractor", { strength = 1, range = 0 }, "above 0" },
    }
  do
    local name, key, value, part = table.unpack(case)
    it(name, function()
      local h = t.ball(O, { mass = 2 })
      t.rejects(part, scene.spawn, { name = "bad", [key] = value })
      t.rejects(part, SETTERS[key], h, value)
      expect({ scene.findInSphere(O, 1), dynamics.getMass(h), scene.find("bad") }).toEqual({ { h }, 2 })
    end)
  end

  it("a mesh with a body, whichever comes first", function()
    t.rejects("hull", scene.spawn, { collider = { mesh = "cube" }, body = {} })
    t.rejects("hull", dynamics.setCollider, t.ball(O), { mesh = "cube" })
    t.rejects("hull", dynamics.setBody, scene.spawn { collider = { mesh = "cube" } }, {})
  end)
end)

describe("a call refuses", function()
  for _, name in
    { "setLinearVelocity", "setAngularVelocity", "addForce", "addTorque", "addLinearImpulse", "addAngularImpulse" }
  do
    it(`{name} of what is no body, or by what is no number`, function()
      t.rejects("body", dynamics[name], t.box(O, vector.one), X)
      for _, bad in { 0 / 0, math.huge, 1e30 } do
        t.rejects(`dynamics.{name}`, dynamics[name], t.ball(O), bad, 0, 0)
      end
    end)
  end

  it("to walk what has no convex collider, or with bad options", function()
    t.rejects("collider", dynamics.moveAndSlide, t.sensor("eye", O), X)
    t.rejects("collider", dynamics.moveAndSlide, scene.spawn { collider = { mesh = "cube" } }, X)
    for part, options in { up = { up = O }, maxSlope = { maxSlope = -1 }, stepHeight = { stepheight = 1 } } do
      t.rejects(part, dynamics.moveAndSlide, t.box(O, vector.one), X, options)
    end
  end)

  it("a query with a negative size, a bad shape or a misspelt filter", function()
    t.rejects("length", scene.raycast, O, X, -1)
    t.rejects("radius", scene.findInSphere, O, -1)
    t.rejects("above 0", scene.shapecast, { sphere = 0 }, O, X, 1)
    t.rejects("layers", scene.raycast, O, X, 1, { layer = { "a" } })
  end)
end)

describe("a sane result comes of", function()
  it("a cast with no direction", function()
    t.floor()
    expect(scene.raycast(Y, O, 10)).toBe(nil)
    expect(scene.shapecast({ sphere = 0.5 }, Y, O, 10)).toBe(nil)
  end)

  it("a filter that ignores a removed object", function()
    local floor, gone = t.floor(), scene.spawn {}
    scene.destroy(gone)
    sim.step()
    expect((scene.raycast(Y, -Y, 10, { ignore = gone }))).toBe(floor)
  end)

  it("a mesh with some triangles of no area", function()
    local grid = t.grid(2)
    table.insert(grid.triangles, { 1, 1, 2 })
    table.insert(grid.triangles, { 1, 2, 3 })
    scene.spawn { collider = { mesh = grid } }
    local h = t.ball(Y)
    sim.advance(1)
    expect(t.at(h)).toBeNear(Y * 0.5, 0.02)
  end)

  for name, shape in { box = { box = vector.one }, hull = { hull = "cube" }, mesh = { mesh = "cube" } } do
    it(`a {name} scaled flat, to nothing, huge and back`, function()
      local h = scene.spawn { collider = shape }
      t.ball(Y * 9)
      for _, case in { { v(4, 0, 4), 0 }, { O }, { v(1e11, 2, 1e11), 1 }, { vector.one * 4, 2 } } do
        object.setScale(h, case[1])
        sim.step()
        local _, _, _, y = scene.raycast(v(1, 5, 0.5), -Y, 10)
        expect(y or -9).toBeNear(case[2] or -9, 1e-2)
      end
    end)
  end

  it("a hull off its origin that is scaled flat", function()
    local h = scene.spawn { scale = { 1, 0, 1 }, collider = { hull = { X * 5, X * 6, X * 5 + Y, X * 5 + Z } } }
    expect(scene.findInSphere(X * 5, 0.1)).toEqual({ h })
    expect(scene.findInSphere(X * -5, 0.1)).toEqual({})
  end)

  it("bodies in the very same place, inside a wall", function()
    t.weightless()
    t.box(O, vector.one * 2)
    local bodies = { t.ball(O), t.ball(O), t.crate(O), t.crate(O) }
    sim.advance(2)
    for _, h in bodies do
      t.between(vector.magnitude(t.at(h)), 1.4, 15)
    end
  end)

  it("the hugest push on the tiniest mass", function()
    local h = t.crate(O, { mass = 1e-6 })
    t.each(5, function()
      dynamics.addForce(h, X * 9e11)
      dynamics.addTorque(h, Y * 9e11)
    end)
    t.between(t.at(h).x, 1e3, 1e12)
    assert(t.isFinite(t.velocity(h) + t.spin(h)), "not finite")
  end)

  it("a huge friction and a huge mass", function()
    t.floor({ friction = 9e11 })
    local h = t.crate(Y * 0.5, { mass = 1e9, velocity = X, turns = false }, { friction = 9e11 })
    sim.advance(1)
    expect(t.at(h)).toBeNear(Y * 0.5, 0.05)
  end)

  it("a huge drag", function()
    local h = t.ball(O, { velocity = X * 10, drag = 9e11 })
    sim.advance(1)
    expect(t.at(h)).toBeNear(O, 0.3)
  end)
end)
