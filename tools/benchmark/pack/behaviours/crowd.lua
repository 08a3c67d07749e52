-- Makes one kind of crowd on a sphere of 50 m, a part in each tick.

local Crowd = { properties = { kind = "", count = 0 }, state = { made = 0 } }

type Self = Behaviour<typeof(Crowd), { kind: string, count: number, made: number }>

local BATCH = 20000
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

local function direction(index: number, count: number): vector
  local height = (2 * index + 1) / count - 1
  local ring = math.sqrt(1 - height ^ 2)
  return vector.create(ring * math.sin(index * GOLDEN_ANGLE), height, ring * math.cos(index * GOLDEN_ANGLE))
end

function Crowd.add(self: Self, index: number)
  local place, kind = 50 * direction(index, self.count), self.kind
  local axis, rate = vector.cross(place, direction((index * 31 + 7) % self.count, self.count)), 10 + index % 50
  local body: any = { translation = place, shape = { mesh = "sphere" } }
  if kind == "still" then
    object.setTranslation(scene.spawn("pebble"), place)
  elseif kind == "carried" then
    local pebble = scene.spawn("pebble")
    object.setTranslation(pebble, place)
    object.setParent(pebble, self.object)
  elseif kind == "orbit-native" then
    body.orbit = { axis = axis + vector.one * 1e-3, speed = rate }
    scene.spawn(body)
  elseif kind == "chase" then
    body.behaviours = { pursuer = { prey = self.object, pace = 1 + index % 5 } }
    scene.spawn(body)
  elseif kind == "orbit" or kind == "sensors" then
    local feeler = { translation = place, sensor = { sphere = 0.5 }, behaviours = { feeler = {} } }
    local turner = { axis = vector.normalize(axis + vector.one * 1e-3), rate = rate }
    scene.spawn { behaviours = { turner = turner }, children = { body = if kind == "orbit" then body else feeler } }
  end
end

function Crowd.onEnterFrame(self: Self)
  for index = self.made, math.min(self.made + BATCH, self.count) - 1 do
    self:add(index)
    self.made += 1
  end
  local angle = application.getTick() / 120
  object.setTranslation(self.object, 50 * math.cos(angle), 0, 50 * math.sin(angle))
  object.setRotation(self.object, 0, math.deg(angle), 0)
  for index = 1, if self.kind == "churn" then self.count // 100 else 0 do
    object.setRotation(scene.spawn("shot"), 0, index * 3.6, 0)
  end
end

return Crowd
