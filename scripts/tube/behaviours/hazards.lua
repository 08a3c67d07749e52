-- Sets rows of barriers along the tube, and tells the car when it hits one.
-- This object's other behaviours get `onGapLaid(distance, detail)` for the open track before each row.

local place = require("place")
local shapes = require("shapes")
local track = require("@std/track")
local trackRows = require("@std/trackRows")
local types = require("types")

local Hazards = {
  order = 20, -- after the course
  properties = {
    patterns = {
      type = "map",
      doc = "The kinds of row, under any names. Each is set at a random angle",
      of = {
        weight = { type = "number", default = 1, min = 0, doc = "How often it is chosen, against the others" },
        after = { type = "number", default = 0, min = 0, unit = "m", doc = "It is not met sooner" },
        spin = { type = "number", default = 0, unit = "deg/m", doc = "It turns as the car comes nearer" },
        blocks = {
          type = "list",
          doc = "They must leave a gap on at least one side",
          of = {
            side = { type = "string", default = "both", doc = '"inside", "outside" or "both"' },
            angle = { type = "number", default = 0, unit = "deg", doc = "Of its middle" },
            width = { type = "number", default = 60, min = 1, max = 360, unit = "deg", doc = "Round the tube" },
            height = { type = "number", default = 4, min = 3, max = 8, unit = "m", doc = "From the wall" },
          },
        },
      },
    },
    runUp = { type = "number", default = 200, min = 0, unit = "m", doc = "Of open track at the start" },
    startSlack = { type = "number", default = 1, min = 0.2, unit = "s", doc = "To spare before a row, at first" },
    endSlack = { type = "number", default = 0.25, min = 0.2, unit = "s", doc = "And in the end" },
    rampLength = { type = "number", default = 4000, min = 1, unit = "m", doc = "Where half of that change is done" },
    carWidth = { type = "number", default = 12, min = 0, max = 14, unit = "deg", doc = "The part that can be hit" },
  },
  state = { ahead = {}, looks = {} },
}

type Self = Behaviour<
  typeof(Hazards),
  {
    patterns: { [string]: trackRows.Pattern },
    runUp: number,
    startSlack: number,
    endSlack: number,
    rampLength: number,
    carWidth: number,
    ahead: { types.Obstacle }, -- the nearest first
    looks: { [string]: buffer }, -- meshes, by pattern
    random: Random,
    last: number, -- the distance of the last row chosen
    waiting: trackRows.Row?, -- chosen, but past the end of the track
  }
>

local NOSE = 2.5 -- metres from the car's middle at which it meets a row

function Hazards.onInit(self: Self)
  self.random, self.last = math.newRandom(self:getCourse().runSeed + 1), self.runUp
end

function Hazards.onReload(self: Self)
  self.looks, self.waiting = {}, nil
end

function Hazards.getCourse(self: Self): types.Course
  return object.getBehaviour(self.object, "course")
end

function Hazards.getRules(self: Self): trackRows.Rules
  local car = object.getBehaviour(self:getCourse().car, "car")
  return {
    patterns = self.patterns,
    limits = car,
    getSpeed = function(distance: number): number
      return car:getSpeedAt(distance)
    end,
    getSlack = function(distance: number): number
      return math.interpolate(self.startSlack, self.endSlack, distance / (distance + self.rampLength))
    end,
  }
end

function Hazards.onPieceLaid(self: Self, piece: types.Piece, _holder: Object, detail: Object)
  while true do
    local row = self.waiting or trackRows.choose(self.random, self:getRules(), self.last)
    if not row then
      self.last = math.max(self.last, piece.to)
      return
    elseif row.distance >= piece.to then
      self.waiting = row
      return
    end
    row.distance = math.max(row.distance, piece.from) -- after a save, it may have been chosen afresh
    self:build(row, detail)
    object.sendEvent(self.object, "*", "onGapLaid", (self.last + row.distance) / 2, detail)
    self.last, self.waiting = row.distance, nil
  end
end

function Hazards.build(self: Self, row: trackRows.Row, detail: Object)
  local course = self:getCourse()
  self.looks[row.name] = self.looks[row.name] or shapes.makeBarriers(row.pattern.blocks, course.radius)
  local barrier = scene.spawn { shape = { mesh = self.looks[row.name], material = "barrier" }, tags = { "barrier" } }
  place.put(barrier, track.getNode(course.track, row.distance), row.angle, 0)
  object.setParent(barrier, detail, true)
  table.insert(self.ahead, { row = row, object = barrier })
end

function Hazards.onEnterFrame(self: Self)
  local course = self:getCourse()
  local car: types.Car = object.getBehaviour(course.car, "car")
  while self.ahead[1] and self.ahead[1].row.distance <= car.distance + NOSE do
    local obstacle = assert(table.remove(self.ahead, 1))
    local side, angle, height = place.getOnWall(car, course.radius)
    if trackRows.isBlocked(obstacle.row, side, angle, self.carWidth / 2, height) then
      object.sendEventImmediate(course.car, "*", "onHit")
      object.setVisible(obstacle.object, car.wrecked) -- a shield smashes it
    end
  end
  for _, obstacle in self.ahead do
    local row, spin = obstacle.row, obstacle.row.pattern.spin or 0
    local left = row.distance - car.distance - NOSE
    if spin ~= 0 and left < course.sight then
      place.put(obstacle.object, track.getNode(course.track, row.distance), row.angle + spin * left, 0)
    end
  end
end

return Hazards
