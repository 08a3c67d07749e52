-- The look of a warp gate, and a way out for one whose std:warpGate leads nowhere.

local Gate = {
  properties = {
    color = { type = "color", default = "#b060ff", doc = "Of its vortex and lamps" },
    swirl = {
      type = "number",
      default = 8,
      min = -60,
      max = 60,
      unit = "rpm",
      meaning = "turnRate",
      doc = "How fast its ring turns",
    },
    reach = { type = "number", default = 60, min = 10, max = 1000, unit = "m", doc = "Straight on, if it has no exit" },
    wheel = { type = "object", doc = "The part that turns" },
  },
}

type Self = Behaviour<typeof(Gate), { color: vector, swirl: number, reach: number, wheel: Object, outlet: Object? }>

function Gate.onInit(self: Self)
  object.setTint(self.wheel, self.color)
  object.setTint(object.findChild(self.wheel, "lamps") or self.wheel, self.color)

  if self.outlet then
    scene.destroy(self.outlet)
    self.outlet = nil
  end
  local warp = object.getBehaviour(self.object, "std:warpGate")
  if not (warp.exit or warp.scene) then
    local _, _, depth = object.getScale(self.object)
    local outlet = scene.spawn {
      prefab = "warpExit",
      translation = { 0, 0, -self.reach / depth },
      scale = 1,
      tint = self.color,
      children = { lamps = { tint = self.color } },
    }
    object.setParent(outlet, self.object)
    self.outlet = outlet
  end
end

Gate.onReload = Gate.onInit

function Gate.onEnterFrame(self: Self, dt: number)
  object.rotate(self.wheel, 0, 0, self.swirl * 6 * dt, object.kLocalSpace)
end

function Gate.onOverlapBegin(self: Self, other: Object)
  local warp = object.getBehaviour(self.object, "std:warpGate")
  local leadsNowhere = not (warp.exit or warp.scene)
  if self.outlet and leadsNowhere and object.hasTag(other, "player") and not table.find(warp.arrivals, other) then
    warp:send(other, self.outlet)
  end
end

return Gate
