local t = require("./support")

local v, O, X, Y, Z = vector.create, vector.zero, t.X, t.Y, t.Z

local function expectHit(h, distance, point, normal, ...)
  local hit = { ... }
  expect(hit[1]).toBe(h)
  expect(hit[2]).toBeNear(distance, 2e-3)
  expect(v(hit[6], hit[7], hit[8])).toBeNear(normal, 1e-2)
  if point then
    expect(v(hit[3], hit[4], hit[5])).toBeNear(point, 1e-2)
  end
end

describe("a ray", function()
  -- Each is at x = 10, and the ray runs along X at y = 0.6.
  for name, case in
    {
      sphere = { { collider = { sphere = 1 } }, 9.2, v(-0.8, 0.6, 0) },
      box = { { collider = { box = { 4, 2, 2 } } }, 8, -X },
      ["turned box"] = {
        { collider = { box = vector.one * 2 }, rotation = Z * 45 },
        10.6 - 2 ^ 0.5,
        v(-1, 1, 0) / 2 ^ 0.5,
      },
      capsule = { { collider = { capsule = { 0.5, 3 } } }, 9.5, -X },
      hull = { { collider = { hull = { -X + Z, -X - Z, Y + Z, Y - Z, X } } }, 9.6, v(-1, 1, 0) / 2 ^ 0.5 },
      ["scaled mesh"] = { { collider = { mesh = "cube" }, scale = { 6, 2, 2 } }, 7, -X },
      ["mirrored mesh"] = { { collider = { mesh = "cube" }, scale = { -6, 2, 2 } }, 7, -X },
    }
  do
    it(`gives the distance, point and normal of a {name}`, function()
      local h = scene.spawn(t.with({ translation = X * 10 }, case[1]))
      expectHit(h, case[2], v(case[2], 0.6, 0), case[3], scene.raycast(0, 0.6, 0, 1, 0, 0, 20))
    end)
  end

  it("is as long as its length, whatever its direction's", function()
    local h = t.box(X * 10.5, vector.one)
    for _, size in { 1e-20, 0.1, 1e10 } do
      expect(scene.raycast(O, X * size, 9.99)).toBe(nil)
      expectHit(h, 10, X * 10, -X, scene.raycast(O, X * size, 10.01))
    end
    expect(scene.raycast(O, -X, 100)).toBe(nil)
  end)

  it("finds the nearest, and of equals the oldest", function()
    t.box(X * 9, vector.one)
    local h = t.box(X * 5, vector.one)
    t.box(X * 5, vector.one)
    expect((scene.raycast(O, X, 100))).toBe(h)
  end)

  for name, shape in
    { sphere = { sphere = 1 }, box = { box = vector.one }, capsule = { capsule = { 1, 3 } }, hull = { hull = "cube" } }
  do
    it(`passes out of a {name} that it starts in`, function()
      scene.spawn { collider = shape }
      expectHit(t.box(X * 5, vector.one), 4.5, X * 4.5, -X, scene.raycast(O, X, 100))
    end)
  end

  it("that starts on a surface hits it going in, and not going out", function()
    expectHit(t.floor(), 0, O, Y, scene.raycast(O, -Y, 1))
    expect(scene.raycast(O, Y, 1)).toBe(nil)
  end)

  it("hits a mesh from either side, on its seams too", function()
    local h = scene.spawn { collider = { mesh = t.grid(4) } }
    for _, place in { O, X * 0.5, v(0.5, 0, 0.5), v(0.2, 0, 0.1) } do
      expectHit(h, 2, place, Y, scene.raycast(place + Y * 2, -Y, 5))
      expectHit(h, 2, place, -Y, scene.raycast(place - Y * 2, Y, 5))
    end
  end)

  it("tells a small sphere from a near miss a long way off", function()
    local h = scene.spawn { translation = X * 2000, collider = { sphere = 0.25 } }
    expectHit(h, 1999.8, nil, v(-0.8, 0.6, 0), scene.raycast(Y * 0.15, X, 5000))
    expect(scene.raycast(v(0, 0.2, 0.2), X, 5000)).toBe(nil)
  end)
end)

