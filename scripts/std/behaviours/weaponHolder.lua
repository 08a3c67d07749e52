-- Points a weapon at what its object aims at, so that whatever fires along the weapon hits the middle of the view.

local aim = require("aim")

local WeaponHolder = {
  order = 15, -- after the camera
  properties = {
    weapon = { type = "object", doc = "A child of the head, which shoots along its -Z" },
    hipOffset = { type = "vector", default = vector.create(0.34, -0.3, -0.3), unit = "m", doc = "From the head" },
    sightsOffset = { type = "vector", default = vector.create(0, -0.14, -0.3), unit = "m", doc = "Down the sights" },
    easeTime = { type = "number", default = 0.06, min = 0.001, unit = "s", doc = "Softens its moves" },
    range = { type = "number", default = 200, min = 0, unit = "m", doc = "How far it looks for a target" },
    minRange = { type = "number", default = 2, min = 0, unit = "m", doc = "Nearer than this, it points straight on" },
  },
  state = { isAiming = false },
}

type Self = Behaviour<typeof(WeaponHolder), {
  weapon: Object?,
  hipOffset: vector,
  sightsOffset: vector,
  easeTime: number,
  range: number,
  minRange: number,
  isAiming: boolean,
}>

function WeaponHolder.onInit(self: Self)
  self:onLateFrame(math.huge) -- no easing into the first frame
end

function WeaponHolder.onLateFrame(self: Self, dt: number)
  local weapon = self.weapon
  if not weapon or not object.isAlive(weapon) then
    return
  end
  local share = 1 - math.exp(-dt / self.easeTime)
  object.translateTo(weapon, if self.isAiming then self.sightsOffset else self.hipOffset, object.kParentSpace, share)

  local head = aim.getHead(self.object)
  local target = aim.cast(self.object, self.range)
  if vector.magnitude(target - vector.create(object.getTranslation(head))) > self.minRange then
    object.lookAtWithUp(weapon, target, vector.create(object.getYAxis(head)), object.kGlobalSpace, share)
  else
    object.rotateTo(weapon, 0, 0, 0, object.kParentSpace, share)
  end
end

function WeaponHolder.onSights(self: Self, isAiming: boolean)
  self.isAiming = isAiming
end

return WeaponHolder
