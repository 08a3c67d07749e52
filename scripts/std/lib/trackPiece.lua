-- The shape of one piece of track: a run of arcs, each of which bends and rolls evenly, from a start node to an end node.

local trackPiece = {}

export type Node = { position: vector, forward: vector, up: vector }
-- In metres, and the degrees that it turns each way over that length.
export type Arc = { length: number, right: number?, up: number?, roll: number? }
export type Ball = { center: vector, radius: number }
export type Piece = {
  name: string,
  arcs: { Arc },
  nodes: { Node }, -- where each arc starts, and then where the last one ends
  from: number, -- metres along the track
  to: number,
  points: { vector }, -- on the centre line, from end to end
  spacing: number, -- between the points
  radius: number, -- balls of this size on the points hold all the room that it needs
  claims: { Ball }, -- room kept for scenery
  bounds: Ball, -- holds all of these
}

local function rotate(direction: vector, axis: vector, sine: number, cosine: number): vector
  return direction * cosine + vector.cross(axis, direction) * sine + axis * (vector.dot(axis, direction) * (1 - cosine))
end

-- An even turn makes a helix, which has a closed form: no error builds up along it.
local function follow(start: Node, arc: Arc, along: number): Node
  local forward, up = start.forward, start.up
  local turn = vector.cross(forward, up) * (arc.up or 0) - up * (arc.right or 0) + forward * (arc.roll or 0)
  local rate = math.rad(vector.magnitude(turn)) / arc.length
  if rate == 0 then
    return { position = start.position + forward * along, forward = forward, up = up }
  end
  local axis, sine, cosine = vector.normalize(turn), math.sin(rate * along), math.cos(rate * along)
  local axial = axis * vector.dot(axis, forward)
  local offset = axial * along + (forward - axial) * (sine / rate) + vector.cross(axis, forward) * ((1 - cosine) / rate)
  forward, up = vector.normalize(rotate(forward, axis, sine, cosine)), rotate(up, axis, sine, cosine)
  up = vector.normalize(up - forward * vector.dot(up, forward))
  return { position = start.position + offset, forward = forward, up = up }
end

-- The node at a distance along the track, which is clamped to the piece.
function trackPiece.getNode(piece: Piece, distance: number): Node
  local along = math.max(distance - piece.from, 0)
  for index, arc in piece.arcs do
    if along < arc.length then
      return follow(piece.nodes[index], arc, along)
    end
    along -= arc.length
  end
  return piece.nodes[#piece.nodes]
end

-- Where those arcs would end.
function trackPiece.getEnd(arcs: { Arc }, start: Node): Node
  local node = start
  for _, arc in arcs do
    node = follow(node, arc, arc.length)
  end
  return node
end

-- The unit vector out from the centre line, so many degrees clockwise from the node's up.
function trackPiece.getOutward(node: Node, angle: number): vector
  return node.up * math.cos(math.rad(angle)) + vector.cross(node.forward, node.up) * math.sin(math.rad(angle))
end

-- A piece that starts on a node, `from` metres along the track. It needs half of `clearance` on all sides.
function trackPiece.new(name: string, arcs: { Arc }, start: Node, from: number, clearance: number): Piece
  local nodes, length = { start }, 0
  for index, arc in arcs do
    nodes[index + 1] = follow(nodes[index], arc, arc.length)
    length += arc.length
  end
  local steps = math.ceil(length / clearance * 4)
  local piece: Piece = {
    name = name,
    arcs = arcs,
    nodes = nodes,
    from = from,
    to = from + length,
    points = {},
    spacing = length / steps,
    radius = clearance * 5 / 8, -- half the clearance, and half the widest spacing
    claims = {},
    bounds = { center = vector.zero, radius = 0 },
  }
  for step = 0, steps do
    piece.points[step + 1] = trackPiece.getNode(piece, from + step * piece.spacing).position
  end
  piece.bounds = { center = trackPiece.getNode(piece, from + length / 2).position, radius = length / 2 + piece.radius }
  return piece
end

function trackPiece.shift(piece: Piece, offset: vector)
  for index, node in piece.nodes do -- neighbours share a node, so it is replaced and not changed
    piece.nodes[index] = { position = node.position + offset, forward = node.forward, up = node.up }
  end
  for index in piece.points do
    piece.points[index] += offset
  end
  for _, claim in piece.claims do
    claim.center += offset
  end
  piece.bounds.center += offset
end

return trackPiece