describe("a shape cast", function()
  for name, case in
    {
      sphere = { { sphere = 0.5 }, 0.5, O },
      box = { { box = { 1, 2, 1 } }, 1 },
      ["turned box"] = { { box = vector.one, rotation = Z * 45 }, 0.5 ^ 0.5 },
      capsule = { { capsule = { 0.3, 1.8 } }, 0.9, O },
      ["lying capsule"] = { { capsule = { 0.3, 1.8 }, rotation = X * 90 }, 0.3 },
      hull = { { hull = { -Y * 2, X, Z, -X - Z } }, 2, O },
    }
  do
    it(`tells how far the centre of a {name} goes`, function()
      expectHit(t.floor(), 5 - case[2], case[3], Y, scene.shapecast(case[1], Y * 5, Y * -7, 10))
      expect(scene.shapecast(case[1], Y * 5, -Y, 4.99 - case[2])).toBe(nil)
    end)
  end

  it("hits what a ray would miss, with the point on its surface", function()
    local h = scene.spawn { translation = v(10, 1.2, 0), rotation = Y * 70, collider = { sphere = 1 } }
    expectHit(h, 8.4, v(9.2, 0.6, 0), v(-0.8, -0.6, 0), scene.shapecast({ sphere = 1 }, O, X, 20))
  end)

  it("hits a turned mesh", function()
    local h = scene.spawn { translation = X * 5, rotation = Z * 90, collider = { mesh = t.grid(4) } }
    expectHit(h, 4.5, v(5, 0.3, 0.1), -X, scene.shapecast({ sphere = 0.5 }, v(0, 0.3, 0.1), X, 20))
  end)

  it("hits what it starts in at 0, even going out", function()
    local floor = t.floor()
    for _, direction in { Y, -Y, X } do
      local h, distance = scene.shapecast({ sphere = 0.5 }, Y * 0.2, direction, 5)
      expect({ h, distance }).toEqual({ floor, 0 })
    end
  end)
end)

describe("findInSphere", function()
  it("lists each object once, oldest first, by its shapes and not their bounds", function()
    scene.spawn { name = "both", translation = X * 2.4, sensor = { sphere = 0.5 }, collider = { sphere = 0.5 } }
    scene.spawn { name = "bare" }
    t.box(O, vector.one * 50)
    t.sensor("corner", v(1.8, 1.8, 0))
    t.sensor("inside", O)
    scene.spawn { name = "room", scale = 10, collider = { mesh = "cube" } }
    expect(t.names(scene.findInSphere(O, 2))).toBe("both box inside")
    expect(t.names(scene.findInSphere(O, 0))).toBe("box inside")
    expect(t.names(scene.findInSphere(O, 5.1))).toBe("both box corner inside room")
  end)
end)

-- Each gives the first thing on the way from the origin to x = 10.
for name, first in
  {
    raycast = function(filter)
      return (scene.raycast(O, X, 10, filter))
    end,
    shapecast = function(filter)
      return (scene.shapecast({ sphere = 0.1 }, O, X, 10, filter))
    end,
    findInSphere = function(filter)
      return scene.findInSphere(X * 5, 5, filter)[1]
    end,
  }
