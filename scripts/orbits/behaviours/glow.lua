-- Keeps this object straight behind the sun as the camera sees it, and facing the camera. It carries a lit disc that
-- passes for a glow: nothing is see-through, so the disc stays beyond the stars, where it can hide nothing.

local Glow = {
  order = 2, -- after the camera has moved
  properties = {
    sun = { type = "object", doc = "What glows" },
    depth = { type = "number", default = 50, min = 1, doc = "How many times as far as the sun; more looks smaller" },
    minDistance = { type = "number", default = 7500, unit = "m", doc = "So that its lights never reach the planets" },
  },
}

type Self = Behaviour<typeof(Glow), { sun: Object, depth: number, minDistance: number }>

function Glow.onLateFrame(self: Self)
  local activeCamera = camera.getActive()
  if activeCamera then
    local eye = vector.create(object.getTranslation(activeCamera))
    local toSun = vector.create(object.getTranslation(self.sun)) - eye
    local distance = math.max(vector.magnitude(toSun) * self.depth, self.minDistance)
    object.setTranslation(self.object, eye + vector.normalize(toSun) * distance)
    object.lookAt(self.object, eye)
  end
end

return Glow
