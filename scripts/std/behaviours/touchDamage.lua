-- Damages what it overlaps, at once and then again at intervals: an enemy's body, spikes, lava.

local damage = require("damage")

local TouchDamage = {
  properties = {
    damage = { type = "number", default = 10, min = 0, unit = "hp", meaning = "damage", doc = "Each time" },
    interval = {
      type = "number",
      default = 1,
      min = 0,
      unit = "s",
      meaning = "delay",
      doc = "Between two hurts of one victim",
    },
    targetTag = {
      type = "string",
      default = "player",
      meaning = "tag",
      doc = "Whom it hurts; if empty, all that have health",
    },
    once = { type = "boolean", default = false, meaning = "once", doc = "It is destroyed by hurting something" },
  },
  state = { spared = {} }, -- the set of those that it hurt less than an interval ago
}

type Self = Behaviour<
  typeof(TouchDamage),
  { damage: number, interval: number, targetTag: string, once: boolean, spared: { [Object]: boolean } }
>

function TouchDamage.onLateFrame(self: Self)
  for _, other in dynamics.getOverlaps(self.object) do
    local isTarget = self.targetTag == "" or object.hasTag(other, self.targetTag)
    if isTarget and not self.spared[other] and damage.deal(other, self.damage, self.object) then
      if self.once then
        scene.destroy(self.object)
        return
      end
      self.spared[other] = true
      timer.after(self, self.interval, "stopSparing", other)
    end
  end
end

function TouchDamage.stopSparing(self: Self, other: Object)
  self.spared[other] = nil
end

return TouchDamage
