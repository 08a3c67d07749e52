-- Covers a sphere round this object with bevelled plates, all in one mesh: twelve pentagons, and the rest hexagons.

local Plating = {
  properties = {
    radius = { type = "number", default = 22, min = 1, unit = "m", doc = "To the top of the low plates" },
    divisions = { type = "number", default = 10, min = 1, max = 40, doc = "It makes 10 times its square, plus 2" },
    gap = { type = "number", default = 0.06, min = 0, max = 0.5, doc = "The share of a plate's width that is seam" },
    rise = { type = "number", default = 0.22, min = 0, unit = "m", doc = "How much higher the high plates stand" },
    lowColor = { type = "color", default = "#1c2c5c", doc = "Of the low plates" },
    highColor = { type = "color", default = "#3c5490", doc = "Of the high plates" },
    material = { type = "material", default = "plate", doc = "The colours multiply it" },
    seed = { type = "number", default = 1, doc = "Another seed raises other plates" },
  },
}

type Self = Behaviour<typeof(Plating), {
  radius: number,
  divisions: number,
  gap: number,
  rise: number,
  lowColor: vector,
  highColor: vector,
  material: string,
  seed: number,
  plates: Object?,
}>
type Cell = { middle: vector, corners: { vector } }
type Parts = { vertices: { vector }, colors: { vector }, triangles: { vector }, flat: boolean }

local DEPTH = 0.12 -- m, from the top of a low plate to its foot
local BEVEL = 0.1 -- the share of a plate's width

-- Cuts each face of an icosahedron into triangles. Each of their points has a cell, whose corners are their middles.
local function findCells(divisions: number): { Cell }
  local cells: { Cell }, cellAt: { [vector]: Cell } = {}, {}
  local function addTriangle(points: { vector })
    local corner = vector.normalize(points[1] + points[2] + points[3])
    for _, point in points do
      if not cellAt[point] then
        cellAt[point] = { middle = vector.normalize(point), corners = {} }
        table.insert(cells, cellAt[point])
      end
      table.insert(cellAt[point].corners, corner)
    end
  end

  local solid = mesh.read("icosahedron")
  for _, face in solid.triangles do
    local function at(i: number, j: number): vector
      -- Whole numbers, so that two faces agree exactly on the points of their edge.
      local a, b, c = solid.vertices[face.x], solid.vertices[face.y], solid.vertices[face.z]
      return vector.floor(a * 999) * i + vector.floor(b * 999) * j + vector.floor(c * 999) * (divisions - i - j)
    end
    for i = 0, divisions - 1 do
      for j = 0, divisions - 1 - i do
        addTriangle { at(i, j), at(i + 1, j), at(i, j + 1) }
        if i + j < divisions - 1 then
          addTriangle { at(i + 1, j), at(i + 1, j + 1), at(i, j + 1) }
        end
      end
    end
  end
  return cells
end

function Plating.onInit(self: Self)
  local parts: Parts = { vertices = {}, colors = {}, triangles = {}, flat = true }
  local random = math.newRandom(self.seed)
  for _, cell in findCells(math.floor(self.divisions)) do
    local isHigh = math.simplexNoise(cell.middle * 2.2, self.seed) + random:randomRange(-0.2, 0.2) > 0.2
    local color = (if isHigh then self.highColor else self.lowColor) * random:randomRange(0.85, 1.15)
    self:addPlate(parts, cell, self.radius + (if isHigh then self.rise else 0), color)
  end
  local plates = scene.spawn { name = "plates", shape = { mesh = mesh.create(parts), material = self.material } }
  object.setParent(plates, self.object)
  self.plates = plates
end

function Plating.onReload(self: Self)
  scene.destroy(self.plates :: Object)
  self:onInit()
end

function Plating.addPlate(self: Self, parts: Parts, cell: Cell, top: number, color: vector)
  local middle, corners = cell.middle, cell.corners
  local spoke = corners[1] - middle
  table.sort(corners, function(a: vector, b: vector): boolean
    return vector.angle(spoke, a - middle, middle) < vector.angle(spoke, b - middle, middle)
  end)

  local first = #parts.vertices + 1
  for index, corner in corners do
    table.insert(parts.vertices, (corner + (middle - corner) * (self.gap + BEVEL)) * top)
    table.insert(parts.vertices, (corner + (middle - corner) * self.gap) * (self.radius - DEPTH))
    table.insert(parts.colors, color)
    table.insert(parts.colors, color)
    local this, following = first + 2 * (index - 1), first + 2 * (index % #corners)
    table.insert(parts.triangles, vector.create(this, this + 1, following + 1))
    table.insert(parts.triangles, vector.create(this, following + 1, following))
    if this ~= first and following ~= first then
      table.insert(parts.triangles, vector.create(first, this, following))
    end
  end
end

return Plating
