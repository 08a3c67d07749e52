-- Trails behind a target and looks at it. It works in the target's frame, so it follows round a planet too.

local boom = require("boom")

local FollowCamera = {
  order = 10, -- after whatever moves the target
  properties = boom.withProperties {
    target = { type = "object", doc = "What it follows. Without one, it stays where it is" },
    offset = { type = "vector", default = vector.create(0, 3, 8), unit = "m", doc = "Right of, above and behind it" },
    focus = { type = "vector", default = vector.create(0, 1, 0), unit = "m", doc = "The point that it looks at" },
    lag = { type = "number", default = 0.25, min = 0.001, unit = "s", doc = "How far it trails" },
    maxTrail = { type = "number", default = 30, min = 0, unit = "m", doc = "Left further behind than this, it cuts" },
  },
}

type Self = Behaviour<
  typeof(FollowCamera),
  boom.Fields & {
    target: Object?,
    offset: vector,
    focus: vector,
    lag: number,
    maxTrail: number,
    place: vector?, -- where it would be but for walls
  }
>

-- From the object's frame to the world's, without its scale.
local function pointNear(handle: Object, offset: vector): vector
  return vector.create(object.getTranslation(handle))
    + vector.create(object.getXAxis(handle)) * offset.x
    + vector.create(object.getYAxis(handle)) * offset.y
    + vector.create(object.getZAxis(handle)) * offset.z
end

function FollowCamera.onInit(self: Self)
  self:onLateFrame(math.huge) -- no easing into the first frame
end

function FollowCamera.onLateFrame(self: Self, dt: number)
  local target = self.target
  if not target or not object.isAlive(target) then
    return
  end
  local goal, focus = pointNear(target, self.offset), pointNear(target, self.focus)
  local trail = (self.place or goal) - goal
  local isCut = vector.magnitude(trail) > self.maxTrail
  local place = if isCut then goal else goal + trail * math.exp(-dt / self.lag)
  self.place = place

  local eyeAt = boom.extend(self, target, focus, place - focus, dt)
  if isCut then
    object.teleport(self.object, eyeAt)
  else
    object.setTranslation(self.object, eyeAt)
  end

  -- From straight above, the target's up is no guide: the way that it faces is the top of the picture.
  local isOverhead = self.offset.x == self.focus.x and self.offset.z == self.focus.z
  local up = if isOverhead then vector.create(object.getDirection(target)) else vector.create(object.getYAxis(target))
  object.lookAtWithUp(self.object, focus, up)
end

return FollowCamera
