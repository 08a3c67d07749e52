local files, support = require("./files"), require("./support")
local blot, refuses, seen, shoot = support.blot, support.refuses, support.seen, support.shoot
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local v = vector.create

local X, Y, Z = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1)

beforeEach(support.stage)

local function show(built, keys)
  return scene.spawn(support.with({ shape = { mesh = built, material = "flat" } }, keys))
end

local function bounds(built)
  local low, high = vector.one * math.huge, vector.one * -math.huge
  for _, point in mesh.read(built).vertices do
    low, high = vector.min(low, point), vector.max(high, point)
  end
  return { low, high }
end

-- Of a closed mesh, by the divergence theorem: it is negative if the triangles face inward.
local function volume(built)
  local parts, sum = mesh.read(built), 0
  for _, corners in parts.triangles do
    local a, b, c = parts.vertices[corners.x], parts.vertices[corners.y], parts.vertices[corners.z]
    sum += vector.dot(a, vector.cross(b, c)) / 6
  end
  return sum
end

local function expectNormalsFaceOutward(built)
  local parts = mesh.read(built)
  for _, corners in parts.triangles do
    local a, b, c = parts.vertices[corners.x], parts.vertices[corners.y], parts.vertices[corners.z]
    local facing = vector.cross(b - a, c - a)
    expect(vector.dot(facing, parts.normals[corners.x]), `a normal at {a} is against its triangle`).toBeAtLeast(-1e-7)
  end
  for _, normal in parts.normals do
    expect(math.abs(vector.magnitude(normal) - 1), `{normal} is not of unit length`).toBeLessThan(1e-4)
  end
end

