-- Lays an endless track ahead of a traveller, and frees it behind.
--
-- A piece is laid only if there is a way out from its end: a straight line that is open for ever, at once or after
-- one more piece. That way is kept free until the next piece has its own. So there is always something to lay, and
-- nothing is ever taken back.
--
-- A track is plain data, and the rules are passed in each time: a save to them, or to this file, shapes the next piece.

local trackPiece = require("trackPiece")
local trackProbe = require("trackProbe")

local track = {}

type Node = trackPiece.Node
type Piece = trackPiece.Piece
export type Kind = { arcs: { trackPiece.Arc }, weight: number }
export type Rules = {
  pieces: { [string]: Kind },
  clearance: number, -- metres between any two passes of the centre line, and the radius of the tightest bend
  ahead: number, -- metres of track kept ahead of the traveller
  behind: number, -- and behind; up to twice that while it is in sight
  sight: number, -- nothing is laid within so many metres of the traveller
  curl: number, -- how much it favours pieces that head back toward its own track; 0 for not at all
}
export type Track = { pieces: { Piece }, random: Random, wayOut: Piece? }

local STRAIGHT = { { length = 120 } } -- the first piece, and the last resort
local ORIGIN = { position = vector.zero, forward = vector.create(0, 0, -1), up = vector.create(0, 1, 0) }
local JOINT = 2 -- clearances: track that is this near along the line is the same pass

function track.new(seed: number): Track
  return { pieces = {}, random = math.newRandom(seed) }
end

-- The piece at a distance along the track; past either end, the one at that end.
function track.getPiece(laid: Track, distance: number): Piece
  local pieces = laid.pieces
  local low, high = 1, #pieces
  while low < high do
    local middle = (low + high) // 2
    if distance < pieces[middle].to then
      high = middle
    else
      low = middle + 1
    end
  end
  return pieces[low]
end

function track.getNode(laid: Track, distance: number): Node
  return trackPiece.getNode(track.getPiece(laid, distance), distance)
end

