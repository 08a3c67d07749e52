-- Spawns an effect at its object, in time for it to be `age` seconds old in the picture.

local SHUTTER = 1 -- s

local Cue = { properties = { prefab = { type = "prefab" }, age = 0.2 } }

function Cue:onInit()
  timer.after(self, SHUTTER - self.age, "spawn")
end

function Cue:spawn()
  local tint = vector.create(object.getTint(self.object))
  object.setParent(scene.spawn { prefab = self.prefab, tint = tint }, self.object)
end

return Cue
