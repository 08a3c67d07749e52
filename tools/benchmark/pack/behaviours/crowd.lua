-- Makes one kind of crowd on a sphere of 50 m, a part in each tick.

local Crowd = {
  properties = { kind = "", count = 0 },
  state = { made = 0, objects = {}, axes = {}, angles = {}, points = {}, aims = {}, ups = {} },
}

type Self = Behaviour<typeof(Crowd), {
  kind: string,
  count: number,
  made: number,
  objects: { Object },
  axes: { vector },
  angles: { number },
  points: { vector },
  aims: { vector },
  ups: { vector },
}>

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
  elseif kind == "sparks" and index % 1000 == 0 then
    scene.spawn { translation = place, particles = { sparks = { rate = 1000, life = 1, speed = 5 } } }
  elseif kind == "orbit-native" then
    body.orbit = { axis = axis + vector.one * 1e-3, speed = rate }
    scene.spawn(body)
  elseif kind == "chase" then
    body.behaviours = { pursuer = { prey = self.object, pace = 1 + index % 5 } }
    scene.spawn(body)
  elseif kind == "chase-list" then
    table.insert(self.objects, scene.spawn(body))
  elseif kind == "orbit-list" then
    table.insert(self.objects, scene.spawn { children = { body = body } })
    table.insert(self.axes, vector.normalize(axis + vector.one * 1e-3))
    table.insert(self.angles, rate / 60)
  elseif kind == "rays" then
    scene.spawn { translation = place, collider = { box = vector.one } }
    if index < self.count // 2 then
      table.insert(self.aims, direction(index, self.count // 2))
    end
  elseif kind == "pile" then
    -- Layers of 10 by 10 boxes, each shifted a little, fall on a floor.
    local layer = index // 100
    local at = 1.2 * vector.create(index % 10 + layer % 3 / 3, layer + 1, index // 10 % 10 + layer % 2 / 2)
    scene.spawn { translation = at, collider = { box = vector.one }, body = {} }
    if index == 0 then
      scene.spawn { translation = vector.create(0, -0.5, 0), collider = { box = vector.create(200, 1, 200) } }
    end
  elseif kind == "orbit" or kind == "sensors" then
    local feeler = { translation = place, sensor = { sphere = 0.5 }, behaviours = { feeler = {} } }
    local turner = { axis = vector.normalize(axis + vector.one * 1e-3), rate = rate }
    scene.spawn { behaviours = { turner = turner }, children = { body = if kind == "orbit" then body else feeler } }
  end
end

-- Does as pursuer.lua, for all at once.
function Crowd.pursue(self: Self, dt: number)
  local prey = vector.create(object.getTranslation(self.object))
  local points: { vector }, aims, ups = object.getTranslations(self.objects, self.points), self.aims, self.ups
  for index, place: vector in points do
    local outward = vector.normalize(place)
    local along = prey - place - outward * vector.dot(prey - place, outward)
    if vector.magnitude(along) > 1e-3 then
      along = vector.normalize(along)
      place = 50 * vector.normalize(place + along * ((1 + (index - 1) % 5) * dt))
    end
    points[index], aims[index], ups[index] = place, place + along, outward
  end
  object.setTranslation(self.objects, points)
  object.lookAtWithUp(self.objects, aims, ups)
end

function Crowd.onEnterFrame(self: Self, dt: number)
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
  if self.kind == "orbit-list" then
    object.rotateAxisAngle(self.objects, self.axes, self.angles)
  elseif self.kind == "chase-list" then
    self:pursue(dt)
  elseif self.kind == "rays" then
    local from = vector.create(object.getTranslation(self.object)) / 10
    for _, aim in self.aims do
      scene.raycast(from, aim, 100)
    end
  end
end

return Crowd
