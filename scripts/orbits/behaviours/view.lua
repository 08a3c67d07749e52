-- A place for the camera to look at, and the angle and distance to look from. It turns with its parent.
-- The player's turning and zooming change these properties, so each view is found again as it was left.

local View = {
  properties = {
    yaw = { type = "number", default = 0, unit = "deg", doc = "0 looks the way that the parent faces" },
    pitch = { type = "number", default = 20, unit = "deg", doc = "Above the parent's horizon" },
    minPitch = { type = "number", default = -85, min = -90, max = 90, unit = "deg", doc = "The lowest angle" },
    distance = { type = "number", default = 20, min = 0.1, unit = "m", doc = "From here to the camera" },
    minDistance = { type = "number", default = 8, min = 0.1, unit = "m", doc = "Zoomed right in" },
    maxDistance = { type = "number", default = 100, min = 0.1, unit = "m", doc = "Zoomed right out" },
  },
}

type Self = Behaviour<
  typeof(View),
  { yaw: number, pitch: number, minPitch: number, distance: number, minDistance: number, maxDistance: number }
>

function View.onInit(self: Self)
  self:aim()
end

function View.onReload(self: Self)
  self:aim()
end

-- The angles are in degrees, and a `zoom` of 2 halves the distance.
function View.adjust(self: Self, yaw: number, pitch: number, zoom: number)
  self.yaw += yaw
  self.pitch = math.clamp(self.pitch + pitch, self.minPitch, 90)
  self.distance = math.max(math.min(self.distance / zoom, self.maxDistance), self.minDistance)
  self:aim()
end

function View.aim(self: Self)
  object.setRotation(self.object, -self.pitch, self.yaw, 0, object.kParentSpace)
end

return View
