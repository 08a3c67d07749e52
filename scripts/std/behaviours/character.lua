-- Walks, sprints, jumps and falls, with any direction as up. It needs a convex collider and no body.
-- It reads no input: `playerControls`, or any script, drives it with onMove, onSprint and onJump.

local effects = require("effects")
local stats = require("stats")

local Character = {
  properties = {
    walkSpeed = { type = "number", default = 5, min = 0, unit = "m/s", doc = "On the ground" },
    sprintSpeed = { type = "number", default = 9, min = 0, unit = "m/s", doc = "While it sprints" },
    topSpeed = { type = "number", default = 50, min = 0, unit = "m/s", doc = "Whatever pushes it" },
    jumpSpeed = { type = "number", default = 5.5, min = 0, unit = "m/s", doc = "As it leaves the ground" },
    jumpGrace = { type = "number", default = 0.1, min = 0, unit = "s", doc = "A jump this early or late still counts" },
    friction = { type = "number", default = 12, min = 0, unit = "1/s", doc = "How fast it starts and stops; 1 is ice" },
    airControl = { type = "number", default = 10, min = 0, unit = "m/s²", doc = "Steering in the air" },
    airDrag = { type = "number", default = 0.05, min = 0, unit = "1/s", doc = "Roughly the part lost in a second" },
    bounce = { type = "number", default = 0, min = 0, max = 1, doc = "The part of a hit's speed that it gets back" },
    minBounceSpeed = { type = "number", default = 3, min = 0, unit = "m/s", doc = "Softer hits do not bounce" },
    mass = {
      type = "number",
      default = 80,
      min = 0.001,
      unit = "kg",
      doc = "What it pushes with, and an impulse has to move",
    },
    player = { type = "number", default = 0, min = 0, max = 8, doc = "Whose controls drive it; 0 is anyone's" },
    height = { type = "number", default = 1.8, min = 0.01, unit = "m", doc = "That of its collider" },
    maxSlope = { type = "number", default = 50, min = 0, max = 89, unit = "deg", doc = "Steeper is a wall" },
    stepHeight = { type = "number", default = 0.3, min = 0, unit = "m", doc = "The highest ledge that it walks up" },
    uprightTime = { type = "number", default = 0.12, min = 0.001, unit = "s", doc = "Softens turns to a new up" },
    facing = { type = "object", doc = "Forward is where this faces; by default, the character itself" },
    jumpSound = { type = "sound", default = "sounds/jump", doc = "As it leaves the ground" },
    landSound = { type = "sound", default = "sounds/land", doc = "Louder after a longer fall" },
    volume = { type = "number", default = 0.6, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = {
    velocity = vector.zero, -- m/s, global
    up = vector.create(0, 1, 0),
    move = vector.zero, -- where it wants to go, in the frame of `facing`; up to 1 long
    isSprinting = false,
    groundTimeLeft = 0, -- s in which it may still jump
    jumpTimeLeft = 0, -- s for which a jump is still wanted
  },
}

type Self = Behaviour<
  typeof(Character),
  {
    walkSpeed: number,
    sprintSpeed: number,
    topSpeed: number,
    jumpSpeed: number,
    jumpGrace: number,
    friction: number,
    airControl: number,
    airDrag: number,
    bounce: number,
    minBounceSpeed: number,
    mass: number,
    player: number,
    height: number,
    maxSlope: number,
    stepHeight: number,
    uprightTime: number,
    facing: Object?,
    jumpSound: string,
    landSound: string,
    volume: number,
    velocity: vector,
    up: vector,
    move: vector,
    isSprinting: boolean,
    groundTimeLeft: number,
    jumpTimeLeft: number,
    surfaceUp: vector?, -- in place of gravity's up, while `surfaceSnapper` holds on
    liftedControl: number?, -- see `lift`
  }
>

local SOFT_LANDING, HARD_LANDING = 4.5, 12 -- m/s: the first that is heard, and the loudest

function Character.onInit(self: Self)
  self:onWarp()
end

function Character.onEnterFrame(self: Self, dt: number)
  local gravity = self:getGravity()
  self:findUp(1 - math.exp(-dt / self.uprightTime))

  local isStanding = dynamics.getGround(self.object) ~= nil and not self.liftedControl
  if isStanding then
    self:walk(dt)
  else
    self:steer(self.liftedControl or self.airControl, dt)
  end
  self:jumpIfWanted(isStanding, dt)
  self.velocity += gravity * dt
  self:slide()
  self.liftedControl = nil
end

-- Each from -1 to 1. It keeps going until it is told otherwise.
function Character.onMove(self: Self, right: number, forward: number)
  local move = vector.create(right, 0, -forward)
  self.move = move / math.max(vector.magnitude(move), 1)
end

function Character.onSprint(self: Self, isSprinting: boolean)
  self.isSprinting = isSprinting
end

function Character.onJump(self: Self)
  self.jumpTimeLeft = self.jumpGrace + math.kEpsilon
end

function Character.onLand(self: Self, speed: number)
  if speed >= SOFT_LANDING then
    effects.dust(vector.create(object.getTranslation(self.object)) - self.up * self.height / 2, self.up)
    effects.play(self.landSound, self.object, self.volume * math.min(speed / HARD_LANDING, 1))
  end
end

-- In newton seconds.
function Character.onImpulse(self: Self, impulse: vector)
  self.velocity += impulse / self.mass
end

function Character.onWarp(self: Self)
  self.velocity, self.surfaceUp = vector.zero, nil
  self.groundTimeLeft, self.jumpTimeLeft = 0, 0
  self:findUp(1)
end

-- Takes it off its feet for this tick: it has no friction and no jump, and steers by `control` m/s².
function Character.lift(self: Self, control: number)
  self.liftedControl = math.min(control, self.liftedControl or control)
  self.groundTimeLeft = 0
end

function Character.getGravity(self: Self): vector
  local gravity = vector.create(dynamics.getGravityOn(self.object)) * stats.get(self.object, "gravity", 1)
  return if self.surfaceUp then -self.surfaceUp * vector.magnitude(gravity) else gravity
end

-- The global direction that it wants to go in, or zero.
function Character.getHeading(self: Self): vector
  local facing = self.facing or self.object
  return vector.create(object.transformVector(facing, self.move, object.kLocalSpace, object.kGlobalSpace))
end

-- The velocity that it would walk at.
function Character.getWish(self: Self): vector
  local speed = (if self.isSprinting then self.sprintSpeed else self.walkSpeed) * vector.magnitude(self.move)
  return vector.create(math.vectorSetLength(self:flatten(self:getHeading()), speed))
end

function Character.flatten(self: Self, direction: vector): vector
  return direction - self.up * vector.dot(direction, self.up)
end

-- Also turns the object `share` of the way there, by the shortest rotation, which keeps its heading.
function Character.findUp(self: Self, share: number)
  local ownUp = vector.create(object.getYAxis(self.object))
  local gravity = self:getGravity()
  self.up = self.surfaceUp or (if gravity == vector.zero then ownUp else -vector.normalize(gravity))
  local x, y, z, w = math.quaternionFromTo(ownUp, self.up)
  object.rotateQuaternion(self.object, x * share, y * share, z * share, math.interpolate(1, w, share))
end

function Character.walk(self: Self, dt: number)
  self.velocity += (self:getWish() - self:flatten(self.velocity)) * (1 - math.exp(-self.friction * dt))
end

-- Steering never adds speed beyond a walk's, and never takes away that of a blast or a swing.
function Character.steer(self: Self, control: number, dt: number)
  local wish = self:getWish()
  local direction = vector.create(math.vectorNormalize(wish))
  local lacking = vector.magnitude(wish) - vector.dot(self.velocity, direction)
  self.velocity += direction * math.clamp(lacking, 0, control * dt)
  self.velocity *= math.exp(-self.airDrag * dt)
end

function Character.jumpIfWanted(self: Self, isStanding: boolean, dt: number)
  if self.jumpTimeLeft > 0 and (isStanding or self.groundTimeLeft > 0) then
    local fall = math.min(vector.dot(self.velocity, self.up), 0) -- of a late jump, which must be no lower
    self.velocity += self.up * (self.jumpSpeed - fall)
    self.jumpTimeLeft, self.groundTimeLeft = 0, 0
    effects.play(self.jumpSound, self.object, self.volume)
  else
    self.jumpTimeLeft = math.max(self.jumpTimeLeft - dt, 0)
    self.groundTimeLeft = if isStanding then self.jumpGrace else math.max(self.groundTimeLeft - dt, 0)
  end
end

function Character.slide(self: Self)
  local wasInAir = dynamics.getGround(self.object) == nil
  local speed = math.min(vector.magnitude(self.velocity), self.topSpeed)
  local given = vector.create(math.vectorSetLength(self.velocity, speed))
  local gait = { up = self.up, maxSlope = self.maxSlope, stepHeight = self.stepHeight, mass = self.mass }
  self.velocity = vector.create(dynamics.moveAndSlide(self.object, given, gait))

  local stopped = given - self.velocity
  if vector.magnitude(stopped) > self.minBounceSpeed then
    self.velocity -= stopped * self.bounce
  end
  if wasInAir and dynamics.getGround(self.object) then
    object.sendEvent(self.object, "*", "onLand", math.max(-vector.dot(given, self.up), 0))
  end
end

return Character