do
  describe(name, function()
    it("keeps to its filter", function()
      local eye = t.sensor("eye", X, { layer = "eyes" })
      local a =
        t.box(X * 3, vector.one, nil, { children = { part = { translation = X, collider = { sphere = 0.4 } } } })
      local b = t.box(X * 6, vector.one, { layer = "walls", ignores = { "default" } })
      local c = t.box(X * 8, vector.one, nil, { tags = { "foe" } })
      expect(first()).toBe(if name == "findInSphere" then eye else a)
      expect(first({ sensors = true })).toBe(eye)
      expect(first({ sensors = false })).toBe(a)
      expect(first({ sensors = false, ignore = a })).toBe(b)
      expect(first({ ignore = { eye, a, b } })).toBe(c)
      expect(first({ layers = { "other", "walls" } })).toBe(b)
      expect(first({ layers = { "default" }, sensors = true })).toBe(a)
      expect(first({ layers = {} })).toBe(nil)
      expect(first({ tag = "foe" })).toBe(c)
      expect(first({ tag = "foe", layers = { "walls" } })).toBe(nil)
    end)

    it("sees each change at once", function()
      local parent, h = scene.spawn {}, t.box(X * 5, v(1, 1, 30))
      expect(first()).toBe(h)
      object.setTranslation(h, v(5, 10, 0))
      expect(first()).toBe(nil)
      object.setRotation(h, X * 90)
      expect(first()).toBe(h)
      object.setScale(h, 1, 1, 0.1)
      expect(first()).toBe(nil)
      object.setParent(h, parent, true)
      object.translate(parent, Y * -10)
      expect(first()).toBe(h)
      dynamics.setCollider(h, nil)
      expect(first()).toBe(nil)
      dynamics.setCollider(h, { sphere = 1 })
      expect(first()).toBe(h)
      scene.destroy(parent)
      expect(first()).toBe(nil)
    end)

    it("sees a body where the tick left it, and a swept sensor only where it is", function()
      t.weightless()
      local shot = t.sensor("shot", v(2, 20, 0), { swept = true })
      local h = t.ball(v(5, 20, 0), { velocity = Y * -1200 })
      sim.step()
      object.translate(shot, Y * -40)
      expect(first({ sensors = true })).toBe(h)
    end)
  end)
end

it("queries and overlaps agree with brute force among spheres that move, grow, appear and go", function()
  local random, spheres, hits, overlaps = math.newRandom(7), {}, 0, 0
  local function point(reach)
    return v(random:randomRange(-1, 1), random:randomRange(-1, 1), random:randomRange(-1, 1)) * reach
  end
  local function add()
    local it = { place = point(15), radius = random:randomRange(0.3, 1.5), isSolid = random:random() < 0.6 }
    local key = if it.isSolid then "collider" else "sensor"
    it.h = scene.spawn { translation = it.place, scale = it.radius, [key] = { sphere = 1 } }
    table.insert(spheres, it)
  end
  local function within(place, radius, test)
    local found = {}
    for _, it in spheres do
      if vector.magnitude(it.place - place) <= radius + it.radius and (not test or test(it)) then
        table.insert(found, it.h)
      end
    end
    return found
  end
  -- A ray passes out of what it starts in, and a ball hits that at 0.
  local function expectCast(origin, direction, radius, h, distance)
    local best, least = nil, 30
    for _, it in spheres do
      local offset = it.place - origin
      local along = vector.dot(offset, direction)
      local square = (it.radius + radius) ^ 2 - vector.magnitude(offset - direction * along) ^ 2
      local entry = if radius > 0 and square > along ^ 2 then 0 else along - math.sqrt(square)
      if it.isSolid and entry >= 0 and entry < least then
        best, least = it.h, entry
      end
    end
    expect(h).toBe(best)
    expect(distance or 30).toBeNear(least, 0.01)
    hits += if h then 1 else 0
  end

  for _ = 1, 300 do
    add()
  end
  for round = 1, 40 do
    for _ = 1, if round % 4 == 0 then 200 else 10 do
      local index, choice = random:random(#spheres), random:random(8)
      local it = spheres[index]
      if choice == 1 then
        scene.destroy(table.remove(spheres, index).h)
        add()
      elseif choice == 2 then
        it.radius = random:randomRange(0.3, 1.5)
        object.setUniformScale(it.h, it.radius)
      else
        it.place = if choice == 3 then point(15) else it.place + point(1)
        object.setTranslation(it.h, it.place)
      end
    end
    for _ = 1, 4 do
      local origin, direction = point(15), vector.normalize(point(1))
      expect(scene.findInSphere(origin, 4)).toEqual(within(origin, 4))
      expectCast(origin, direction, 0, scene.raycast(origin, direction, 30))
      expectCast(origin, direction, 0.5, scene.shapecast({ sphere = 0.5 }, origin, direction, 30))
    end
    sim.step()
    for index = round % 10 + 1, #spheres, 10 do
      local it = spheres[index]
      local others = within(it.place, it.radius, function(other)
        return other ~= it and not (other.isSolid and it.isSolid)
      end)
      expect(dynamics.getOverlaps(it.h)).toEqual(others)
      overlaps += #others
    end
  end
  assert(hits > 100 and overlaps > 100, "too sparse to show anything")
end)
