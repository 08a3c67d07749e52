-- Gives a rock of 1 m radius a gravity of its own, which reaches as far above its surface whatever its scale.

local Asteroid = {
  properties = {
    strength = { type = "number", default = 18, min = 0, unit = "m/s²", doc = "Of its pull" },
    reach = { type = "number", default = 4, min = 0, unit = "m", doc = "Above its surface" },
  },
}

type Self = Behaviour<typeof(Asteroid), { strength: number, reach: number }>

function Asteroid.onInit(self: Self)
  local radius = object.getScale(self.object)
  dynamics.setAttractor(self.object, { strength = self.strength, range = radius + self.reach })
end

Asteroid.onReload = Asteroid.onInit

return Asteroid
