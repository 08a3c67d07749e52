-- The camera. It rides the track too, so a bend never puts the wall between it and the car.

local track = require("@std/track")
local trackPiece = require("@std/trackPiece")
local types = require("types")

local Chase = {
  properties = {
    car = { type = "object", doc = "What it follows" },
    behind = { type = "number", default = 8.5, min = 1, max = 40, unit = "m", doc = "Along the track" },
    above = { type = "number", default = 3.6, min = 0, max = 6, unit = "m", doc = "Over the car" },
    lookAhead = { type = "number", default = 22, min = 0, unit = "m", doc = "Of the car" },
    aside = { type = "number", default = 0, unit = "deg", doc = "Round the tube from the car" },
    lag = { type = "number", default = 0.08, min = 0.02, unit = "s", doc = "Behind the car's turns and jumps" },
    fov = { type = "number", default = 62, min = 20, max = 100, unit = "deg", doc = "When the car stands still" },
    fovGain = { type = "number", default = 0.15, min = 0, unit = "deg/(m/s)", doc = "It widens with speed" },
  },
  state = { roll = 0, backedOff = 0, wasLookingBack = false },
}

type Self = Behaviour<
  typeof(Chase),
  {
    car: Object,
    behind: number,
    above: number,
    lookAhead: number,
    aside: number,
    lag: number,
    fov: number,
    fovGain: number,
    roll: number,
    height: number?,
    backedOff: number, -- metres, from a wreck
    wasLookingBack: boolean,
  }
>

local WRECK_VIEW = 14 -- metres
local OUTSIDE_LIFT = 1.8 -- metres: outside it rides higher and looks down, to see over a crest
local MAX_FOV = 105

function Chase.onSceneLoaded(self: Self)
  self:onLateFrame(0)
end

function Chase.onLateFrame(self: Self, dt: number)
  local car: types.Car = object.getBehaviour(self.car, "car")
  local course: types.Course = object.getBehaviour(car.course, "course")
  local height = math.interpolate(self.height or car.height, car.height, math.min(2 * dt / self.lag, 1))
  self.roll, self.height = math.interpolate(self.roll, car.roll, dt / self.lag), height
  if car.wrecked then
    self.backedOff += (WRECK_VIEW - self.backedOff) * 4 * dt
  else
    camera.setFov(self.object, math.min(self.fov + self.fovGain * car.speed, MAX_FOV))
  end

  local isLookingBack = input.isDown("lookBack") and not (car.autopilot or car.wrecked)
  local sense = if isLookingBack then -1.5 else 1
  local lift = OUTSIDE_LIFT * math.clamp(height / course.radius, 0, 1)
  local from = track.getNode(course.track, car.distance - sense * self.behind - self.backedOff)
  local to = track.getNode(course.track, car.distance + sense * self.lookAhead)
  local up = trackPiece.getOutward(from, self.roll + self.aside)
  local eye = from.position + up * (height + self.above + lift)
  if isLookingBack == self.wasLookingBack then
    object.setTranslation(self.object, eye)
  else
    object.teleport(self.object, eye)
  end
  self.wasLookingBack = isLookingBack
  object.lookAtWithUp(self.object, to.position + trackPiece.getOutward(to, self.roll) * (height + 1 - 2 * lift), up)
end

return Chase
