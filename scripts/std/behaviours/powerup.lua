-- A pick-up that multiplies stats of whoever touches it, for a while. It needs a sensor.

local effects = require("effects")
local hierarchy = require("hierarchy")
local stats = require("stats")

local PowerUp = {
  properties = {
    stats = { type = "list", of = "string", doc = "The names of the stats that it changes" },
    factor = { type = "number", default = 2, doc = "What it multiplies them by" },
    duration = {
      type = "number",
      default = 15,
      min = 0,
      unit = "s",
      meaning = "duration",
      doc = "Of the effect, and until it is back",
    },
    tag = { type = "string", default = "player", meaning = "tag", doc = "Only an object with this tag takes it" },
    once = { type = "boolean", default = false, meaning = "once", doc = "It is destroyed when taken, as a coin is" },
    dimming = { type = "number", default = 0.25, min = 0, max = 1, doc = "Its brightness while it cannot be taken" },
    color = { type = "color", default = "#ffe8a0", meaning = "color", doc = "Of the flash as it is taken" },
    sound = { type = "sound", default = "sounds/pickup", doc = "As it is taken" },
    volume = { type = "number", default = 1, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = { available = true, dimmed = {} },
}

type Self = Behaviour<typeof(PowerUp), {
  stats: { string },
  factor: number,
  duration: number,
  tag: string,
  once: boolean,
  dimming: number,
  color: vector,
  sound: string,
  volume: number,
  available: boolean,
  dimmed: { { part: Object, tint: vector } },
}>

function PowerUp.onInit(self: Self)
  if not dynamics.hasSensor(self.object) then
    log.warning(`nothing can take the power-up {self.object}: give it a sensor, such as sensor = \{ sphere = 1 }`)
  end
end

function PowerUp.onOverlapBegin(self: Self, other: Object)
  self:offer(other)
end

function PowerUp.onReload(self: Self)
  if self.available then
    self:offerToBystanders()
  else
    self:setBrightness(self.dimming)
  end
end

function PowerUp.offer(self: Self, taker: Object)
  if not (self.available and object.hasTag(taker, self.tag)) then
    return
  end
  self.available = false

  -- The modifiers end by themselves, whatever becomes of the pick-up.
  for _, name in self.stats do
    stats.modify(taker, name, { factor = self.factor, duration = self.duration })
  end
  object.sendEvent(taker, "*", "onPowerUp", self.object, self.stats, self.factor, self.duration)
  local at = vector.create(object.getTranslation(self.object))
  effects.flash(at, self.color)
  effects.play(self.sound, at, self.volume)

  if self.once then
    scene.destroy(self.object)
  else
    self:dim()
    timer.after(self, self.duration, "comeBack")
  end
end

function PowerUp.comeBack(self: Self)
  self:setBrightness(1)
  self.available = true
  self:offerToBystanders()
end

-- What already stands on it gets no new `onOverlapBegin`.
function PowerUp.offerToBystanders(self: Self)
  for _, other in dynamics.getOverlaps(self.object) do
    self:offer(other)
  end
end

function PowerUp.dim(self: Self)
  self.dimmed = {}
  for _, part in hierarchy.flatten(self.object) do
    table.insert(self.dimmed, { part = part, tint = vector.create(object.getTint(part)) })
  end
  self:setBrightness(self.dimming)
end

function PowerUp.setBrightness(self: Self, brightness: number)
  for _, dimmed in self.dimmed do
    if object.isAlive(dimmed.part) then
      object.setTint(dimmed.part, dimmed.tint * brightness)
    end
  end
end

return PowerUp
