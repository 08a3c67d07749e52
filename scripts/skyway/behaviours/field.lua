-- Strews rocks through a box round its object, as its children. They keep clear of every platform.

local rocks = require("rocks")

local Field = {
  properties = {
    size = { type = "vector", default = vector.create(600, 200, 600), unit = "m", doc = "Of the box" },
    count = { type = "number", default = 80, min = 0, max = 1000, doc = "Less those that would be near a platform" },
    largest = { type = "number", default = 30, min = 2, max = 200, unit = "m", doc = "Across; most are far smaller" },
    clearance = { type = "number", default = 35, min = 0, max = 500, unit = "m", doc = "Kept from platforms" },
    color = { type = "color", default = "#ffffff", meaning = "color", doc = "Multiplies the rocks' own" },
    seed = { type = "number", default = 1, min = 0, max = 9999, doc = "Another gives another field" },
  },
  state = { strewn = {} },
}

type Self = Behaviour<typeof(Field), {
  size: vector,
  count: number,
  largest: number,
  clearance: number,
  color: vector,
  seed: number,
  strewn: { Object },
}>

function Field.onInit(self: Self)
  for _, rock in self.strewn do
    scene.destroy(rock)
  end
  table.clear(self.strewn)

  local stream = math.newRandom(math.round(self.seed))
  local function draw(): vector
    return vector.create(stream:random() - 0.5, stream:random() - 0.5, stream:random() - 0.5)
  end
  for index = 1, self.count do
    local place, width = draw() * self.size, math.lerp(2, self.largest, stream:random() ^ 3)
    local rotation, scale = draw() * 360, (vector.one + draw() * 0.4) * width
    local point = vector.create(object.transformPoint(self.object, place, object.kLocalSpace, object.kGlobalSpace))
    if #scene.findInSphere(point, self.clearance + width / 2, { tag = "platform" }) == 0 then
      local rock = scene.spawn {
        translation = place,
        rotation = rotation,
        scale = scale,
        tint = self.color,
        shape = { mesh = rocks.getMesh(index % rocks.forms + 1), material = "std:rock" },
        collider = { sphere = 0.4 },
      }
      object.setParent(rock, self.object)
      table.insert(self.strewn, rock)
    end
  end
end

Field.onReload = Field.onInit

return Field
