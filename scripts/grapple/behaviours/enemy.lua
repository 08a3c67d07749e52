-- What all enemies share: a reward, a flash when hit, a shove with each bite, and a way of meeting the ground.

local damage = require("@std/damage")
local effects = require("@std/effects")

local Enemy = {
  order = 5, -- after it has moved
  properties = {
    points = { type = "number", default = 100, min = 0, doc = "For killing it" },
    healing = { type = "number", default = 8, min = 0, unit = "hp", doc = "For its killer" },
    size = { type = "number", default = 1, min = 0.1, doc = "Of its explosion" },
    body = { type = "object", doc = "The child that flashes when it is hit" },
    knock = { type = "number", default = 450, min = 0, unit = "N s", doc = "Pushes it and what it bites apart" },
    burrows = { type = "boolean", default = false, doc = "It goes through the ground; if not, over it" },
    altitude = { type = "number", default = 1, min = 0, unit = "m", doc = "The least above the ground" },
    climb = { type = "number", default = 14, min = 0, unit = "m/s", doc = "How fast it rises over a cliff" },
  },
}

type Self = Behaviour<typeof(Enemy), {
  points: number,
  healing: number,
  size: number,
  body: Object,
  knock: number,
  burrows: boolean,
  altitude: number,
  climb: number,
  island: any,
  isBuried: boolean?,
}>

local UP = vector.create(0, 1, 0)
local DUST = vector.create(0.9, 0.65, 0.35)
local FLASH = vector.create(4, 6, 3)
local FLASH_TIME = 0.1 -- s
local LEVELLING = 5 -- 1/s: how fast it rolls upright again after a turn

function Enemy.onInit(self: Self)
  self.island = object.getBehaviour(scene.find("island") :: Object, "island")
end

function Enemy.onEnterFrame(self: Self, dt: number)
  local at = vector.create(object.getTranslation(self.object))
  object.lookAt(self.object, at + vector.create(object.getDirection(self.object)), object.kGlobalSpace, LEVELLING * dt)
  local ground = self.island:getHeightAt(at)
  if not self.burrows then
    object.translate(self.object, UP * math.clamp(ground + self.altitude - at.y, 0, self.climb * dt))
    return
  end
  local isBuried = at.y < math.max(ground, 0)
  if self.isBuried == not isBuried then
    if ground < 0 then
      effects.splash(at, self.size, 0.3)
    else
      effects.dust(at, UP, DUST, 2 * self.size)
    end
  end
  self.isBuried = isBuried
end

-- The victim sends it.
function Enemy.onBite(self: Self, victim: Object)
  local way = vector.create(object.getTranslation(victim)) - vector.create(object.getTranslation(self.object))
  local impulse = vector.create(math.vectorSetLength(way, self.knock))
  object.sendEvent(victim, "*", "onImpulse", impulse)
  object.sendEvent(self.object, "*", "onImpulse", -3 * impulse)
end

function Enemy.onDamage(self: Self)
  object.setTint(self.body, FLASH)
  timer.after(self, FLASH_TIME, "endFlash")
end

function Enemy.endFlash(self: Self)
  object.setTint(self.body, vector.one)
end

function Enemy.onKill(self: Self, killer: Object?)
  if killer then
    damage.heal(killer, self.healing)
  end
  effects.explosion(vector.create(object.getTranslation(self.object)), self.size)
  scene.broadcast("onScore", self.points)
  if object.hasTag(self.object, "boss") then
    scene.broadcast("onWormSlain")
  end
end

return Enemy
