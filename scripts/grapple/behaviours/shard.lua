-- One of the things to gather. It heals whoever takes it.

local damage = require("@std/damage")
local effects = require("@std/effects")
local shapes = require("shapes")

local Shard = {
  properties = {
    gem = { type = "object", doc = "The child that is cut into a gem" },
    healing = { type = "number", default = 30, min = 0, unit = "hp", doc = "For the taker" },
  },
}

type Self = Behaviour<typeof(Shard), { gem: Object, healing: number }>

function Shard.onInit(self: Self)
  object.setMesh(self.gem, shapes.gem())
end

function Shard.onOverlapBegin(self: Self, other: Object)
  if object.hasTag(other, "player") then
    damage.heal(other, self.healing)
    effects.flash(vector.create(object.getTranslation(self.object)), vector.create(object.getTint(self.gem)))
    sound.play("std:sounds/checkpoint")
    scene.destroy(self.object)
    scene.broadcast("onShardTaken")
  end
end

return Shard
