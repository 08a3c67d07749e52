local t = require("./support")

local v, O, X, Y, Z = vector.create, vector.zero, t.X, t.Y, t.Z
local TETRAHEDRON = { O, X * 2, Y * 2, Z * 2 }

-- Expects a speck to overlap `h` 1 cm inside a point of its surface, and not 1 cm outside.
local function expectSurface(h, point, outward)
  local inner = t.sensor("inner", point - outward * 0.01, { sphere = 0.001 })
  t.sensor("outer", point + outward * 0.01, { sphere = 0.001 })
  sim.step()
  expect(t.names(dynamics.getOverlaps(h))).toBe("inner")
  expect(dynamics.getOverlaps(inner)).toEqual({ h })
end

for _, key in { "sensor", "collider" } do
  describe(`a {key} reaches`, function()
    for _, case in
      {
        { "a sphere's radius", { sphere = 2 }, v(1.2, 1.6, 0) },
        { "half a box's width", { box = { 2, 4, 6 } }, X },
        { "a box's corner", { box = { 2, 4, 6 } }, v(1, 2, 3) },
        { "half a capsule's whole height", { capsule = { 0.5, 3 } }, Y * 1.5 },
        { "a capsule's radius", { capsule = { 0.5, 3 } }, Z * 0.5 },
        { "the radius of a capsule that is all caps", { capsule = { 1, 2 } }, v(0.6, 0.8, 0) },
        { "the slanted face of a hull", { hull = TETRAHEDRON }, vector.one * 2 / 3 },
        { "the tip of a built-in hull", { hull = "cone" }, Y * 0.5 },
        { "a sphere's radius times its largest scale", { sphere = 1 }, X * 3, { scale = { 1, 3, 2 } } },
        { "a box's size times each scale", { box = vector.one }, v(1, 2, 3), { scale = { 2, 4, 6 } } },
        { "a mirrored box's size", { box = vector.one }, v(1, 2, 3), { scale = { -2, 4, -6 } } },
        { "a stretched capsule's height", { capsule = { 0.5, 2 } }, Y * 3, { scale = { 1, 3, 1 } } },
        { "a widened capsule's radius", { capsule = { 0.5, 4 } }, X, { scale = { 2, 1, 2 } } },
        { "a scaled hull's face", { hull = TETRAHEDRON }, vector.one * 2, { scale = 3 } },
        { "a mirrored hull's face", { hull = TETRAHEDRON }, v(-2, 2, 2) / 3, { scale = { -1, 1, 1 } } },
        { "a turned box's corner", { box = vector.one * 2 }, X * 2 ^ 0.5, { rotation = { 0, 45, 0 } } },
        { "the end of a capsule on its side", { capsule = { 0.5, 4 } }, X * 2, { rotation = { 0, 0, 90 } } },
      }
    do
      it(case[1], function()
        expectSurface(scene.spawn(t.with({ [key] = case[2] }, case[4])), case[3], vector.normalize(case[3]))
      end)
    end

    it("where its parent puts, turns and scales it", function()
      local child = { translation = X, [key] = { box = { 2, 1, 1 } } }
      local parent = scene.spawn { translation = Y * 10, rotation = Y * 90, scale = 2, children = { child = child } }
      expectSurface(object.getChildAt(parent, 0), v(0, 10, -4), -Z)
    end)
  end)
end

