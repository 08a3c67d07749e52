-- Turns a warp gate's ring, and makes a way out for one whose std:warpGate leads nowhere.

local Gate = {
  properties = {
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
    outlet = { type = "object", doc = "The part that marks the way out, if it has no exit" },
  },
}

type Self = Behaviour<typeof(Gate), { swirl: number, reach: number, wheel: Object, outlet: Object }>

function Gate.onInit(self: Self)
  self:placeOutlet()
end

Gate.onReload = Gate.onInit

function Gate.onEnterFrame(self: Self, dt: number)
  object.rotate(self.wheel, 0, 0, self.swirl * 6 * dt, object.kLocalSpace)
  self:placeOutlet()
end

function Gate.onOverlapBegin(self: Self, other: Object)
  local warp = object.getBehaviour(self.object, "std:warpGate")
  if self:leadsNowhere() and object.hasTag(other, warp.tag) and not table.find(warp.arrivals, other) then
    warp:send(other, self.outlet)
  end
end

function Gate.leadsNowhere(self: Self): boolean
  local warp = object.getBehaviour(self.object, "std:warpGate")
  return not (warp.exit or warp.scene)
end

function Gate.placeOutlet(self: Self)
  local _, _, depth = object.getScale(self.object)
  object.setTranslation(self.outlet, 0, 0, -self.reach / depth, object.kParentSpace)
  object.setVisible(self.outlet, self:leadsNowhere())
end

return Gate
