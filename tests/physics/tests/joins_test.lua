-- Bodies cross the joins of a flat floor as if there were none, and no speed takes them through a wall.
local t = require("./support")

local v, X, Y, Z = vector.create, t.X, t.Y, t.Z

local SHAPES = {
  crate = { box = { 0.8, 0.8, 0.8 } },
  plank = { box = { 2, 0.2, 0.6 } },
  ball = { sphere = 0.4 },
  pill = { capsule = { 0.2, 0.8 } },
  wedge = { hull = { v(-1, -0.4, -1), v(1, -0.4, -1), v(1, -0.4, 1), v(-1, -0.4, 1), v(0, 0.4, 0) } },
}

describe("as far over tiles as over one slab slides a", function()
  -- The floor's middle is at `origin`, and it is turned about Y.
  local function slide(shape, origin, tile, degrees, velocity)
    local floor = scene.spawn { translation = origin, rotation = Y * degrees }
    for x = -24, 24, tile do
      for z = -24, 24, tile do
        object.setParent(t.box(v(x, -0.5, z) + (X + Z) * (if tile > 48 then 24 else 0), v(tile, 1, tile)), floor)
      end
    end
    local collider = t.with(shape, { friction = 0.1 })
    local h = scene.spawn { translation = origin + Y * 0.41, collider = collider, body = { turns = not shape.capsule } }
    sim.advance(1)
    dynamics.setLinearVelocity(h, velocity)
    sim.advance(15 / vector.magnitude(velocity))
    return vector.magnitude(t.at(h) - origin)
  end

  for name, shape in SHAPES do
    it(name, function()
      for index, case in { { 2, 0, X * 6 }, { 1.5, 30, v(4, 0, 4) }, { 3, 0, v(-5, 0, 2) }, { 1, 10, X * 25 } } do
        local whole = slide(shape, X * 200 * index, 100, case[2], case[3])
        expect(slide(shape, Z * 200 * index, case[1], case[2], case[3])).toBeNear(whole, 0.3)
      end
    end)
  end
end)

it("a real step still stops a crate", function()
  t.floor()
  t.box(v(5, 0.05, 0), v(4, 0.1, 4))
  local h = t.crate(Y * 0.5, { velocity = X * 6, turns = false }, { friction = 0 })
  sim.advance(2)
  expect(t.at(h).x).toBeLessThan(2.6)
end)

describe("no speed, turn or spin takes through a wall a", function()
  local WALLS = {
    { collider = { box = { 1000, 1000, 1 } } },
    { collider = { box = { 1000, 1000, 0.05 } } },
    { collider = { mesh = "plane" }, scale = 1000, rotation = X * 90 },
  }
  for name, shape in t.with(SHAPES, { dart = { capsule = { 0.05, 0.4 } }, chip = { box = { 0.1, 0.1, 0.1 } } }) do
    it(name, function()
      t.weightless()
      local random = math.newRandom(1)
      local function any(size)
        return v(random:randomRange(-size, size), random:randomRange(-size, size), random:randomRange(-size, size))
      end
      for _, description in WALLS do
        local wall, thrown = scene.spawn(description), {}
        for index = 1, 40 do
          local body = { velocity = any(5) - Z * random:randomRange(20, 600), spin = any(720 * (index % 2)) }
          local place = v(index * 20 - 400, 0, 12) + any(4)
          thrown[index] = scene.spawn { translation = place, rotation = any(180), collider = shape, body = body }
        end
        sim.step(60)
        for index, h in thrown do
          expect(t.at(h).z, `number {index} is at {t.at(h)}`).toBeGreaterThan(0)
          scene.destroy(h)
        end
        scene.destroy(wall)
      end
    end)
  end
end)
