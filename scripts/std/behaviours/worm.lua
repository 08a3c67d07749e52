-- The head of a worm, which steers for its prey and drags a chain of segments. If a segment is destroyed the chain
-- closes up; if the head is, all go.

local hunter = require("hunter")
local steering = require("steering")

local Worm = {
  properties = hunter.withProperties {
    speed = { type = "number", default = 8, min = 0, unit = "m/s", meaning = "speed", doc = "It never stops" },
    agility = {
      type = "number",
      default = 4,
      min = 0,
      unit = "rad/s",
      meaning = "turnRate",
      doc = "Its tightest circle is speed / agility",
    },
    segment = { type = "prefab", default = "wormSegment", doc = "What its body is made of" },
    length = { type = "number", default = 10, min = 0, max = 1000, doc = "How many segments it grows" },
    spacing = { type = "number", default = 1, min = 0.01, unit = "m", doc = "From each segment to the one ahead" },
  },
  state = { segments = {} }, -- from the neck back, the destroyed ones too, so that they do not grow again
}

type Self = Behaviour<typeof(Worm), hunter.Fields & {
  speed: number,
  agility: number,
  segment: string,
  length: number,
  spacing: number,
  segments: { Object },
}>

function Worm.onInit(self: Self)
  self:resize(self.length)
end

function Worm.onReload(self: Self)
  self:resize(self.length)
end

function Worm.onEnterFrame(self: Self, dt: number)
  local prey = steering.findPrey(self.object, self.target, self.targetTag)
  if prey then
    -- The fraction `agility dt / θ` of the angle θ that is left is `agility dt` radians, and never more than θ.
    steering.turnToward(self.object, steering.getDirectionTo(self.object, prey), math.deg(self.agility * dt))
  end
  steering.advance(self.object, self.speed * dt)
  self:dragSegments()
end

function Worm.onDestroy(self: Self)
  self:resize(0)
end

function Worm.resize(self: Self, length: number)
  while #self.segments > length do
    scene.destroy(table.remove(self.segments) :: Object)
  end
  local head = vector.create(object.getTranslation(self.object))
  local back = vector.create(object.getZAxis(self.object))
  for index = #self.segments + 1, length do
    self.segments[index] = scene.spawn { prefab = self.segment, translation = head + back * self.spacing * index }
  end
  self:dragSegments()
end

function Worm.dragSegments(self: Self)
  local ahead = self.object
  for _, segment in self.segments do
    if object.isAlive(segment) then
      local anchor = vector.create(object.getTranslation(ahead))
      object.lookAtWithUp(segment, anchor, vector.create(object.getYAxis(ahead)))
      object.setTranslation(segment, anchor + vector.create(object.getZAxis(segment)) * self.spacing)
      ahead = segment
    end
  end
end

return Worm
