-- The player's touch takes it. It needs a sensor.

local effects = require("@std/effects")

local Beacon = {
  properties = {
    flashColor = { type = "color", default = "#ffd060", doc = "As it is taken" },
  },
}

type Self = Behaviour<typeof(Beacon), { flashColor: vector }>

function Beacon.onOverlapBegin(self: Self, other: Object)
  if object.hasTag(other, "player") then
    effects.flash(vector.create(object.getTranslation(self.object)), self.flashColor)
    scene.broadcast("onBeaconTaken")
    scene.destroy(self.object)
  end
end

return Beacon
