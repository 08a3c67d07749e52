-- An orbiting camera that glides between two objects with the `view` behaviour.
-- This object is the pivot: it takes the view's place and angle, and its child, the eye, stands back along its +Z.

local CameraRig = {
  order = 1, -- after whatever moves the views
  properties = {
    eye = { type = "object", doc = "The child with the camera" },
    systemView = { type = "object", doc = "The view that it starts in" },
    shipView = { type = "object", doc = "The view that follows the ship" },
    followOnThrust = { type = "boolean", default = true, doc = "The first thrust switches to the ship's view" },
    switchTime = { type = "number", default = 1.5, min = 0.01, unit = "s", doc = "From one view to the other" },
    lag = { type = "number", default = 0.12, min = 0.001, unit = "s", doc = "Softens turns and zooms" },
    turnRate = { type = "number", default = 70, unit = "deg/s", doc = "By the keys" },
    dragAngle = { type = "number", default = 180, unit = "deg", doc = "For a drag right across the window" },
    zoomRate = { type = "number", default = 2, min = 1, doc = "The factor for each second on the keys" },
    zoomNotch = { type = "number", default = 1.12, min = 1, doc = "The factor for each notch of the wheel" },
  },
  -- `progress` runs from 0 to 1 in each switch.
  state = { following = false, hasSwitched = false, progress = 1, pointer = vector.zero },
}

type Self = Behaviour<typeof(CameraRig), {
  eye: Object,
  systemView: Object,
  shipView: Object,
  followOnThrust: boolean,
  switchTime: number,
  lag: number,
  turnRate: number,
  dragAngle: number,
  zoomRate: number,
  zoomNotch: number,
  following: boolean,
  hasSwitched: boolean,
  progress: number,
  pointer: vector,
}>

function CameraRig.onInit(self: Self)
  self:approachView(1, 1)
end

function CameraRig.onEnterFrame(self: Self, dt: number)
  local firstThrust = self.followOnThrust and not self.hasSwitched and input.wasPressed("thrust")
  if firstThrust or input.wasPressed("switchView") then
    self.following = not self.following
    self.hasSwitched = true
    self.progress = 0
  end

  local drag = self:readDrag() * self.dragAngle / 2 -- the window is 2 across
  local yaw = input.getAxis("viewYaw") * self.turnRate * dt - drag.x
  local pitch = input.getAxis("viewPitch") * self.turnRate * dt - drag.y
  local zoom = self.zoomRate ^ (input.getAxis("zoom") * dt) * self.zoomNotch ^ input.getAxis("zoomNotch")
  self:getView():adjust(yaw, pitch, zoom)
end

function CameraRig.onLateFrame(self: Self, dt: number)
  local share = self:advanceSwitch(dt)
  self:approachView(share, math.min(share, 1 - math.exp(-dt / self.lag)))
end

-- The `self` of the present view.
function CameraRig.getView(self: Self): any
  return object.getBehaviour(if self.following then self.shipView else self.systemView, "view")
end

-- How far the pointer was dragged in this tick.
function CameraRig.readDrag(self: Self): vector
  local x, y = input.getPointer()
  local last = self.pointer
  self.pointer = vector.create(x, y, 0)
  local dragging = input.isDown("viewDrag") and not input.wasPressed("viewDrag")
  return if dragging then self.pointer - last else vector.zero
end

-- Returns the share of the remaining way to go in this tick. Going by shares, the camera arrives on time though the
-- view moves, and a switch in mid-flight makes no jump.
function CameraRig.advanceSwitch(self: Self, dt: number): number
  local leftBefore = 1 + math.cos(self.progress * math.pi) -- a cosine eases both ends
  self.progress = math.min(self.progress + dt / self.switchTime, 1)
  return if self.progress < 1 then 1 - (1 + math.cos(self.progress * math.pi)) / leftBefore else 1
end

function CameraRig.approachView(self: Self, moveShare: number, aimShare: number)
  local view = self:getView()
  object.translateTo(self.object, vector.create(object.getTranslation(view.object)), object.kGlobalSpace, moveShare)
  local x, y, z, w = object.getRotationQuaternion(view.object)
  object.rotateToQuaternion(self.object, x, y, z, w, object.kGlobalSpace, aimShare)
  object.translateTo(self.eye, 0, 0, view.distance, object.kParentSpace, aimShare)
end

return CameraRig
