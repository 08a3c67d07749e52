-- Builds a brass orrery round its object's Y axis: a ring and a turning arm for each planet.

local Clockwork = {
  properties = {
    planets = {
      type = "list",
      doc = "From the innermost",
      of = {
        radius = { type = "number", default = 2, min = 0.1, unit = "m", doc = "Of its ring" },
        size = { type = "number", default = 0.5, min = 0.01, unit = "m", doc = "Across" },
        color = { type = "color" },
        start = { type = "number", default = 0, unit = "deg", doc = "Round the ring" },
        moons = { type = "number", default = 0, min = 0, max = 4 },
        ringed = false,
      },
    },
    speed = { type = "number", default = 70, unit = "deg/s", doc = "At 1 m; farther out it falls by Kepler's law" },
    height = { type = "number", default = 1.1, min = 0.1, unit = "m", doc = "Of the planets above their rings" },
  },
}

type Planet = { radius: number, size: number, color: vector, start: number, moons: number, ringed: boolean }
type Self = Behaviour<typeof(Clockwork), { planets: { Planet }, speed: number, height: number, works: Object? }>
type Parts = { [string]: any }

local ROD = 0.06 -- m thick
local RING_POINTS, TEETH_PER_METRE = 96, 12

local function brass(shape: any): Parts
  return { mesh = shape, material = "brass" }
end

local function makeHoop(radius: number, thickness: number): buffer
  local points = {}
  for index = 0, RING_POINTS do
    local angle = 2 * math.pi * index / RING_POINTS
    table.insert(points, vector.create(math.cos(angle), 0, math.sin(angle)) * radius)
  end
  return mesh.tube { points = points, radius = thickness / 2, sides = 6 }
end

local function makeDial(radius: number): buffer
  local parts: { any } = { makeHoop(radius, ROD) }
  local count = math.round(radius * TEETH_PER_METRE)
  for index = 1, count do
    local angle = 2 * math.pi * index / count
    table.insert(parts, {
      mesh = "cube",
      translation = vector.create(math.cos(angle), 0, -math.sin(angle)) * (radius + 0.07),
      rotation = vector.create(0, math.deg(angle), 0),
      scale = vector.create(0.14, 0.03, 0.05),
    })
  end
  return mesh.merge(parts)
end

local function describePlanet(planet: Planet): Parts
  local children: Parts = {
    globe = { shape = { mesh = "sphere", material = "globe" }, scale = planet.size, tint = planet.color },
  }
  if planet.ringed then
    children.ring = { shape = brass(makeHoop(planet.size * 0.85, ROD)), rotation = { 22, 0, 10 } }
  end
  for index = 1, planet.moons do
    local place = vector.create(planet.size / 2 + 0.2 * index, 0, 0)
    children[`moon{index}`] = {
      behaviours = { ["std:spinner"] = { speed = 110 / index } },
      children = { globe = { shape = { mesh = "sphere", material = "globe" }, translation = place, scale = 0.15 } },
    }
  end
  return children
end

function Clockwork.onInit(self: Self)
  if self.works then
    scene.destroy(self.works)
  end
  local children: Parts = { axle = { shape = brass("cylinder"), scale = { 0.22, 2 * self.height, 0.22 } } }
  for index, planet in self.planets do
    children[`dial{index}`] = { shape = brass(makeDial(planet.radius)), translation = { 0, -0.16 * index, 0 } }
    children[`arm{index}`] = self:describeArm(planet, 0.16 * index)
  end
  local works = scene.spawn { name = "works", children = children }
  object.setParent(works, self.object, false)
  self.works = works
end

Clockwork.onReload = Clockwork.onInit

-- Each arm lies `depth` under the one before's plane, so that they pass each other.
function Clockwork.describeArm(self: Self, planet: Planet, depth: number): Parts
  local radius, rise = planet.radius, self.height + depth
  return {
    translation = { 0, -depth, 0 },
    rotation = { 0, planet.start, 0 },
    behaviours = { ["std:spinner"] = { speed = self.speed / radius ^ 1.5 } },
    children = {
      hub = { shape = brass("cylinder"), scale = { 0.4 + depth, 0.1, 0.4 + depth } },
      beam = { shape = brass("cube"), translation = { radius / 2, 0, 0 }, scale = { radius, ROD, ROD } },
      foot = { shape = brass("sphere"), translation = { radius, 0, 0 }, scale = 0.2 },
      post = { shape = brass("cylinder"), translation = { radius, rise / 2, 0 }, scale = { ROD, rise, ROD } },
      planet = { translation = { radius, rise, 0 }, children = describePlanet(planet) },
    },
  }
end

return Clockwork
