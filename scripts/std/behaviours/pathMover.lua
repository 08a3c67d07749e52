-- Moves its object from point to point: a lift, a moving platform or a patrol.

local tween = require("tween")

local PathMover = {
  order = -10, -- before the characters that ride on it
  properties = {
    points = { type = "list", of = "vector", unit = "m", doc = "Offsets from its start, in its parent's space" },
    mode = { type = "string", default = "bounce", doc = "After the last point: bounce, loop or once" },
    speed = {
      type = "number",
      default = 2,
      min = 0,
      unit = "m/s",
      meaning = "speed",
      doc = "The average over each leg",
    },
    wait = { type = "number", default = 0, min = 0, unit = "s", meaning = "delay", doc = "At each point" },
    easing = { type = "string", default = "linear", meaning = "easing", doc = "Of each leg, as for math.ease" },
    facesForward = { type = "boolean", default = false, doc = "It turns to where it is going" },
    moving = { type = "boolean", default = true, doc = "If not, it waits for the event `start`" },
  },
  -- `leg` counts the legs done, and `progress` is the part of the present one.
  state = { leg = 0, progress = 0, waitLeft = 0 },
}

type Self = Behaviour<typeof(PathMover), {
  points: { vector },
  mode: string,
  speed: number,
  wait: number,
  easing: string,
  facesForward: boolean,
  moving: boolean,
  leg: number,
  progress: number,
  waitLeft: number,
  origin: vector,
  placedAt: vector?,
}>

function PathMover.onEnterFrame(self: Self, dt: number)
  -- At first, and whenever a script or a save has put it elsewhere, the path starts from where it is.
  local position = vector.create(object.getTranslation(self.object, object.kParentSpace))
  if position ~= self.placedAt then
    self.origin, self.placedAt = position, position
    self.leg, self.progress, self.waitLeft = 0, 0, 0
  end

  if self.moving and self.speed > 0 then
    self:advance(dt)
    self:place()
  end
end

function PathMover.start(self: Self)
  self.moving = true
end

function PathMover.stop(self: Self)
  self.moving = false
end

-- Time left over at a point is carried into the next leg, so that laps do not drift.
function PathMover.advance(self: Self, seconds: number)
  for _ = 0, #self.points do
    local waited = math.min(seconds, self.waitLeft)
    self.waitLeft -= waited
    seconds -= waited
    if seconds == 0 or self:stopAfter(self.leg) == self:stopAfter(self.leg + 1) then
      return
    end

    local legTime = vector.magnitude(self:pointAfter(self.leg + 1) - self:pointAfter(self.leg)) / self.speed
    local timeLeft = legTime * (1 - self.progress)
    if seconds < timeLeft then
      self.progress += seconds / legTime
      return
    end
    seconds -= timeLeft
    self.leg, self.progress, self.waitLeft = self.leg + 1, 0, self.wait
    object.sendEvent(self.object, "*", "onWaypoint", self:stopAfter(self.leg))
  end
end

function PathMover.place(self: Self)
  local from, to = self:pointAfter(self.leg), self:pointAfter(self.leg + 1)
  local position: vector = self.origin + tween.mix(from, to, math.ease(self.easing, self.progress))
  object.setTranslation(self.object, position, object.kParentSpace)
  self.placedAt = position
  if self.facesForward then
    object.lookAt(self.object, position + to - from, object.kParentSpace)
  end
end

-- Where it is after that many legs: an index of `points`, or 0 for its start.
function PathMover.stopAfter(self: Self, legs: number): number
  local last = #self.points
  if self.mode == "bounce" then
    return last - math.abs(last - legs % math.max(2 * last, 1))
  elseif self.mode == "loop" then
    return legs % (last + 1)
  elseif self.mode == "once" then
    return math.min(legs, last)
  end
  error(`pathMover: mode must be "bounce", "loop" or "once", not "{self.mode}"`)
end

function PathMover.pointAfter(self: Self, legs: number): vector
  return self.points[self:stopAfter(legs)] or vector.zero
end

return PathMover
