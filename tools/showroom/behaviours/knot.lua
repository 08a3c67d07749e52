-- A tube along a trefoil knot, on a plinth of merged blocks.

local STEPS = 120

local Knot = {}

function Knot:onInit()
  local points, colors, parts = {}, {}, {}
  for step = 0, STEPS + 1 do
    local t = 2 * math.pi * step / STEPS
    local point = vector.create(math.sin(t) + 2 * math.sin(2 * t), math.cos(t) - 2 * math.cos(2 * t), -math.sin(3 * t))
    table.insert(points, point * 0.5 + vector.create(0, 2.8, 0))
    table.insert(colors, vector.create(math.cos(t), math.cos(t + 2.1), math.cos(t + 4.2)) * 0.4 + vector.one * 0.6)
  end
  table.insert(parts, mesh.tube { points = points, radius = 0.24, color = colors })
  for level = 1, 3 do
    local corners = {}
    for side = 1, 6 do
      corners[side] = vector.create(math.cos(side * math.pi / 3), 0, math.sin(side * math.pi / 3)) * (2.8 - 0.6 * level)
    end
    table.insert(parts, mesh.block { corners = corners, top = 0.35 * level, sideColor = "#8098b8" })
  end
  object.setMesh(self.object, mesh.merge(parts))
end

return Knot
