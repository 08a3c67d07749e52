-- Feels for track that is already laid, and for the room that scenery has claimed.
-- Track from `before` metres on is passed over, so that a piece does not find the one that it joins.

local trackPiece = require("trackPiece")

local trackProbe = {}

type Piece = trackPiece.Piece

local function isWithin(a: vector, b: vector, distance: number): boolean
  return vector.dot(a - b, a - b) < distance * distance
end

local function countPointsBefore(piece: Piece, before: number): number
  return math.min(#piece.points, (before - piece.from) / piece.spacing + 1)
end

-- How far a ray goes before it is within `radius` of a point: 0 if it starts there, and math.huge if it never is.
function trackProbe.castAtBall(origin: vector, direction: vector, center: vector, radius: number): number
  local along = vector.dot(center - origin, direction)
  local aside = center - origin - direction * along
  local inside = radius * radius - vector.dot(aside, aside)
  if inside <= 0 or along + math.sqrt(inside) <= 0 then
    return math.huge
  end
  return math.max(along - math.sqrt(inside), 0)
end

-- How far a ball can go along a unit direction before it hits anything; math.huge if the way is open.
function trackProbe.cast(pieces: { Piece }, origin: vector, direction: vector, radius: number, before: number): number
  local castAtBall, nearest = trackProbe.castAtBall, math.huge
  for _, piece in pieces do
    if castAtBall(origin, direction, piece.bounds.center, piece.bounds.radius + radius) < nearest then
      for index = 1, countPointsBefore(piece, before) do
        nearest = math.min(nearest, castAtBall(origin, direction, piece.points[index], piece.radius + radius))
      end
      for _, claim in piece.claims do
        nearest = math.min(nearest, castAtBall(origin, direction, claim.center, claim.radius + radius))
      end
    end
  end
  return nearest
end

-- Whether a ball reaches into a piece's room.
function trackProbe.touches(piece: Piece, center: vector, radius: number, before: number): boolean
  if not isWithin(center, piece.bounds.center, piece.bounds.radius + radius) then
    return false
  end
  for index = 1, countPointsBefore(piece, before) do
    if isWithin(center, piece.points[index], piece.radius + radius) then
      return true
    end
  end
  for _, claim in piece.claims do
    if isWithin(center, claim.center, claim.radius + radius) then
      return true
    end
  end
  return false
end

-- Whether a piece is clear of all those, which may include itself, but for the `joint` metres behind each of its points.
function trackProbe.fits(pieces: { Piece }, piece: Piece, joint: number): boolean
  for _, other in pieces do
    if isWithin(piece.bounds.center, other.bounds.center, piece.bounds.radius + other.bounds.radius) then
      for index, point in piece.points do
        if trackProbe.touches(other, point, piece.radius, piece.from + (index - 1) * piece.spacing - joint) then
          return false
        end
      end
    end
  end
  return true
end

-- Whether any of a piece's centre line is within `sight` of a point.
function trackProbe.isSeen(piece: Piece, eye: vector, sight: number): boolean
  for _, point in piece.points do
    if isWithin(point, eye, sight) then
      return true
    end
  end
  return false
end

return trackProbe
