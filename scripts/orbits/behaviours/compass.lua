-- Turns about its own up toward the nearest object with a tag, even one beyond the horizon. With none, it hides.

local Compass = {
  properties = {
    tag = { type = "string", default = "beacon", doc = "What it points at" },
    response = { type = "number", default = 12, min = 0, unit = "1/s", doc = "How soon it swings round" },
  },
}

type Self = Behaviour<typeof(Compass), { tag: string, response: number }>

function Compass.onLateFrame(self: Self, dt: number)
  local nearest: Object?, least = nil, math.huge
  for _, other in scene.findTagged(self.tag) do
    local distance = object.getDistanceToObject(self.object, other)
    if distance < least then
      nearest, least = other, distance
    end
  end

  object.setVisible(self.object, nearest ~= nil)
  if nearest then
    local place = vector.create(object.getTranslation(nearest))
    local x, _, z = object.transformPoint(self.object, place, object.kGlobalSpace, object.kLocalSpace)
    local yaw = math.deg(math.atan2(-x, -z))
    object.rotate(self.object, 0, yaw * (1 - math.exp(-self.response * dt)), 0, object.kLocalSpace)
  end
end

return Compass
