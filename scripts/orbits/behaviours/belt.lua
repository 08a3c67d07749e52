-- Fills a belt round this object with asteroids, each on a banked orbit of its own.

local Belt = {
  properties = {
    count = { type = "number", default = 10000, min = 0, max = 100000, doc = "How many asteroids" },
    innerRadius = { type = "number", default = 66, min = 1, unit = "m", doc = "The smallest orbit" },
    outerRadius = { type = "number", default = 96, min = 1, unit = "m", doc = "The largest orbit" },
    maxBank = { type = "number", default = 3, min = 0, max = 90, unit = "deg", doc = "The steepest tilt, either way" },
    speed = { type = "number", default = 5, unit = "deg/s", doc = "At the inner edge; farther out is slower" },
    minSize = { type = "number", default = 0.25, min = 0, unit = "m", doc = "Most rocks are near this size" },
    maxSize = { type = "number", default = 1.3, min = 0, unit = "m", doc = "A few reach this one" },
    materials = { type = "list", of = "material", default = { "basalt", "sandstone", "rust" }, doc = "Used in turn" },
    seed = { type = "number", default = 1, doc = "Another seed deals another belt" },
  },
  state = { asteroids = {} },
}

type Self = Behaviour<typeof(Belt), {
  count: number,
  innerRadius: number,
  outerRadius: number,
  maxBank: number,
  speed: number,
  minSize: number,
  maxSize: number,
  materials: { string },
  seed: number,
  asteroids: { Object },
}>

function Belt.onInit(self: Self)
  self:build()
end

function Belt.onReload(self: Self)
  self:build()
end

function Belt.build(self: Self)
  for _, asteroid in self.asteroids do
    scene.destroy(asteroid)
  end
  table.clear(self.asteroids)

  local random = math.newRandom(self.seed)
  for index = 1, self.count do
    self.asteroids[index] = self:spawnAsteroid(random, self.materials[index % #self.materials + 1])
  end
end

function Belt.spawnAsteroid(self: Self, random: Random, material: string): Object
  -- The mean of two draws crowds the middle of the belt and thins its edges.
  local radius = math.lerp(self.innerRadius, self.outerRadius, (random:random() + random:random()) / 2)
  local size = math.lerp(self.minSize, self.maxSize, random:random() ^ 6)
  local asteroid = scene.spawn {
    prefab = "asteroid",
    rotation = { 0, random:randomRange(0, 360), 0 },
    behaviours = {
      asteroid = {
        radius = radius,
        bank = random:randomRange(-self.maxBank, self.maxBank),
        speed = self.speed * (self.innerRadius / radius) ^ 1.5, -- Kepler's third law
        headStart = random:randomRange(0, 360), -- or all would cross the level plane together
      },
    },
    children = {
      rock = {
        shape = { material = material },
        rotation = { random:randomRange(-90, 90), random:randomRange(0, 360), 0 },
        scale = vector.create(1, random:randomRange(0.5, 1), random:randomRange(1, 1.5)) * size,
      },
    },
  }
  object.setParent(asteroid, self.object)
  return asteroid
end

return Belt
