-- Lays flat rings round this object, out of short bars: a planet's rings, or the lines that mark the orbits.

local Rings = {
  properties = {
    bars = { type = "number", default = 96, min = 3, doc = "In each ring; more are rounder" },
    thickness = { type = "number", default = 0.05, min = 0, unit = "m", doc = "From top to bottom" },
    bands = {
      type = "map",
      doc = "The rings, under any names",
      of = {
        radius = { type = "number", default = 10, min = 0, unit = "m", doc = "To the middle of the band" },
        width = { type = "number", default = 0.2, min = 0, unit = "m" },
        material = { type = "material", default = "path", doc = "An unlit one hides the joints" },
      },
    },
  },
  state = { pieces = {} },
}

type Band = { radius: number, width: number, material: string }
type Self = Behaviour<typeof(Rings), { bars: number, thickness: number, bands: { [string]: Band }, pieces: { Object } }>

function Rings.onInit(self: Self)
  self:build()
end

function Rings.onReload(self: Self)
  self:build()
end

function Rings.build(self: Self)
  for _, piece in self.pieces do
    scene.destroy(piece)
  end
  table.clear(self.pieces)

  for _, band in self.bands do
    for index = 1, self.bars do
      table.insert(self.pieces, self:spawnBar(band, 360 * index / self.bars))
    end
  end
end

function Rings.spawnBar(self: Self, band: Band, yaw: number): Object
  -- Long enough to meet its neighbours at the outer edge.
  local length = (2 * band.radius + band.width) * math.tan(math.pi / self.bars)
  local bar = scene.spawn {
    shape = { mesh = "cube", material = band.material },
    rotation = { 0, yaw, 0 },
    scale = { length, self.thickness, band.width },
  }
  object.translate(bar, 0, 0, band.radius, object.kLocalSpace)
  object.setParent(bar, self.object)
  return bar
end

return Rings
