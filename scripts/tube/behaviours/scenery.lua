-- Arches round the tube, and asteroids in the room that the track leaves.

local place = require("place")
local rocks = require("rocks")
local shapes = require("shapes")
local trackPiece = require("@std/trackPiece")
local types = require("types")

local Scenery = {
  order = 20, -- after the course
  properties = {
    archSpacing = { type = "number", default = 60, min = 10, unit = "m", doc = "Along the track" },
    rockSpacing = { type = "number", default = 35, min = 5, unit = "m", doc = "Of track for each try at an asteroid" },
    rockRadius = { type = "number", default = 26, min = 3, unit = "m", doc = "Of the largest" },
    rockRange = { type = "number", default = 170, min = 0, unit = "m", doc = "The farthest that one is from the track" },
  },
}

type Self = Behaviour<typeof(Scenery), rocks.Rules & { archSpacing: number, random: Random }>

local ARCH = shapes.makeArch()
local ROCKS = { shapes.makeRock(1), shapes.makeRock(2), shapes.makeRock(3) }

function Scenery.onInit(self: Self)
  self.random = math.newRandom(object.getBehaviour(self.object, "course").runSeed + 3)
end

function Scenery.onPieceLaid(self: Self, piece: types.Piece, holder: Object, detail: Object)
  local course = object.getBehaviour(self.object, "course")
  for count = math.ceil(piece.from / self.archSpacing), math.ceil(piece.to / self.archSpacing) - 1 do
    local distance = count * self.archSpacing
    local arch = scene.spawn { shape = { mesh = ARCH, material = "arch" }, tint = course:getColor(distance) }
    place.put(arch, trackPiece.getNode(piece, distance), count * 15 % 360, 0)
    object.setParent(arch, detail, true)
  end
  for _, spot in rocks.place(self.random, self, course.track, course, piece) do
    local rock = scene.spawn {
      shape = { mesh = ROCKS[self.random:random(#ROCKS)], material = "asteroid" },
      translation = spot.center,
      rotation = vector.create(self.random:random(360), self.random:random(360), 0),
      scale = spot.radius,
      tags = { "rock" },
    }
    object.setParent(rock, holder, true)
  end
end

return Scenery
