-- Breaks a rigid body into its parts, which are its descendants that have a shape. A graze sheds the parts near the
-- contact; a hard hit shatters and explodes the whole.

local damage = require("damage")
local effects = require("effects")
local hierarchy = require("hierarchy")

local Breakup = {
  order = 100, -- after the engines have set its velocity, and after the others have heard `onKill`
  properties = {
    safeSpeed = { type = "number", default = 4, min = 0, unit = "m/s", doc = "A slower impact does no harm" },
    shatterSpeed = { type = "number", default = 25, min = 0, unit = "m/s", doc = "An impact this fast is the end" },
    reach = { type = "number", default = 2, min = 0, unit = "m", doc = "Of the hardest graze; slower ones reach less" },
    explodes = { type = "boolean", default = true, doc = "As it shatters" },
    explosion = { type = "prefab", default = "blast", doc = "Spawned where it shatters" },
    shattersOnKill = { type = "boolean", default = true, doc = "When its std:health runs out" },
    debrisMass = { type = "number", default = 5, min = 0.001, unit = "kg", doc = "Of each part" },
    debrisLifetime = { type = "number", default = 6, min = 0, unit = "s", doc = "Until a part is gone" },
    debrisIgnores = { type = "list", of = "string", default = { "debris", "ship" }, doc = "Layers it passes through" },
    scatterSpeed = { type = "number", default = 3, min = 0, unit = "m/s", doc = "Added to a part's, outward" },
    tumble = { type = "number", default = 180, min = 0, unit = "deg/s", doc = "A part's most spin about each axis" },
    sound = { type = "sound", default = "sounds/crash", doc = "Of a graze, and louder of the end" },
    volume = { type = "number", default = 1, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = { shattered = false },
}

type Self = Behaviour<typeof(Breakup), {
  safeSpeed: number,
  shatterSpeed: number,
  reach: number,
  explodes: boolean,
  explosion: string,
  shattersOnKill: boolean,
  debrisMass: number,
  debrisLifetime: number,
  debrisIgnores: { string },
  scatterSpeed: number,
  tumble: number,
  sound: string,
  volume: number,
  shattered: boolean,
  position: vector,
  velocity: vector,
}>

function Breakup.onInit(self: Self)
  self:onEnterFrame()
end

-- By `onImpact` it has moved on from the contact, and spent the velocity that the debris should keep.
function Breakup.onEnterFrame(self: Self)
  self.position = vector.create(object.getTranslation(self.object))
  self.velocity = vector.create(dynamics.getLinearVelocity(self.object))
end

function Breakup.onImpact(self: Self, other: Object, closingSpeed: number, normal: vector, point: vector)
  if closingSpeed < self.safeSpeed or object.hasTag(other, "debris") then
    return
  elseif closingSpeed >= self.shatterSpeed then
    self:shatter(other)
    return
  end

  local severity = (closingSpeed - self.safeSpeed) / (self.shatterSpeed - self.safeSpeed)
  local travel = vector.create(object.getTranslation(self.object)) - self.position
  local parts = self:detachParts(point + travel, self.reach * severity)
  effects.sparks(point, normal)
  effects.play(self.sound, point, self.volume * math.interpolate(0.3, 0.8, severity), 1.3)
  if #parts > 0 then
    self:scatter(parts)
    object.sendEvent(self.object, "*", "onShed", parts, other)
  end
end

function Breakup.onKill(self: Self, source: Object?)
  if self.shattersOnKill then
    self:shatter(source)
  end
end

function Breakup.shatter(self: Self, cause: Object?)
  if self.shattered then
    return
  end
  self.shattered = true

  local center = vector.create(object.getTranslation(self.object))
  local parts = self:detachParts(center, math.huge)
  object.sendEventImmediate(self.object, "*", "onShatter", parts, cause)
  local health = object.getBehaviour(self.object, "health")
  if health then
    damage.deal(self.object, health.health, cause)
  end
  scene.destroy(self.object)
  effects.play(self.sound, center, self.volume)

  -- Before the parts are bodies: a push that is meant for whole ships would shoot them out of sight.
  if self.explodes then
    scene.spawn { prefab = self.explosion, translation = center }
  end
  self:scatter(parts)
end

-- The parts whose bounding spheres come within `reach` metres of the point.
function Breakup.detachParts(self: Self, point: vector, reach: number): { Object }
  local parts = {}
  for _, part in hierarchy.flatten(self.object) do
    local radius = object.getBoundingSphereRadius(part)
    local distance = vector.magnitude(vector.create(object.getBoundingSphereCenter(part)) - point)
    if part ~= self.object and radius > 0 and distance - radius <= reach then
      object.setParent(part, nil, true)
      table.insert(parts, part)
    end
  end
  return parts
end

function Breakup.scatter(self: Self, parts: { Object })
  local center = vector.create(object.getTranslation(self.object))
  for _, part in parts do
    if object.isAlive(part) then
      local outward = vector.create(object.getTranslation(part)) - center
      local velocity = self.velocity + vector.create(math.vectorSetLength(outward, self.scatterSpeed))
      local spin = vector.create(math.randomRange(-1, 1), math.randomRange(-1, 1), math.randomRange(-1, 1))
      -- Every built-in mesh fits the unit box, which is scaled with the part.
      dynamics.setCollider(part, { box = vector.one, layer = "debris", ignores = self.debrisIgnores })
      dynamics.setBody(part, { mass = self.debrisMass, velocity = velocity, spin = spin * self.tumble })
      object.addTag(part, "debris")
      object.removeBehaviour(part, "lifetime")
      object.addBehaviour(part, "lifetime", { seconds = self.debrisLifetime })
    end
  end
end

return Breakup
