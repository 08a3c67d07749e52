-- Circles a target at the player's will: by the look actions or a drag, and in and out by the keys or the wheel.

local boom = require("boom")
local lookInput = require("lookInput")

local OrbitCamera = {
  order = 10, -- after whatever moves the target
  properties = boom.withProperties(lookInput.withProperties {
    target = { type = "object", doc = "What it circles. Without one, it circles `focus`" },
    focus = { type = "vector", unit = "m", doc = "The point that it looks at, from the target along the world's axes" },
    yaw = { type = "number", default = 0, unit = "deg", doc = "0 looks along -Z" },
    pitch = { type = "number", default = 20, min = -90, max = 90, unit = "deg", doc = "Above the horizon" },
    minPitch = { type = "number", default = -85, min = -90, max = 90, unit = "deg", doc = "The lowest angle" },
    maxPitch = { type = "number", default = 85, min = -90, max = 90, unit = "deg", doc = "The highest angle" },
    distance = { type = "number", default = 10, min = 0.1, unit = "m", doc = "From the focus" },
    minDistance = { type = "number", default = 2, min = 0.1, unit = "m", doc = "Zoomed right in" },
    maxDistance = { type = "number", default = 500, min = 0.1, unit = "m", doc = "Zoomed right out" },
    zoomRate = { type = "number", default = 2, min = 1, doc = "The factor for each second on the keys" },
    notchFactor = { type = "number", default = 1.12, min = 1, doc = "The factor for each notch of the wheel" },
    drag = { type = "action", default = "viewDrag", doc = "While it is held, the pointer turns the view" },
    capturesPointer = { type = "boolean", default = false, doc = "The mouse is hidden, and turns it with no drag" },
    zoom = { type = "action", default = "zoom", doc = "In" },
    zoomNotch = { type = "action", default = "zoomNotch", doc = "In, by one notch" },
  }),
  state = { center = vector.zero }, -- where the target was last seen
}

type Self = Behaviour<typeof(OrbitCamera), boom.Fields & lookInput.Fields & {
  target: Object?,
  focus: vector,
  yaw: number,
  pitch: number,
  minPitch: number,
  maxPitch: number,
  distance: number,
  minDistance: number,
  maxDistance: number,
  zoomRate: number,
  notchFactor: number,
  drag: string,
  zoom: string,
  zoomNotch: string,
  center: vector,
}>

function OrbitCamera.onInit(self: Self)
  self:onLateFrame(0)
end

function OrbitCamera.onEnterFrame(self: Self, dt: number)
  local right, up = lookInput.read(self, dt, self.capturesPointer or input.isDown(self.drag))
  local zoom = self.zoomRate ^ (input.getAxis(self.zoom) * dt) * self.notchFactor ^ input.getAxis(self.zoomNotch)
  self.yaw -= right
  self.pitch = math.max(math.min(self.pitch - up, self.maxPitch), self.minPitch)
  self.distance = math.max(math.min(self.distance / zoom, self.maxDistance), self.minDistance)
end

function OrbitCamera.onLateFrame(self: Self, dt: number)
  local subject = self.object
  if self.target and object.isAlive(self.target) then
    subject = self.target
    self.center = vector.create(object.getTranslation(subject))
  end
  object.setRotation(self.object, -self.pitch, self.yaw, 0)
  local offset = vector.create(object.getZAxis(self.object)) * self.distance
  object.setTranslation(self.object, boom.extend(self, subject, self.center + self.focus, offset, dt))
end

function OrbitCamera.onDestroy(self: Self)
  lookInput.release(self)
end

return OrbitCamera
