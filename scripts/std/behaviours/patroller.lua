-- Walks this object's std:character round a route, and after whoever it sees, by `scene.findPath`. It tells the
-- object's behaviours `onSpot`, `onCatch` and `onLose`, each with the prey.

local hunter = require("hunter")
local steering = require("steering")

local Patroller = {
  order = -30, -- before the character that it drives
  properties = hunter.withProperties {
    route = { type = "list", of = "object", doc = "The places that it visits in turn; without any it stands guard" },
    waitTime = { type = "number", default = 1, min = 0, unit = "s", doc = "At each of them" },
    sightRange = { type = "number", default = 12, min = 0, unit = "m", doc = "It sees this far, but not through walls" },
    memory = { type = "number", default = 3, min = 0, unit = "s", doc = "It goes on after prey that is out of sight" },
    catchRange = { type = "number", default = 1.2, min = 0, unit = "m", doc = "From middle to middle" },
    sprints = { type = "boolean", default = true, doc = "It runs while it pursues" },
    radius = { type = "number", default = 0.4, min = 0.05, unit = "m", doc = "That of its collider" },
    ignores = {
      type = "list",
      of = "string",
      doc = "Layers that its paths pass through, such as doors that it can push",
    },
    rethinkTime = { type = "number", default = 0.5, min = 0.05, unit = "s", doc = "From one search to the next" },
  },
  state = { stop = 1, path = {}, waitLeft = 0, memoryLeft = 0, rethinkLeft = 0, hasCaught = false },
}

type Self = Behaviour<
  typeof(Patroller),
  hunter.Fields & {
    route: { Object },
    waitTime: number,
    sightRange: number,
    memory: number,
    catchRange: number,
    sprints: boolean,
    radius: number,
    ignores: { string },
    rethinkTime: number,
    stop: number, -- the place of the route that it is going to
    path: { vector }, -- what is left of it
    waitLeft: number,
    memoryLeft: number,
    rethinkLeft: number,
    hasCaught: boolean,
    prey: Object?,
    character: any,
    post: vector, -- where it started
  }
>

local TURN_TIME = 0.1 -- s

local function positionOf(handle: Object): vector
  return vector.create(object.getTranslation(handle))
end

function Patroller.onInit(self: Self)
  self.character = object.getBehaviour(self.object, "character")
  assert(self.character, "patroller needs std:character on the same object")
  self.post = positionOf(self.object)
end

function Patroller.onEnterFrame(self: Self, dt: number)
  self:watch(dt)
  self.waitLeft -= dt
  self.rethinkLeft -= dt
  if self.rethinkLeft <= 0 and (self.prey or self.waitLeft <= 0) then
    self:plan()
  end
  self.character:onSprint(self.sprints and self.prey ~= nil)
  self:follow(dt)
end

function Patroller.canSee(self: Self, other: Object): boolean
  local eye = positionOf(self.object)
  local way = positionOf(other) - eye
  local distance = vector.magnitude(way)
  return distance <= self.sightRange and not scene.raycast(eye, way, distance, { ignore = { self.object, other } })
end

function Patroller.watch(self: Self, dt: number)
  local seen = steering.findPrey(self.object, self.target, self.targetTag)
  self.memoryLeft -= dt
  if seen and self:canSee(seen) then
    self.memoryLeft = self.memory
    if seen ~= self.prey then
      self.prey, self.rethinkLeft = seen, 0
      object.sendEvent(self.object, "*", "onSpot", seen)
    end
  elseif self.prey and (self.memoryLeft <= 0 or not object.isAlive(self.prey)) then
    object.sendEvent(self.object, "*", "onLose", self.prey)
    self.prey, self.path, self.rethinkLeft = nil, {}, 0
  end

  local prey = self.prey
  local isNear = prey ~= nil and object.getDistanceToObject(self.object, prey) <= self.catchRange
  if isNear and not self.hasCaught then
    object.sendEvent(self.object, "*", "onCatch", prey)
  end
  self.hasCaught = isNear
end

function Patroller.plan(self: Self)
  local character = self.character
  local aim = self.prey or self.route[self.stop]
  local options = { radius = self.radius, height = character.height, ignores = self.ignores } :: { [string]: any }
  options.maxSlope, options.stepHeight = character.maxSlope, character.stepHeight
  local goal = if aim and object.isAlive(aim) then positionOf(aim) else self.post
  self.path, self.rethinkLeft = scene.findPath(positionOf(self.object), goal, options) or {}, self.rethinkTime
  table.remove(self.path, 1) -- where it stands
  if #self.path == 0 then
    self:arrive()
  end
end

-- A place that cannot be reached is passed over too.
function Patroller.arrive(self: Self)
  if not self.prey then
    self.stop, self.waitLeft = self.stop % math.max(#self.route, 1) + 1, self.waitTime
  end
end

function Patroller.follow(self: Self, dt: number)
  local character, here = self.character, positionOf(self.object)
  local reach = math.max(self.radius / 2, 2 * vector.magnitude(character.velocity) * dt)
  while self.path[1] and vector.magnitude(character:flatten(self.path[1] - here)) < reach do
    table.remove(self.path, 1)
    if #self.path == 0 then
      self:arrive()
    end
  end
  if not self.path[1] or self.hasCaught then
    character:onMove(0, 0)
    return
  end

  local facing, way = character.facing or self.object, character:flatten(self.path[1] - here)
  local share = 1 - math.exp(-dt / TURN_TIME)
  object.lookAtWithUp(facing, positionOf(facing) + way, character.up, object.kGlobalSpace, share)
  local x, _, z = math.vectorNormalize(object.transformVector(facing, way, object.kGlobalSpace, object.kLocalSpace))
  character:onMove(x, -z)
end

return Patroller
