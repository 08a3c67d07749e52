local terrain = require("terrain")
local terrainMesh = require("terrainMesh")

local UP = vector.create(0, 1, 0)
local SIDE, CELLS = 4, 20 -- over one mesh's worth, so that there are seams between meshes

local function band(from, step)
  return { from = from, step = step or 0, color = vector.one, sideColor = vector.one }
end

local function generate(changes)
  local rules = {}
  for name, property in terrain.withProperties {} do
    rules[name] = property.default
  end
  rules.cells, rules.featureSize, rules.level = CELLS, 20, 1
  rules.bands = { sea = band(-6), dirt = band(0), grass = band(2) }
  for name, value in changes or {} do
    rules[name] = value
  end
  return terrain.generate(rules)
end

local function listCells(land)
  local cells = {}
  for _, row in land.rows do
    table.move(row, 1, #row, #cells + 1, cells)
  end
  return cells
end

-- How far a point is on the inner side of an edge.
local function getDepth(from, to, point)
  return vector.dot(vector.cross(vector.normalize(to - from), point - from), UP)
end

-- Whether an edge of `a` has all of `b` outside it, which for convex cells means that they do not overlap.
local function separates(a, b)
  for index, from in a.corners do
    local deepest = -math.huge
    for _, corner in b.corners do
      deepest = math.max(deepest, getDepth(from, a.corners[index % 4 + 1], corner))
    end
    if deepest < 1e-5 then
      return true
    end
  end
  return false
end

describe("terrain", function()
  it("moves each corner by at most a third of a side, and keeps every cell convex", function()
    local most = 0
    for seed = 1, 20 do
      for _, cell in listCells(generate { seed = seed, jitter = 5 }) do
        local home = vector.create(cell.column - 1 - CELLS / 2, 0, cell.row - 1 - CELLS / 2) * SIDE
        most = math.max(most, vector.magnitude(cell.corners[1] - home))
        for index, from in cell.corners do
          expect(getDepth(from, cell.corners[index % 4 + 1], cell.corners[(index + 1) % 4 + 1]), "a dent").toBeGreaterThan(
            0
          )
        end
      end
    end
    assert(most <= SIDE / 3 + 1e-5 and most > SIDE / 3 - 0.01, `the farthest moved {most} m`)
  end)

  it("has no two cells that overlap", function()
    for seed = 1, 10 do
      local land = generate { seed = seed }
      for _, cell in listCells(land) do
        -- Those farther off cannot reach it, by the test above.
        for index = 0, 24 do
          local other = terrain.getCell(land, cell.column + index % 5 - 2, cell.row + index // 5 - 2)
          assert(not other or other == cell or separates(cell, other) or separates(other, cell), "an overlap")
        end
      end
    end
  end)

  it("has no cracks from above: each inner edge belongs to two cells, to the bit", function()
    local cells, edges = listCells(generate { seed = 4 }), {}
    for _, cell in cells do
      for index, from in cell.corners do
        edges[from] = edges[from] or {}
        edges[from][cell.corners[index % 4 + 1]] = true
      end
    end
    local unshared = 0
    for from, ends in edges do
      for to in ends do
        unshared += if edges[to][from] then 0 else 1
      end
    end
    expect(unshared).toBe(4 * CELLS)
  end)

  it("is solid at the height of the cell that it finds, right up to every corner", function()
    local land = generate { seed = 2 }
    terrainMesh.spawn(land)
    for _, cell in listCells(land) do
      for _, corner in cell.corners do
        local point = vector.lerp(corner, cell.center, 0.002) * vector.create(1, 0, 1)
        local _, _, _, y, _, _, normalY = scene.raycast(point + UP * 20, -UP, 40)
        expect(terrain.findCell(land, point)).toBe(cell)
        expect({ y, normalY }).toBeNear({ terrain.getHeightAt(land, point), 1 }, 1e-3)
      end
      assert(terrain.findCell(land, cell.corners[1]), "a point on a corner is in some cell")
    end
    expect(terrain.findCell(land, vector.create(45, 0, 0))).toBe(nil)
    expect(terrain.getHeightAt(land, vector.create(0, 0, -500))).toBe(-6)
  end)

  it("has no cracks from the side: a wall fills each step from its foot to its top", function()
    local land, walls = generate { seed = 3 }, 0
    terrainMesh.spawn(land)
    for _, cell in listCells(land) do
      for index, from in cell.corners do
        local to = cell.corners[index % 4 + 1]
        local middle, outward = (from + to) / 2, vector.normalize(vector.cross(to - from, UP))
        local foot = terrain.getHeightAt(land, middle + outward * 0.05)
        for _, part in if foot < cell.center.y - 0.01 then { 0.01, 0.99 } else {} do
          local origin = middle + outward * 0.05 + UP * math.lerp(foot, cell.center.y, part)
          local _, distance = scene.raycast(origin, -outward, 1)
          expect(distance).toBeNear(0.05, 1e-3)
          walls += 1
        end
      end
    end
    expect(walls).toBeGreaterThan(1000)
  end)

  it("merges into a few meshes, whose normals are those of their faces", function()
    local meshes = terrainMesh.build(generate())
    expect(#meshes).toBe(4)
    local parts = mesh.read(meshes[1])
    for _, face in parts.triangles do
      local a, b, c = parts.vertices[face.x], parts.vertices[face.y], parts.vertices[face.z]
      expect(vector.dot(vector.normalize(vector.cross(b - a, c - a)), parts.normals[face.x]), "a false normal").toBeGreaterThan(
        0.999
      )
    end
  end)

  it("is the same for the same seed, and not for another", function()
    local function getBytes(seed)
      return buffer.tostring(mesh.merge(terrainMesh.build(generate { seed = seed })))
    end
    assert(getBytes(7) == getBytes(7), "the same seed")
    assert(getBytes(7) ~= getBytes(8), "another seed")
  end)

  it("is sea, dirt or grass by height, in terraces where a band has a step", function()
    local seen = {}
    for _, cell in listCells(generate { bands = { sea = band(-6), dirt = band(0), grass = band(2, 0.5) } }) do
      local y = cell.center.y
      expect(cell.band).toBe(if y < 0 then "sea" elseif y < 2 then "dirt" else "grass")
      assert(cell.band ~= "grass" or y % 0.5 == 0, `grass at {y}`)
      seen[cell.band] = true
    end
    expect(seen).toEqual { sea = true, dirt = true, grass = true }
  end)

  it("sinks to the seabed all round its coast", function()
    local land = generate { coast = 0.4, level = 10 }
    for _, cell in land.rows[1] do
      expect(cell.center.y).toBeLessThan(-4)
    end
    expect(terrain.getHeightAt(land, vector.zero), "the middle is dry").toBeGreaterThan(2)
  end)

  it("says what its rules lack", function()
    expect(function()
      generate { bands = {} }
    end).toThrow("bands is empty")
    expect(function()
      terrain.generate { seed = 1 }
    end).toThrow("terrain.withProperties")
  end)

  it("is made again when its own rules are saved", function()
    sim.save(
      "behaviours/hills.lua",
      [[
      local terrain = require("terrain")
      local Hills = { properties = terrain.withProperties {} }
      function Hills:onInit() self.height = terrain.getHeightAt(terrain.generate(self), vector.zero) end
      Hills.onReload = Hills.onInit
      return Hills]]
    )
    sim.step()
    local hills = object.addBehaviour(scene.spawn {}, "hills", { cells = 4 })
    local before = hills.height
    sim.save("lib/terrain.lua", (sim.read("lib/terrain.lua"):gsub("rules.level %+", "10 + rules.level +")))
    sim.step()
    expect(hills.height).toBeNear(before + 10)
  end)
end)