describe("an overlap", function()
  it("begins once and ends once, on both sides", function()
    local a, b = t.sensor("a", O), t.sensor("b", X * 1.1)
    expect(t.notes()).toBe("")
    object.setTranslation(b, X * 0.9)
    expect(t.notes()).toBe("a+b b+a")
    object.setTranslation(b, X * 0.1)
    expect(t.notes(5)).toBe("")
    object.setTranslation(a, X * 5)
    expect(t.notes()).toBe("a-b b-a")
    expect(t.notes(5)).toBe("")
  end)

  it("is told to a collider too, but two colliders have none", function()
    t.probed("wall", O, { collider = { box = vector.one } })
    t.probed("rock", O, { collider = { sphere = 1 } })
    expect(t.notes()).toBe("")
    t.sensor("eye", O)
    expect(t.notes()).toBe("wall+eye eye+wall rock+eye eye+rock")
  end)

  it("is one for each pair of objects, and lasts while any of their shapes meet", function()
    local both = { sensor = { sphere = 2 }, collider = { sphere = 0.5 } }
    local a = t.probed("a", O, both)
    t.probed("b", X, both)
    expect(t.notes()).toBe("a+b b+a")
    object.setTranslation(a, X * -2.5)
    expect(t.notes()).toBe("")
  end)

  it("is with a mesh's surface, not its inside", function()
    scene.spawn { name = "room", scale = 10, collider = { mesh = "cube" } }
    local eye = t.sensor("eye", O)
    expect(t.notes()).toBe("")
    object.setTranslation(eye, X * 4.7)
    expect(t.notes()).toBe("eye+room")
  end)

  it("follows an ancestor that is moved, scaled, turned or changed", function()
    local root =
      scene.spawn { children = { arm = { children = { hand = { translation = X, sensor = { sphere = 0.1 } } } } } }
    t.sensor("eye", X * 3)
    sim.step()
    object.setTranslation(root, X * 2)
    expect(t.notes()).toBe("eye+hand")
    object.setUniformScale(root, 3)
    expect(t.notes()).toBe("eye-hand")
    object.setParent(object.getChildAt(root, 0), scene.spawn { translation = X * 2 }, false)
    expect(t.notes()).toBe("eye+hand")
    object.rotate(scene.find("arm"), 0, 90, 0)
    expect(t.notes()).toBe("eye-hand")
  end)

  it("follows a sensor that is replaced or taken away", function()
    local a = t.sensor("a", O)
    t.sensor("b", X * 2)
    sim.step()
    dynamics.setSensor(a, { sphere = 2 })
    expect(t.notes()).toBe("a+b b+a")
    dynamics.setSensor(a, { box = vector.one * 4 })
    expect(t.notes()).toBe("")
    dynamics.setSensor(a, nil)
    expect(t.notes()).toBe("a-b b-a")
  end)

  it("ends when the collider is taken away", function()
    local box = t.box(O, vector.one)
    t.sensor("eye", O)
    expect(t.notes()).toBe("eye+box")
    dynamics.setCollider(box, nil)
    expect(t.notes()).toBe("eye-box")
  end)

  it("does not slow a body that falls through", function()
    t.sensor("eye", Y * -2)
    local ball = t.ball(O)
    expect(t.notes(60)).toBe("eye+ball eye-ball")
    expect(t.velocity(ball)).toBeNear(Y * -t.G, 1e-3)
  end)

  it("lasts while a body sleeps", function()
    t.floor()
    t.crate(Y * 0.5)
    t.sensor("eye", Y * 1.2)
    expect(t.notes(300)).toBe("eye+crate")
  end)

  it("is listed by getOverlaps, oldest first, from its beginning and while the other lives", function()
    local eye, old, young = t.sensor("eye", O, { sphere = 3 }), t.sensor("old", X * 9), t.sensor("young", X * -2)
    expect(dynamics.getOverlaps(eye)).toEqual({})
    sim.step()
    object.setTranslation(old, X * 2)
    sim.step()
    expect(dynamics.getOverlaps(eye)).toEqual({ old, young })
    scene.destroy(old)
    expect(dynamics.getOverlaps(eye)).toEqual({ young })
  end)
end)

describe("layers", function()
  for _, case in
    {
      { "meet when they differ", { layer = "a" }, { layer = "b" }, true },
      { "meet when a third is ignored", { layer = "a", ignores = { "c" } }, { layer = "b" }, true },
      {
        "meet when each ignores its own",
        { layer = "a", ignores = { "a" } },
        { layer = "b", ignores = { "b" } },
        true,
      },
      { "miss when the older ignores the younger", { ignores = { "c", "b" } }, { layer = "b" }, false },
      { "miss when the younger ignores the default", {}, { layer = "b", ignores = { "default" } }, false },
    }
  do
    local name, older, younger, meets = table.unpack(case)

    it(`of sensors {name}`, function()
      t.sensor("a", O, older)
      t.sensor("b", O, younger)
      expect(t.notes()).toBe(if meets then "a+b b+a" else "")
    end)

    it(`of a floor and a body {name}`, function()
      t.floor(older)
      local ball = t.ball(Y, { velocity = Y * -100 }, younger)
      local impacts = t.impacts(ball)
      sim.step(10)
      expect(t.at(ball).y > 0).toBe(meets)
      expect(#impacts).toBe(if meets then 1 else 0)
    end)

    it(`of a wall and a walker {name}`, function()
      t.box(X * 2, vector.one, older)
      local h = t.box(O, vector.one, younger)
      dynamics.moveAndSlide(h, X * 240)
      expect(t.at(h).x).toBeNear(if meets then 0.99 else 4, 3e-3)
    end)
  end

  it("that change end an overlap, and drop a resting body", function()
    local floor, crate, eye = t.floor(), t.crate(Y * 0.5), t.sensor("eye", Y * 1.2)
    expect(t.notes(200)).toBe("eye+crate")
    dynamics.setSensor(eye, { sphere = 0.5, ignores = { "default" } })
    expect(t.notes()).toBe("eye-crate")
    dynamics.setCollider(floor, { box = { 200, 1, 200 }, ignores = { "default" } })
    sim.step(60)
    expect(t.at(crate).y).toBeNear(0.5 - t.G / 2, 0.2)
  end)
end)
