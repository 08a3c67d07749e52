-- Fills a belt round this object with asteroids, each on a banked orbit of its own.
-- An asteroid is a helper at the centre whose child is the rock, as in asteroid.lua. Here one call turns them all.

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
  state = { asteroids = {}, axes = {}, speeds = {}, angles = {}, anglesSeconds = 0 },
}

type Self = Behaviour<
  typeof(Belt),
  {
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
    axes: { vector },
    speeds: { number },
    angles: { number }, -- how far each turns in a tick of anglesSeconds
    anglesSeconds: number,
  }
>

function Belt.onInit(self: Self)
  self:build()
end

function Belt.onReload(self: Self)
  self:build()
end

function Belt.onEnterFrame(self: Self, dt: number)
  if object.getChildCount(self.object) ~= #self.asteroids then
    self:forgetDestroyed()
  end
  if dt ~= self.anglesSeconds then
    self.angles, self.anglesSeconds = table.create(#self.speeds), dt
    for index, speed in self.speeds do
      self.angles[index] = speed * dt
    end
  end
  object.rotateAxisAngle(self.asteroids, self.axes, self.angles, object.kLocalSpace)
end

-- A mod may destroy an asteroid, and its handle would then fail the call.
function Belt.forgetDestroyed(self: Self)
  local asteroids, axes, speeds = {}, {}, {}
  for index, asteroid in self.asteroids do
    if object.isAlive(asteroid) then
      table.insert(asteroids, asteroid)
      table.insert(axes, self.axes[index])
      table.insert(speeds, self.speeds[index])
    end
  end
  self.asteroids, self.axes, self.speeds, self.anglesSeconds = asteroids, axes, speeds, -1
end

function Belt.build(self: Self)
  for _, asteroid in self.asteroids do
    scene.destroy(asteroid)
  end
  self.asteroids, self.axes, self.speeds, self.anglesSeconds = {}, {}, {}, -1

  local random = math.newRandom(self.seed)
  for index = 1, self.count do
    self:addAsteroid(random, index)
  end
end

-- Returns a number from `low` to `high`. Steps of a prime's root never repeat, and cost less than random draws.
local function scatter(index: number, prime: number, low: number, high: number): number
  return math.lerp(low, high, index * math.sqrt(prime) % 1)
end

function Belt.addAsteroid(self: Self, random: Random, index: number)
  -- The mean of two draws crowds the middle of the belt and thins its edges.
  local radius = math.lerp(self.innerRadius, self.outerRadius, (random:random() + random:random()) / 2)
  local size = math.lerp(self.minSize, self.maxSize, scatter(index, 2, 0, 1) ^ 6)
  local offset = vector.create(radius, 0, 0)
  local axis = vector.create(orbit.getNormal(offset, scatter(index, 3, -self.maxBank, self.maxBank)))

  local asteroid = scene.spawn("asteroid")
  local rock = assert(object.findChild(asteroid, "rock"), "an asteroid needs a child named rock")
  object.setMaterial(rock, self.materials[index % #self.materials + 1])
  object.setTranslation(rock, offset)
  object.setRotation(rock, scatter(index, 5, -90, 90), scatter(index, 7, 0, 360), 0)
  object.setScale(rock, vector.create(1, scatter(index, 11, 0.5, 1), scatter(index, 13, 1, 1.5)) * size)
  object.setRotation(asteroid, 0, random:randomRange(0, 360), 0)
  -- Without a head start, all would cross the level plane together.
  object.rotateAxisAngle(asteroid, axis, scatter(index, 17, 0, 360), object.kLocalSpace)
  object.setParent(asteroid, self.object)

  table.insert(self.asteroids, asteroid)
  table.insert(self.axes, axis)
  table.insert(self.speeds, self.speed * (self.innerRadius / radius) ^ 1.5) -- Kepler's third law
end

return Belt
