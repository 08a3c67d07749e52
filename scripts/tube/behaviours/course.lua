-- The tube: lays it ahead of the car, thins it to a trail behind, and keeps the world near the origin.
-- This object's other behaviours get `onPieceLaid(piece, holder, detail)`, and furnish the piece with children of
-- `holder`, which lasts as long as the trail does, or of `detail`, which goes sooner.

local track = require("@std/track")
local trackMesh = require("@std/trackMesh")
local types = require("types")

local Course = {
  order = 10, -- after the car has moved
  properties = {
    car = { type = "object", doc = "The track is laid ahead of it" },
    seed = { type = "number", default = 0, min = 0, doc = "Of the whole course; 0 draws a new one for each run" },
    pieces = {
      type = "map",
      doc = "The kinds of piece, under any names",
      of = {
        weight = { type = "number", default = 1, min = 0, doc = "How often it is chosen, against the others" },
        arcs = {
          type = "list",
          doc = "From its start node to its end node",
          of = {
            length = { type = "number", default = 120, min = 1, unit = "m", doc = "Of the centre line" },
            right = { type = "number", default = 0, unit = "deg", doc = "How far it bends to the right" },
            up = { type = "number", default = 0, unit = "deg", doc = "How far it bends up" },
            roll = { type = "number", default = 0, unit = "deg", doc = "How far it twists clockwise" },
          },
        },
      },
    },
    radius = { type = "number", default = 8, min = 5, max = 10, unit = "m", doc = "Of the tube" },
    clearance = { type = "number", default = 40, min = 40, unit = "m", doc = "Between two passes, centre to centre" },
    ahead = { type = "number", default = 2800, min = 1000, unit = "m", doc = "Of track kept ahead of the car" },
    behind = { type = "number", default = 2800, min = 500, unit = "m", doc = "Of trail kept behind it" },
    detailBehind = { type = "number", default = 400, min = 50, unit = "m", doc = "Where the low-detail trail starts" },
    sight = {
      type = "number",
      default = 850,
      min = 0,
      unit = "m",
      doc = "Nothing is laid nearer: keep it past the fog",
    },
    curl = { type = "number", default = 1.5, min = 0, max = 5, doc = "How much it winds back toward itself" },
    colors = { type = "list", of = "color", doc = "Of the tube's lights, one after another" },
    colorLength = { type = "number", default = 900, min = 1, unit = "m", doc = "From one colour to the next" },
    shiftAt = { type = "number", default = 512, min = 1, unit = "m", doc = "The farthest that the car gets from 0" },
  },
  state = { stretches = {} },
}

type Self = Behaviour<typeof(Course), types.Course>

local STAGGER = 1 / 60 -- seconds: a piece is chosen in one tick, built in the next and furnished in a third

function Course.onInit(self: Self)
  self.runSeed = if self.seed > 0 then self.seed else math.random(1e9)
  self.track = track.new(self.runSeed)
  for _, piece in track.update(self.track, self, object.getBehaviour(self.car, "car").distance) do
    object.sendEvent(self.object, "*", "onPieceLaid", piece, self:build(piece))
  end
end

function Course.onEnterFrame(self: Self)
  local distance = object.getBehaviour(self.car, "car").distance
  for _, piece in track.update(self.track, self, distance) do
    timer.after(self, STAGGER, "buildLate", piece)
  end
  self:thinTrail(distance - self.detailBehind)

  local position = vector.create(object.getTranslation(self.car))
  if vector.magnitude(position) > self.shiftAt then
    scene.shift(-vector.floor(position)) -- whole metres, so that little is lost to rounding
  end
end

function Course.onWorldShifted(self: Self, offset: vector)
  track.shift(self.track, offset)
end

function Course.buildLate(self: Self, piece: types.Piece)
  object.postEvent(self.object, STAGGER, "*", "onPieceLaid", piece, self:build(piece))
end

-- Returns the piece's holder and its detail.
function Course.build(self: Self, piece: types.Piece): (Object, Object)
  local shape = { mesh = self:makeMesh(piece, 24, 5), material = "tube" }
  local holder = scene.spawn { translation = piece.nodes[1].position, shape = shape, tags = { "piece" } }
  local detail = scene.spawn {}
  object.setParent(detail, holder)
  table.insert(self.stretches, { piece = piece, holder = holder, detail = detail })
  return holder, detail
end

-- Removes what the track has freed, and the detail of what ends before that distance.
function Course.thinTrail(self: Self, before: number)
  while self.stretches[1].piece.from < self.track.pieces[1].from do
    scene.destroy(self.stretches[1].holder)
    table.remove(self.stretches, 1)
  end
  for _, stretch in self.stretches do
    if stretch.piece.to > before then
      break
    elseif object.isAlive(stretch.detail) then
      scene.destroy(stretch.detail)
      object.setMesh(stretch.holder, self:makeMesh(stretch.piece, 8, 20))
    end
  end
end

function Course.makeMesh(self: Self, piece: types.Piece, sides: number, step: number): buffer
  local function getColor(distance: number): vector
    return self:getColor(distance)
  end
  return trackMesh.build(piece, { radius = self.radius, sides = sides, step = step, getColor = getColor })
end

function Course.getColor(self: Self, distance: number): vector
  local count = #self.colors
  if count == 0 then
    return vector.one
  end
  local index, part = math.modf(distance / self.colorLength)
  local from, to = self.colors[index % count + 1], self.colors[(index + 1) % count + 1]
  return from + (to - from) * math.ease("quartInOut", part)
end

return Course
