-- What this game adds to std's character: its place on the island, its poses, the slam, and what a bite does to it.

local effects = require("@std/effects")
local stats = require("@std/stats")

local Hero = {
  order = 20, -- after the character moves, and after its weapon is aimed
  properties = {
    body = { type = "object", doc = "The child that holds the head and the model" },
    model = { type = "object", doc = "The child that has the model" },
    weapon = { type = "object", doc = "Its own animator sways the launcher" },
    hookHand = { type = "object", doc = "The bone that reaches along the rope" },
    gunHand = { type = "object", doc = "The bone that holds `grip`" },
    grip = { type = "object", doc = "The launcher's handle" },
    sleeve = { type = "object", doc = "Shown while the model is hidden" },
    stepTime = { type = "number", default = 0.09, min = 0.001, unit = "s", doc = "Softens steps up and down" },
    slam = { type = "prefab", doc = "The blast of a hard landing in raised gravity" },
    slamSpeed = { type = "number", default = 7.5, min = 0, unit = "m/s", doc = "A landing this fast is hard" },
    roam = { type = "number", default = 125, min = 0, unit = "m", doc = "Farther from the middle, it is pushed back" },
    tide = { type = "number", default = 2, min = 0, unit = "1/s²", doc = "That push, for each metre too far" },
  },
  state = { poses = {}, lag = 0, airTime = 0, hookHold = 0, hookAt = vector.zero },
}

type Self = Behaviour<
  typeof(Hero),
  {
    body: Object,
    model: Object,
    weapon: Object,
    hookHand: Object,
    gunHand: Object,
    grip: Object,
    sleeve: Object,
    hookHold: number, -- how far the hand has turned to the rope, from 0 to 1
    hookAt: vector,
    stepTime: number,
    slam: string,
    slamSpeed: number,
    roam: number,
    tide: number,
    poses: { [string]: boolean },
    lag: number, -- m by which the body trails the collider, along its up
    airTime: number,
    stoodAt: vector?,
  }
>

local UP = vector.create(0, 1, 0)
local REACH_TIME = 0.1 -- s for the hand to turn to the rope
local LEAST_FLIGHT = 0.12 -- s off the ground before it looks like flying

local function getIsland(): any
  return object.getBehaviour(scene.find("island") :: Object, "island")
end

function Hero.onInit(self: Self)
  local start = getIsland().start
  object.teleport(self.object, start + UP)
  object.sendEvent(self.object, "std:lookRig", "onLookAt", UP * (start.y + 6))
end

-- New land may have buried it.
function Hero.onIslandChanged(self: Self)
  local at = vector.create(object.getTranslation(self.object))
  object.teleport(self.object, at.x, math.max(at.y, getIsland():getHeightAt(at) + 1), at.z)
  self.stoodAt = nil
end

function Hero.onEnterFrame(self: Self, dt: number)
  local at = vector.create(object.getTranslation(self.object))
  local character = object.getBehaviour(self.object, "std:character")
  local outward = at - UP * at.y
  local excess = math.max(vector.magnitude(outward) - self.roam, 0)
  character.velocity -= vector.create(math.vectorSetLength(outward, excess * self.tide * dt))

  local isStanding = dynamics.getGround(self.object) ~= nil
  local rise = if isStanding and self.stoodAt then vector.dot(at - self.stoodAt, character.up) else 0
  self.stoodAt = if isStanding then at else nil
  self.lag = math.clamp(self.lag + rise, -character.stepHeight, character.stepHeight) * math.exp(-dt / self.stepTime)
  object.setTranslation(self.body, 0, -self.lag, 0, object.kParentSpace)
  object.getBehaviour(self.object, "std:footPlanter").height = character.height / 2 + self.lag

  local isSwimming = object.getBehaviour(self.object, "std:swimmer").isSwimming
  self.airTime = if isStanding or isSwimming then 0 else self.airTime + dt
  self:pose("swim", isSwimming)
  local isHooked = object.getBehaviour(self.object, "std:grapplingHook").hold ~= nil
  self:pose("fly", self.airTime > LEAST_FLIGHT and not isHooked)
  self:pose("swing", self.airTime > LEAST_FLIGHT and isHooked)
  object.getBehaviour(self.weapon, "std:animator").speed = object.getBehaviour(self.object, "std:animator").speed
end

-- One hand holds the launcher, and the other the rope.
function Hero.onLateFrame(self: Self, dt: number)
  object.setVisible(self.sleeve, not object.isVisible(self.model))
  local elbow = vector.create(object.transformPoint(self.model, 1, -1, 0.3, object.kLocalSpace, object.kGlobalSpace))
  object.reach(self.gunHand, vector.create(object.getTranslation(self.grip)), { pole = elbow })

  local hook = object.getBehaviour(self.object, "std:grapplingHook")
  local hookAt = hook:findHook()
  self.hookAt = hookAt or self.hookAt
  self.hookHold = math.clamp(self.hookHold + (if hookAt then dt else -dt) / REACH_TIME, 0, 1)
  if self.hookHold > 0 then
    object.reach(self.hookHand, self.hookAt, { weight = self.hookHold })
    hook:onLateFrame() -- the rope starts at the hand
  end
end

function Hero.onFire(self: Self)
  object.sendEvent(self.weapon, "std:animator", "onFire")
end

function Hero.pose(self: Self, clip: string, isWanted: boolean)
  if isWanted ~= (self.poses[clip] or false) then
    self.poses[clip] = isWanted
    object.sendEvent(self.object, "std:animator", if isWanted then "play" else "stop", clip)
  end
end

function Hero.onLand(self: Self, speed: number)
  if speed >= self.slamSpeed and stats.get(self.object, "gravity", 1) > 1 then
    local at = vector.create(object.getTranslation(self.object))
    scene.spawn { prefab = self.slam, translation = at, behaviours = { ["std:blast"] = { source = self.object } } }
    scene.broadcast("onShake", 1)
  end
end

function Hero.onDamage(self: Self, _amount: number, source: Object?)
  sound.play("std:sounds/hit")
  scene.broadcast("onShake", 0.8)
  scene.broadcast("onHeroHurt")
  if source then
    object.sendEvent(source, "enemy", "onBite", self.object)
  end
end

function Hero.onPowerUp(_self: Self, pickUp: Object, _stats: { string }, _factor: number, duration: number)
  local label = object.getBehaviour(pickUp, "label")
  if label then
    scene.broadcast("onEffect", label.text, object.getBehaviour(pickUp, "std:powerup").color, duration)
  end
end

function Hero.onKill(self: Self)
  effects.explosion(vector.create(object.getTranslation(self.object)), 0.6)
  object.setVisible(self.body, false)
  scene.broadcast("onHeroLost")
end

-- It lets go of everything, and is no longer prey.
function Hero.onGameOver(self: Self)
  object.removeBehaviour(self.object, "std:playerControls")
  object.removeTag(self.object, "player")
  object.sendEvent(self.object, "*", "onMove", 0, 0)
  object.sendEvent(self.object, "*", "onGrapple", false)
end

return Hero
