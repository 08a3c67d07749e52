-- Looking about with three nested objects: this one gives up, its child turns left and right, and that one's child
-- nods. Each turns about one axis of its parent, so there is no gimbal lock, wherever up is.

local LookRig = {
  properties = {
    yawObject = { type = "object", doc = "The child that turns left and right" },
    pitchObject = { type = "object", doc = "Its child, the head, which turns up and down" },
    eye = { type = "object", doc = "The camera that it aims by; by default, the head" },
    yaw = { type = "number", default = 0, unit = "deg", doc = "Left of where this object faces" },
    pitch = { type = "number", default = 0, min = -90, max = 90, unit = "deg", doc = "Above the horizon" },
    maxPitch = { type = "number", default = 90, min = 0, max = 90, unit = "deg", doc = "Both up and down" },
  },
}

type Self = Behaviour<
  typeof(LookRig),
  { yawObject: Object, pitchObject: Object, eye: Object?, yaw: number, pitch: number, maxPitch: number }
>

function LookRig.onInit(self: Self)
  assert(self.yawObject and self.pitchObject, "lookRig needs a yawObject, and a pitchObject that is its child")
  self:turnTo(self.yaw, self.pitch)
end

function LookRig.onReload(self: Self)
  self:turnTo(self.yaw, self.pitch)
end

-- In degrees.
function LookRig.onLook(self: Self, right: number, up: number)
  self:turnTo(self.yaw - right, self.pitch + up)
end

function LookRig.onLookAt(self: Self, point: vector)
  local offset = point - vector.create(object.getTranslation(self.pitchObject))
  local x, y, z = object.transformVector(self.object, offset, object.kGlobalSpace, object.kLocalSpace)
  self:turnTo(math.deg(math.atan2(-x, -z)), math.deg(math.atan2(y, math.sqrt(x * x + z * z))))
end

function LookRig.turnTo(self: Self, yaw: number, pitch: number)
  self.yaw = (yaw + 180) % 360 - 180
  self.pitch = math.clamp(pitch, -self.maxPitch, self.maxPitch)
  object.setRotation(self.yawObject, 0, self.yaw, 0, object.kParentSpace)
  object.setRotation(self.pitchObject, self.pitch, 0, 0, object.kParentSpace)
end

return LookRig
