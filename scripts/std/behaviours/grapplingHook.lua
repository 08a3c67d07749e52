-- A bungee from a `character` to what it aims at. The damping makes a swing reel in, where a plain spring would circle.

local aim = require("aim")
local beam = require("beam")
local effects = require("effects")

local GrapplingHook = {
  order = -10, -- before the character moves
  properties = {
    range = { type = "number", default = 60, min = 0, unit = "m", doc = "How far it reaches" },
    restLength = { type = "number", default = 1 / 3, min = 0, doc = "As a part of the character's height" },
    stiffness = { type = "number", default = 10, min = 0, unit = "1/s²", doc = "The pull for each metre of stretch" },
    maxPull = { type = "number", default = 32, min = 0, unit = "m/s²", doc = "To lift, it must be more than gravity" },
    damping = { type = "number", default = 0.025, min = 0, max = 1, doc = "The part of the speed lost in a tick" },
    control = { type = "number", default = 10, min = 0, unit = "m/s²", doc = "Steering on the rope" },
    tag = { type = "string", doc = "If set, it holds only to objects with this tag" },
    rope = { type = "prefab", default = "rope", doc = "1 m long along its Y" },
    hand = { type = "object", doc = "Where the rope is seen to start; by default, the character's centre" },
    sound = { type = "sound", default = "sounds/hook", doc = "As it takes hold" },
    volume = { type = "number", default = 0.8, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
}

-- `point` is in the frame of `anchor`, which may move.
type Hold = { anchor: Object, point: vector, rope: Object }

type Self = Behaviour<typeof(GrapplingHook), {
  range: number,
  restLength: number,
  stiffness: number,
  maxPull: number,
  damping: number,
  control: number,
  tag: string,
  rope: string,
  hand: Object?,
  sound: string,
  volume: number,
  hold: Hold?,
}>

function GrapplingHook.onInit(self: Self)
  assert(object.getBehaviour(self.object, "character"), "grapplingHook needs std:character on the same object")
end

function GrapplingHook.onEnterFrame(self: Self, dt: number)
  local hookAt = self:findHook()
  if not hookAt then
    return
  end
  local character = object.getBehaviour(self.object, "character")
  local way = hookAt - vector.create(object.getTranslation(self.object))
  local stretch = vector.magnitude(way) - self.restLength * character.height
  local pull = vector.create(math.vectorSetLength(way, math.clamp(stretch * self.stiffness, 0, self.maxPull)))
  character.velocity = character.velocity * (1 - self.damping) + pull * dt
  character:lift(self.control)
end

function GrapplingHook.onLateFrame(self: Self)
  local hookAt, hold = self:findHook(), self.hold
  if hookAt and hold then
    local hand = if self.hand and object.isAlive(self.hand) then self.hand else self.object
    beam.stretch(hold.rope, vector.create(object.getTranslation(hand)), hookAt)
  end
end

-- True throws the hook, and false lets go.
function GrapplingHook.onGrapple(self: Self, isHeld: boolean)
  self:release()
  if isHeld then
    self:throw()
  end
end

function GrapplingHook.onWarp(self: Self)
  self:release()
end

function GrapplingHook.onDestroy(self: Self)
  self:release()
end

function GrapplingHook.throw(self: Self)
  local point, anchor = aim.cast(self.object, self.range)
  if anchor and (self.tag == "" or object.hasTag(anchor, self.tag)) then
    self.hold = {
      anchor = anchor,
      point = vector.create(object.transformPoint(anchor, point, object.kGlobalSpace, object.kLocalSpace)),
      rope = scene.spawn(self.rope),
    }
    self:onLateFrame()
    effects.sparks(point, vector.create(object.getTranslation(self.object)) - point)
    effects.play(self.sound, self.object, self.volume)
  end
end

function GrapplingHook.release(self: Self)
  if self.hold then
    scene.destroy(self.hold.rope)
    self.hold = nil
  end
end

-- Where the hook is, if it holds. It lets go of what has been destroyed.
function GrapplingHook.findHook(self: Self): vector?
  local hold = self.hold
  if hold and object.isAlive(hold.anchor) and object.isAlive(hold.rope) then
    return vector.create(object.transformPoint(hold.anchor, hold.point, object.kLocalSpace, object.kGlobalSpace))
  end
  self:release()
  return nil
end

return GrapplingHook
