-- The car orbits an axis that travels the tube's centre line. A jump takes it straight up from the floor inside to the
-- roof outside, or back down, so its up never flips. It moves in the track's own measures, which are 64-bit.

local bot = require("bot")
local effects = require("@std/effects")
local place = require("place")
local stats = require("@std/stats")
local track = require("@std/track")
local types = require("types")

local Car = {
  properties = {
    course = { type = "object", doc = "What it drives on" },
    autopilot = { type = "boolean", default = false, doc = "The bot drives, within the same limits" },
    outside = { type = "boolean", default = false, doc = "It starts on the outside" },
    startSpeed = { type = "number", default = 50, min = 1, unit = "m/s", doc = "At the start" },
    topSpeed = { type = "number", default = 115, min = 1, unit = "m/s", doc = "It rises toward this for ever" },
    rampLength = { type = "number", default = 5000, min = 1, unit = "m", doc = "Where half of the rise is done" },
    turnRate = { type = "number", default = 160, min = 10, unit = "deg/s", doc = "Round the tube, at full lock" },
    turnLag = { type = "number", default = 0.09, min = 0.02, unit = "s", doc = "How long the steering takes to bite" },
    jumpTime = { type = "number", default = 0.6, min = 0.1, unit = "s", doc = "From one wall to the other" },
    margin = {
      type = "number",
      default = 13,
      min = 8,
      max = 20,
      unit = "deg",
      doc = "Half of the least gap it is left",
    },
    mouseTravel = { type = "number", default = 10, min = 1, unit = "px", doc = "In one tick, for full lock" },
  },
  state = { distance = 40, speed = 0, pace = 1, roll = 0, turning = 0, height = 0, jumpLeft = 0, wrecked = false },
}

type Self = Behaviour<typeof(Car), types.Car>

local HOVER = 0.8 -- metres off the wall
local PACE_LAG = 0.25 -- seconds

function Car.onInit(self: Self)
  input.setPointerCaptured(not self.autopilot)
end

function Car.onSceneLoaded(self: Self)
  self:move(0, 0)
end

function Car.onEnterFrame(self: Self, dt: number)
  if self.wrecked then
    return
  end
  local steer, jump = self:readControls()
  if jump and self.jumpLeft == 0 then
    self.outside, self.jumpLeft = not self.outside, self.jumpTime
    sound.play("std:sounds/jump")
  end
  self:move(steer, dt)
end

function Car.readControls(self: Self): (number, boolean)
  if self.autopilot then
    return bot.decide(self)
  end
  local mouse = input.getPointerMotion() / self.mouseTravel
  return math.clamp(input.getAxis("steer") + mouse, -1, 1), input.wasPressed("jump")
end

-- Without power-ups.
function Car.getSpeedAt(self: Self, distance: number): number
  return self.startSpeed + math.max(self.topSpeed - self.startSpeed, 0) * distance / (distance + self.rampLength)
end

function Car.move(self: Self, steer: number, dt: number)
  local course: types.Course = object.getBehaviour(self.course, "course")
  self.pace += (stats.get(self.object, "speed", 1) - self.pace) * dt / PACE_LAG
  self.speed = self:getSpeedAt(self.distance) * self.pace
  self.distance += self.speed * dt
  self.turning += (steer - self.turning) * dt / self.turnLag
  self.roll += (if self.outside then 1 else -1) * self.turning * self.turnRate * dt

  local wasOut, wasFlying = self.height > course.radius, self.jumpLeft > 0
  self.jumpLeft = math.max(self.jumpLeft - dt, 0)
  local left = self.jumpLeft / self.jumpTime
  local rise = math.ease("backOut", if self.outside then 1 - left else left)
  self.height = math.interpolate(HOVER - course.radius, HOVER + course.radius, rise)
  place.put(self.object, track.getNode(course.track, self.distance), self.roll, self.height)

  if wasFlying and wasOut ~= (self.height > course.radius) then
    effects.flash(vector.create(object.getTranslation(self.object)), vector.create(0.4, 0.9, 1))
  elseif wasFlying and self.jumpLeft == 0 then
    sound.play("std:sounds/land", { volume = 0.6 })
  end
end

return Car
