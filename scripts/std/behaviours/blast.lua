-- An explosion. As it is spawned it damages and pushes all within its radius; then its flash fades and it is gone.

local damage = require("damage")
local effects = require("effects")
local stats = require("stats")

local Blast = {
  properties = {
    radius = {
      type = "number",
      default = 4,
      min = 0.01,
      unit = "m",
      meaning = "range",
      doc = "It hits what reaches in this far",
    },
    damage = {
      type = "number",
      default = 50,
      min = 0,
      unit = "hp",
      meaning = "damage",
      doc = "Times the source's blastDamage stat",
    },
    impulse = { type = "number", default = 500, min = 0, unit = "N s", doc = "The push away from the centre" },
    source = { type = "object", doc = "Who set it off" },
    hurtsSource = { type = "boolean", default = true, doc = "If not, the source is only pushed" },
    targetTag = { type = "string", doc = "If set, only objects with this tag are damaged" },
    flashTime = { type = "number", default = 0.2, min = 0.01, unit = "s", doc = "Until it is gone" },
    fireball = { type = "number", default = 1, min = 0, doc = "The scale of its fire and its bang; 0 for none" },
    volume = { type = "number", default = 1, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = { age = 0 },
}

type Self = Behaviour<typeof(Blast), {
  radius: number,
  damage: number,
  impulse: number,
  source: Object?,
  hurtsSource: boolean,
  targetTag: string,
  flashTime: number,
  fireball: number,
  volume: number,
  age: number,
}>

local FIREBALL_RADIUS = 3.5 -- m, at a scale of 1

function Blast.onInit(self: Self)
  local center = vector.create(object.getTranslation(self.object))
  local source = if object.isAlive(self.source) then self.source else nil
  local amount = self.damage * (if source then stats.get(source, "blastDamage", 1) else 1)

  local isHurt: { [Object]: boolean } = {} -- several parts may share one health
  for _, other in scene.findInSphere(center, self.radius, { ignore = self.object }) do
    -- The push comes first, so that the pieces of what it kills fly outward.
    self:push(other, center)
    local health = damage.findHealth(other)
    if health and not isHurt[health.object] and self:hurts(health.object) then
      isHurt[health.object] = true
      damage.deal(other, amount, source)
    end
  end
  self:showFlash()
  effects.explosion(center, self.fireball * self.radius / FIREBALL_RADIUS, self.volume)
end

function Blast.onEnterFrame(self: Self, dt: number)
  self.age += dt
  if self.age >= self.flashTime then
    scene.destroy(self.object)
  else
    self:showFlash()
  end
end

function Blast.hurts(self: Self, other: Object): boolean
  return (self.hurtsSource or other ~= self.source) and (self.targetTag == "" or object.hasTag(other, self.targetTag))
end

function Blast.push(self: Self, other: Object, center: vector)
  local away = vector.create(object.getTranslation(other)) - center
  if vector.magnitude(away) < math.kEpsilon then
    away = vector.create(object.getYAxis(self.object)) -- at the very centre no way is outward
  end
  local impulse = vector.normalize(away) * self.impulse
  if dynamics.getMass(other) > 0 then
    dynamics.addLinearImpulse(other, impulse)
  end
  object.sendEventImmediate(other, "*", "onImpulse", impulse)
end

-- Its shape starts as large as the blast, to show what was hit, and collapses.
function Blast.showFlash(self: Self)
  object.setUniformScale(self.object, 2 * self.radius * (1 - math.ease("quadIn", self.age / self.flashTime)))
end

return Blast