local function makeNext(laid: Track, rules: Rules, name: string, arcs: { trackPiece.Arc }): Piece
  local last = laid.pieces[#laid.pieces]
  return trackPiece.new(name, arcs, last.nodes[#last.nodes], last.to, rules.clearance)
end

-- Where the traveller will be as the piece that starts at `from` is laid; nil for those that are there from the start.
local function findEye(laid: Track, rules: Rules, from: number): vector?
  return if from >= rules.ahead then track.getNode(laid, from - rules.ahead).position else nil
end

-- Whether straight pieces from the end would all be laid out of sight.
local function isStraightUnseen(laid: Track, rules: Rules): boolean
  local last, length = laid.pieces[#laid.pieces], STRAIGHT[1].length
  local tip = last.nodes[#last.nodes]
  for along = 0, rules.ahead, length do
    local eye, middle = findEye(laid, rules, last.to + along), tip.position + tip.forward * (along + length / 2)
    if eye and vector.magnitude(middle - eye) < rules.sight + length / 2 then
      return false
    end
  end
  return true
end

-- Tries a piece on the end. Returns whether it may stay, and the piece that must follow if it cannot go straight on.
local function try(laid: Track, rules: Rules, piece: Piece, turns: { string }): (boolean, Piece?)
  local eye, joint = findEye(laid, rules, piece.from), JOINT * rules.clearance
  if eye and trackProbe.isSeen(piece, eye, rules.sight) then
    return false, nil
  end
  table.insert(laid.pieces, piece)
  local isGood, wayOut = false, nil :: Piece?
  if trackProbe.fits(laid.pieces, piece, joint) then
    local tip = piece.nodes[#piece.nodes]
    local room = trackProbe.cast(laid.pieces, tip.position, tip.forward, piece.radius, piece.to - joint)
    isGood = room == math.huge and isStraightUnseen(laid, rules)
    if not isGood and room > rules.clearance then -- it heads for track, but from far enough to turn away
      for _, name in turns do
        local turn = makeNext(laid, rules, name, rules.pieces[name].arcs)
        if try(laid, rules, turn, {}) then
          isGood, wayOut = true, turn
          break
        end
      end
    end
  end
  table.remove(laid.pieces)
  return isGood, wayOut
end

local function checkKind(name: string, kind: Kind, clearance: number)
  assert(#kind.arcs > 0, `the piece "{name}" needs at least one arc`)
  for _, arc in kind.arcs do
    local right, up = arc.right or 0, arc.up or 0
    local least = math.rad(math.sqrt(right * right + up * up)) * clearance
    if arc.length <= least then
      error(`the piece "{name}" bends too tightly: its arc of {arc.length} m must be over {math.ceil(least)} m long`, 0)
    end
  end
end

-- The kinds' names in a random order, in which each is first as often as its weight says.
local function drawOrder(laid: Track, rules: Rules): { string }
  local names = {}
  for name, kind in rules.pieces do
    if kind.weight > 0 then
      checkKind(name, kind, rules.clearance)
      table.insert(names, name)
    end
  end
  table.sort(names)

  local last = laid.pieces[#laid.pieces]
  local home = track.getNode(laid, last.to - rules.ahead / 3).position
  local ranks = {}
  for _, name in names do
    local tip = trackPiece.getEnd(rules.pieces[name].arcs, last.nodes[#last.nodes])
    local homeward = vector.dot(tip.forward, vector.create(math.vectorNormalize(home - tip.position)))
    ranks[name] = -math.log(1 - laid.random:random()) / (rules.pieces[name].weight * math.exp(rules.curl * homeward))
  end
  table.sort(names, function(a: string, b: string): boolean
    return ranks[a] < ranks[b]
  end)
  return names
end

-- The next piece, and its way out.
local function choose(laid: Track, rules: Rules): (Piece, Piece?)
  if #laid.pieces == 0 then
    return trackPiece.new("start", STRAIGHT, ORIGIN, 0, rules.clearance), nil
  end
  local names = drawOrder(laid, rules)
  for _, name in names do
    local piece = makeNext(laid, rules, name, rules.pieces[name].arcs)
    local isGood, wayOut = try(laid, rules, piece, names)
    if isGood then
      return piece, wayOut
    end
  end
  return laid.wayOut or makeNext(laid, rules, "wayOut", STRAIGHT), nil
end

-- Frees what is far behind a traveller at that distance, and out of its sight.
local function free(laid: Track, rules: Rules, distance: number)
  local pieces, eye = laid.pieces, track.getNode(laid, distance).position
  while pieces[1].to < distance - rules.behind do
    if pieces[1].to > distance - 2 * rules.behind and trackProbe.isSeen(pieces[1], eye, rules.sight) then
      return
    end
    table.remove(pieces, 1)
  end
end

-- Brings the track up to date for a traveller so many metres along it, and returns the pieces that it laid.
-- It frees only as it lays, so the track that a seed gives does not depend on the traveller's pace.
function track.update(laid: Track, rules: Rules, distance: number): { Piece }
  local pieces, added = laid.pieces, {}
  while #pieces == 0 or pieces[#pieces].to < distance + rules.ahead do
    if #pieces > 0 then
      free(laid, rules, pieces[#pieces].to - rules.ahead)
    end
    local piece, wayOut = choose(laid, rules)
    laid.wayOut = wayOut
    table.insert(pieces, piece)
    table.insert(added, piece)
  end
  return added
end

-- Keeps a ball of room for scenery, for as long as `owner` lasts. Returns false if it is taken, or on the way out.
function track.claim(laid: Track, owner: Piece, center: vector, radius: number): boolean
  local last = laid.wayOut or laid.pieces[#laid.pieces]
  local tip = last.nodes[#last.nodes]
  if trackProbe.castAtBall(tip.position, tip.forward, center, radius + last.radius) < math.huge then
    return false
  elseif trackProbe.touches(last, center, radius, math.huge) then
    return false
  end
  for _, piece in laid.pieces do
    if trackProbe.touches(piece, center, radius, math.huge) then
      return false
    end
  end
  table.insert(owner.claims, { center = center, radius = radius })
  owner.bounds.radius = math.max(owner.bounds.radius, vector.magnitude(center - owner.bounds.center) + radius)
  return true
end

-- Call it from `onWorldShifted`.
function track.shift(laid: Track, offset: vector)
  for _, piece in laid.pieces do
    trackPiece.shift(piece, offset)
  end
  if laid.wayOut then
    trackPiece.shift(laid.wayOut, offset)
  end
end

return track
