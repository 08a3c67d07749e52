-- Merges the cells of `terrain` into a few meshes, and puts them in the world with colliders.

local terrain = require("terrain")

local terrainMesh = {}

local CHUNK = 16 -- cells along the edge of one mesh: few enough that those out of sight are not drawn
local FOOTING = 0.1 -- m by which a wall goes on below the lowest ground beside it
local MOTTLE = 0.1 -- the most by which a cell is darker than its band
local NEIGHBOURS = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }

local function makeBlock(land: terrain.Land, cell: terrain.Cell): buffer
  local lowest = cell.center.y
  for _, offset in NEIGHBOURS do
    local beside = terrain.getCell(land, cell.column + offset[1], cell.row + offset[2])
    lowest = math.min(lowest, if beside then beside.center.y else land.rules.seabed)
  end
  local band = land.rules.bands[cell.band]
  local shade = 1 - MOTTLE * (0.5 + 0.5 * math.simplexNoise(cell.column * 3.7, 0.5, cell.row * 3.7, land.rules.seed))
  return mesh.block {
    corners = cell.corners,
    top = cell.center.y,
    bottom = lowest - FOOTING,
    color = band.color * shade,
    sideColor = band.sideColor * shade,
  }
end

function terrainMesh.build(land: terrain.Land): { buffer }
  local meshes, cells = {}, land.rules.cells
  for firstRow = 1, cells, CHUNK do
    for firstColumn = 1, cells, CHUNK do
      local blocks = {}
      for row = firstRow, math.min(firstRow + CHUNK - 1, cells) do
        for column = firstColumn, math.min(firstColumn + CHUNK - 1, cells) do
          table.insert(blocks, makeBlock(land, land.rows[row][column]))
        end
      end
      table.insert(meshes, mesh.merge(blocks))
    end
  end
  return meshes
end

-- One object at the origin, whose children are the meshes. `material` is a qualified name, and multiplies the colours.
function terrainMesh.spawn(land: terrain.Land, material: string?): Object
  local root = scene.spawn { name = "terrain" }
  for _, chunk in terrainMesh.build(land) do
    local shape = { mesh = chunk, material = material }
    object.setParent(scene.spawn { shape = shape, collider = { mesh = chunk }, tags = { "terrain" } }, root)
  end
  return root
end

return terrainMesh