describe("built-in meshes", function()
  it("that are solid have their size and their volume, and face outward", function()
    for name, wanted in
      {
        cube = { vector.one, 1 },
        sphere = { vector.one, math.pi / 6 },
        cylinder = { vector.one, math.pi / 4 },
        cone = { vector.one, math.pi / 12 },
        capsule = { v(0.5, 1, 0.5), math.pi / 32 + math.pi / 48 },
        torus = { v(1, 0.1, 1), 2 * math.pi ^ 2 * 0.45 * 0.05 ^ 2 },
      }
    do
      expect({ name, bounds(name) }).toBeNear({ name, { wanted[1] / -2, wanted[1] / 2 } }, 0.01)
      expect({ name, volume(name) / wanted[2] }).toBeNear({ name, 1 }, 0.06)
      expectNormalsFaceOutward(name)
    end
  end)

  it("that are flat face as the manual says", function()
    for name, normal in { quad = Z, plane = Y, grid = Y } do
      expect(mesh.read(name).normals[1]).toBe(normal)
      expect(bounds(name)).toEqual { (vector.one - normal) / -2, (vector.one - normal) / 2 }
    end
    expect({ #mesh.read("grid").triangles, #mesh.read("icosahedron").triangles }).toEqual { 2 * 128 ^ 2, 20 }
  end)

  it("are suggested for a misspelt name", function()
    refuses("`sphere`", show, "shpere")
  end)
end)

describe("mesh.create", function()
  local SQUARE = {
    vertices = { v(-8, -8, 0), v(8, -8, 0), v(8, 8, 0), { -8, 8, 0 } },
    triangles = { { 1, 2, 3 }, { 1, 3, 4 } },
  }

  it("shows a triangle from the side where it runs anticlockwise, with its colours blended", function()
    local h = show(mesh.create(support.with(SQUARE, { colors = { X, Z, Z, X } })))
    expect(seen(-4, 0)).toBeNear(RED * 0.75 + BLUE * 0.25, 3)
    object.setMesh(h, mesh.create(support.with(SQUARE, { triangles = { { 1, 2, 3 }, { 1, 4, 3 } } })))
    expect({ seen(4, -4), seen(-4, 4) }).toEqual { WHITE, BLACK }
    object.setMesh(h, nil)
    expect(blot()).toBe(nil)
  end)

  it("has UVs from the top left of a texture", function()
    support.save { ["assets/quarters.png"] = files.quarters(support.QUARTERS) }
    support.save { ["materials/it.toml"] = 'unlit = true\ncolor = "#ffffff"\nlayers.a.texture = "quarters"' }
    local h = show(mesh.create(support.with(SQUARE, { uvs = { { 0, 1 }, { 1, 1 }, { 1, 0 }, { 0, 0 } } })))
    object.setMaterial(h, "it")
    expect(support.quarters()).toEqual(support.QUARTERS)
  end)

  it("is smooth across a fold, or faceted, or has the normals that it is given", function()
    local fold = { vertices = { vector.zero, X, Y, Z }, triangles = { { 1, 2, 3 }, { 1, 4, 2 } } }
    expect(mesh.read(mesh.create(fold)).normals[1]).toBeNear(vector.normalize(Y + Z))
    expect(mesh.read(mesh.create(support.with(fold, { flat = true }))).normals).toEqual { Z, Z, Z, Y, Y, Y }
    expect(mesh.read(mesh.create(support.with(fold, { normals = X * 3 }))).normals).toEqual { X, X, X, X }
  end)

  it("takes what `read` gives", function()
    expect(mesh.read(mesh.create(mesh.read("icosahedron")))).toBeNear(mesh.read("icosahedron"))
  end)

  it("refuses a vertex that is not there, and a list of the wrong length", function()
    refuses("count from 1", mesh.create, support.with(SQUARE, { triangles = { { 0, 1, 2 } } }))
    refuses("a list of 4", mesh.create, support.with(SQUARE, { colors = { X, Y } }))
  end)
end)

describe("mesh.tube", function()
  it("runs through its points at each one's radius and colour", function()
    local tube = mesh.tube { points = { X * -6, vector.zero, X * 6 }, radius = { 1, 2, 1 }, color = { X, Y, Z } }
    expect(bounds(tube)).toBeNear { v(-6, -2, -2), v(6, 2, 2) }
    expectNormalsFaceOutward(tube)
    show(tube)
    local picture = shoot()
    expect({ seen(-6.3, 0, picture), seen(0, 0, picture), seen(6.3, 0, picture) }).toBeNear({ RED, GREEN, BLUE }, 25)
  end)

  it("is seen from within only if it is `inside`, and is open at its ends", function()
    local parts = { points = { Z * 20, Z * -20 }, radius = 5 }
    local h = show(mesh.tube(parts))
    expect(blot()).toBe(nil)
    object.setMesh(h, mesh.tube(support.with(parts, { inside = true })))
    expect({ seen(0, 0), seen(5, 0), seen(0, -5) }).toEqual { BLACK, WHITE, WHITE }
  end)

  it("does not twist or pinch round an upright loop", function()
    local points = {}
    for step = 0, 24 do
      points[step + 1] = v(0, -math.cos(step * math.pi / 12), -math.sin(step * math.pi / 12)) * 10
    end
    local vertices = mesh.read(mesh.tube { points = points, sides = 4 }).vertices
    for ring = 1, 23 do
      -- Its top starts toward the loop's middle, and stays so.
      expect(vertices[ring * 5 + 1]).toBeNear(points[ring + 1] * 0.9, 1e-3)
    end
  end)

  it("joins another exactly, where both are given a direction and an up", function()
    local turn, up = v(1, 0, -1), v(1, 2, 1)
    local first = mesh.tube { points = { Z * 5, vector.zero }, directions = { -Z, turn }, ups = { Y, up }, sides = 4 }
    local second = mesh.tube { points = { vector.zero, X * 5 }, directions = { turn, X }, ups = { up, Y }, sides = 4 }
    local ends, starts = mesh.read(first).vertices, mesh.read(second).vertices
    expect({ table.unpack(ends, 6, 10) }).toEqual { table.unpack(starts, 1, 5) }
  end)

  it("refuses one point, two sides, and too many vertices", function()
    refuses("at least 2", mesh.tube, { points = { X } })
    refuses("from 3 to 1,000", mesh.tube, { points = { X, Y }, sides = 2 })
    refuses("1,048,576 vertices", mesh.tube, { points = table.create(1100, X), sides = 1000 })
  end)
end)

describe("mesh.block", function()
  local CORNERS = { v(-4, 7, 0), v(4, 0, 0), v(2, 0, -3), v(-4, 0, -3) }

  it("stands on its corners and faces outward, whichever way they run", function()
    for _, corners in { CORNERS, { CORNERS[4], CORNERS[3], CORNERS[2], CORNERS[1] } } do
      local block = mesh.block { corners = corners, top = 2 }
      expect(bounds(block)).toEqual { v(-4, 0, -3), v(4, 2, 0) }
      expect(volume(block)).toBeNear(21 * 2)
      expectNormalsFaceOutward(block)
    end
  end)

  it("has a colour for its top and one for its sides, and no underside", function()
    local h = show(mesh.block { corners = CORNERS, bottom = -9, top = -5, color = Y, sideColor = "#ff0000" })
    expect({ seen(0, -4.5), seen(0, -7) }).toEqual { GREEN, RED }
    object.translate(h, 0, 14, 0)
    expect({ seen(0, 7), seen(0, 4.5) }).toEqual { RED, BLACK }
  end)

  it("serves as a collider", function()
    scene.spawn { collider = { mesh = mesh.block { corners = CORNERS, top = 2 } } }
    local _, distance = scene.raycast(v(0, 10, -1), -Y, 20)
    expect(distance).toBeNear(8)
    expect(scene.raycast(v(3.9, 10, -2.9), -Y, 20)).toBe(nil)
  end)
end)

describe("mesh.merge", function()
  it("places and colours its parts, which take one draw call", function()
    local bar = mesh.merge { { mesh = "quad", scale = v(6, 1, 1) } }
    local empty = shoot().drawCalls
    show(mesh.merge {
      "quad",
      { mesh = bar, translation = X * -4, color = X },
      { mesh = bar, translation = X * 4, rotation = Z * 90, color = "#0000ff" },
    })
    local picture = shoot()
    expect({ seen(0, 0, picture), seen(-6, 0, picture), seen(4, 2, picture) }).toEqual { WHITE, RED, BLUE }
    expect(picture.drawCalls).toBe(empty + 1)
  end)

  it("keeps a mirrored or squashed part facing outward", function()
    local merged = mesh.merge { { mesh = "icosahedron", scale = v(-2, 0.25, 4), rotation = v(10, 20, 30) } }
    expect(volume(merged)).toBeNear(2 * volume("icosahedron"))
    expectNormalsFaceOutward(merged)
  end)

  it("of nothing draws nothing", function()
    show(mesh.merge {})
    expect(blot()).toBe(nil)
  end)

  it("refuses too many vertices, and a buffer that is no mesh", function()
    refuses("1,048,576 vertices", mesh.merge, table.create(64, "grid"))
    refuses("not a mesh", mesh.merge, { buffer.fromstring("words") })
  end)
end)

describe("draw calls", function()
  it("are as many for 100,000 asteroids as for 100", function()
    support.sky { sun = { direction = Y } }
    local spawned = 0
    local function callsWith(count)
      for index = spawned + 1, count do
        -- Most are out of sight, which keeps a software driver quick.
        local depth = if index <= 1000 then -index / 100 else 500
        scene.spawn { prefab = "asteroid", translation = v(index % 10, index % 7, depth), tint = Y * (index % 2) }
        sim.step(if index % 10000 == 0 then 1 else 0)
      end
      spawned = count
      return shoot().drawCalls
    end
    expect(callsWith(100)).toBe(callsWith(100000))
  end)

  it("are shared by meshes that were built alike", function()
    show(mesh.tube { points = { X, Y } })
    local one = shoot().drawCalls
    show(mesh.tube { points = { X, Y } })
    expect(shoot().drawCalls).toBe(one)
    show(mesh.tube { points = { X, Z } })
    expect(shoot().drawCalls).toBe(one + 1)
  end)

  it("are spared for what is out of sight, but not for what reaches into it", function()
    local empty = shoot().drawCalls
    local h = show(mesh.merge { { mesh = "quad", translation = X * -30, scale = 4 } })
    for _, point in { X * 200, Y * -200, Z * 200 } do
      object.setTranslation(h, point)
      expect(shoot().drawCalls).toBe(empty)
    end
    object.setTranslation(h, X * 30)
    expect(seen(0, 0)).toBe(WHITE)
  end)
end)
