-- Finds room for asteroids beside the track.

local track = require("@std/track")
local trackPiece = require("@std/trackPiece")

local rocks = {}

export type Rules = { rockSpacing: number, rockRadius: number, rockRange: number }

local LEAST_RADIUS = 3 -- metres

-- Claims balls of room along a new piece, out of the car's sight, and returns them.
function rocks.place(
  random: Random,
  rules: Rules,
  laid: track.Track,
  course: track.Rules,
  piece: trackPiece.Piece
): { trackPiece.Ball }
  local spots, eye = {}, track.getNode(laid, piece.from - course.ahead).position
  for distance = piece.from, piece.to, rules.rockSpacing do
    local node = trackPiece.getNode(piece, distance)
    local outward = trackPiece.getOutward(node, random:randomRange(0, 360))
    local center = node.position + outward * random:randomRange(piece.radius, rules.rockRange)
    local radius = math.interpolate(LEAST_RADIUS, rules.rockRadius, math.pow(random:random(), 3))
    local isSeen = piece.from >= course.ahead and vector.magnitude(center - eye) < course.sight + radius
    if not isSeen and track.claim(laid, piece, center, radius) then
      table.insert(spots, { center = center, radius = radius })
    end
  end
  return spots
end

return rocks
