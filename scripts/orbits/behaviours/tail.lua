-- A comet's tail: wisps that stream along this object's +Z, which is kept pointing away from the sun.

local Tail = {
  properties = {
    sun = { type = "object", doc = "What blows the tail" },
    length = { type = "number", default = 36, min = 0, unit = "m", doc = "When the sun is within fullWithin" },
    fullWithin = { type = "number", default = 60, min = 1, unit = "m", doc = "Farther out, the tail shrinks" },
    flare = { type = "number", default = 0.11, min = 0, doc = "Its radius at the far end, over its length" },
    count = { type = "number", default = 260, min = 0, doc = "How many wisps" },
    wispWidth = { type = "number", default = 0.45, min = 0, unit = "m", doc = "At the head; they thin to nothing" },
    flowTime = { type = "number", default = 3, min = 0.1, unit = "s", doc = "For a wisp to run the length" },
    materials = { type = "list", of = "material", default = { "ion", "ionFaint" }, doc = "Used in turn" },
  },
  state = { wisps = {} },
}

-- `age` runs from 0 at the head to 1 at the far end, and `drift` is a point within the unit circle.
type Wisp = { object: Object, age: number, drift: vector }
type Self = Behaviour<typeof(Tail), {
  sun: Object,
  length: number,
  fullWithin: number,
  flare: number,
  count: number,
  wispWidth: number,
  flowTime: number,
  materials: { string },
  wisps: { Wisp },
}>

function Tail.onInit(self: Self)
  self:build()
end

function Tail.onReload(self: Self)
  self:build()
end

function Tail.onLateFrame(self: Self, dt: number)
  object.lookAt(self.object, vector.create(object.getTranslation(self.sun)))
  local length = self.length * math.min(self.fullWithin / object.getDistanceToObject(self.object, self.sun), 1)

  for _, wisp in self.wisps do
    wisp.age = (wisp.age + dt / self.flowTime) % 1
    local heading = wisp.drift * self.flare + vector.create(0, 0, 1)
    object.setTranslation(wisp.object, heading * wisp.age * length, object.kParentSpace)
    -- It has no size at either end, which hides its jump back to the head.
    local width = self.wispWidth * math.min(wisp.age * 30, 1) * (1 - wisp.age) ^ 1.5
    object.setScale(wisp.object, width, width, length * math.min(wisp.age, 1 - wisp.age, 0.2))
  end
end

function Tail.build(self: Self)
  for _, wisp in self.wisps do
    scene.destroy(wisp.object)
  end
  table.clear(self.wisps)

  for index = 1, self.count do
    local material = self.materials[index % #self.materials + 1]
    local wisp = scene.spawn { shape = { mesh = "icosahedron", material = material }, scale = 0 }
    object.setParent(wisp, self.object)
    local angle = math.randomRange(0, 2 * math.pi)
    local drift = vector.create(math.cos(angle), math.sin(angle), 0) * math.random()
    self.wisps[index] = { object = wisp, age = index / self.count, drift = drift }
  end
end

return Tail
