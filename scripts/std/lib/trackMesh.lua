-- The tube along a piece of track.

local trackPiece = require("trackPiece")

local trackMesh = {}

export type Options = {
  radius: number,
  sides: number,
  step: number, -- the most metres from one ring to the next
  getColor: ((distance: number) -> vector)?,
}

-- It is built about the piece's start, unturned: put it on an object at `piece.nodes[1].position`.
-- Its end rings lie on the end nodes, so neighbours with as many sides meet vertex to vertex.
function trackMesh.build(piece: trackPiece.Piece, options: Options): buffer
  local steps = math.ceil((piece.to - piece.from) / options.step)
  local points, directions, ups, colors = {}, {}, {}, {}
  for step = 0, steps do
    local distance = math.interpolate(piece.from, piece.to, step / steps)
    local node = trackPiece.getNode(piece, distance)
    table.insert(points, node.position - piece.nodes[1].position)
    table.insert(directions, node.forward)
    table.insert(ups, node.up)
    table.insert(colors, if options.getColor then options.getColor(distance) else vector.one)
  end
  return mesh.tube {
    points = points,
    directions = directions,
    ups = ups,
    color = colors,
    radius = options.radius,
    sides = options.sides,
  }
end

return trackMesh
