-- Tells whoever enters its sensor to come back here after dying. `std:respawn` on the visitor does the rest.

local damage = require("damage")
local effects = require("effects")

local Checkpoint = {
  properties = {
    tag = { type = "string", default = "player", meaning = "tag", doc = "Who may use it" },
    offset = { type = "vector", unit = "m", doc = "Where the visitor reappears, in the checkpoint's own space" },
    healing = { type = "number", default = 0, min = 0, unit = "hp", doc = "Given at each visit" },
    reachedTint = { type = "color", default = "#60ff80", doc = "Its tint once it has been reached" },
    sound = { type = "sound", default = "sounds/checkpoint", doc = "As it is first reached" },
    volume = { type = "number", default = 1, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = { reached = false },
}

type Self = Behaviour<typeof(Checkpoint), {
  tag: string,
  offset: vector,
  healing: number,
  reachedTint: vector,
  sound: string,
  volume: number,
  reached: boolean,
}>

function Checkpoint.onOverlapBegin(self: Self, other: Object)
  if object.hasTag(other, self.tag) then
    if not self.reached then
      local at = vector.create(object.getTranslation(self.object))
      effects.flash(at, self.reachedTint, 1.5)
      effects.play(self.sound, at, self.volume)
    end
    self.reached = true
    object.setTint(self.object, self.reachedTint)
    damage.heal(other, self.healing)
    local point =
      vector.create(object.transformPoint(self.object, self.offset, object.kLocalSpace, object.kGlobalSpace))
    object.sendEvent(other, "*", "onCheckpoint", self.object, point)
  end
end

function Checkpoint.onReload(self: Self)
  if self.reached then
    object.setTint(self.object, self.reachedTint)
  end
end

return Checkpoint
