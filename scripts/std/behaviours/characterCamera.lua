-- Eases the camera of a `lookRig` between first person, third person and the sights, and keeps it out of walls.

local aim = require("aim")
local boom = require("boom")

local CharacterCamera = {
  order = 10, -- after whatever moves the character
  properties = boom.withProperties {
    firstPerson = { type = "boolean", default = false, doc = "Which view it is in" },
    offset = {
      type = "vector",
      default = vector.create(0.7, 0.4, 4),
      unit = "m",
      doc = "Right of, above and behind the head",
    },
    fov = { type = "number", default = 65, min = 1, max = 179, unit = "deg", doc = "Vertical" },
    sightsFov = { type = "number", default = 35, min = 1, max = 179, unit = "deg", doc = "Down the sights" },
    easeTime = { type = "number", default = 0.08, min = 0.001, unit = "s", doc = "Softens each change of view" },
    model = { type = "object", doc = "What is hidden while the camera is close" },
    hideDistance = { type = "number", default = 2, min = 0, unit = "m", doc = "From the head" },
  },
  -- `outside` and `zoom` ease from 0 to 1: into third person, and into the sights.
  state = { isAiming = false, outside = 0, zoom = 0 },
}

type Self = Behaviour<typeof(CharacterCamera), boom.Fields & {
  firstPerson: boolean,
  offset: vector,
  fov: number,
  sightsFov: number,
  easeTime: number,
  model: Object?,
  hideDistance: number,
  isAiming: boolean,
  outside: number,
  zoom: number,
}>

function CharacterCamera.onInit(self: Self)
  local head, eye = aim.getHead(self.object)
  assert(head ~= eye, "characterCamera needs std:lookRig on the same object, with a camera as its eye")
  self:onLateFrame(math.huge) -- no easing into the first frame
end

function CharacterCamera.onLateFrame(self: Self, dt: number)
  local share = 1 - math.exp(-dt / self.easeTime)
  self.outside = math.interpolate(self.outside, if self.firstPerson or self.isAiming then 0 else 1, share)
  self.zoom = math.interpolate(self.zoom, if self.isAiming then 1 else 0, share)

  local head, eye = aim.getHead(self.object)
  local headAt = vector.create(object.getTranslation(head))
  object.setTranslation(eye, boom.extend(self, self.object, headAt, self:getOffset(head) * self.outside, dt))
  camera.setFov(eye, math.interpolate(self.fov, self.sightsFov, self.zoom))
  if self.model and object.isAlive(self.model) then
    object.setVisible(self.model, object.getDistanceToObject(eye, head) > self.hideDistance)
  end
end

function CharacterCamera.onSwitchView(self: Self)
  self.firstPerson = not self.firstPerson
end

function CharacterCamera.onSights(self: Self, isAiming: boolean)
  self.isAiming = isAiming
end

-- Looking down, the camera leaves the shoulder, so that a rocket fired straight down lands between the feet.
function CharacterCamera.getOffset(self: Self, head: Object): vector
  local pitch = object.getRotation(head, object.kParentSpace)
  local shoulder = math.cos(math.rad(math.min(pitch, 0)))
  local offset = self.offset * vector.create(shoulder, shoulder, 1)
  return vector.create(object.transformVector(head, offset, object.kLocalSpace, object.kGlobalSpace))
end

return CharacterCamera
