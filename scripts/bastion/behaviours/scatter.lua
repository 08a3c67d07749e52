-- Strews prefabs over spheres round this object, each with its +Y outward: rocks on the ground, stars on the sky.

local Scatter = {
  properties = {
    seed = { type = "number", default = 1, doc = "Another seed deals other places" },
    kinds = {
      type = "map",
      doc = "What to strew, under any names",
      of = {
        prefab = { type = "prefab" },
        count = { type = "number", default = 1, min = 0 },
        radius = { type = "number", default = 1, min = 0, unit = "m", doc = "Of the sphere" },
        minScale = { type = "number", default = 1, min = 0, doc = "Most are near this scale" },
        maxScale = { type = "number", default = 1, min = 0, doc = "A few reach this one" },
      },
    },
  },
  state = { pieces = {} },
}

type Kind = { prefab: string, count: number, radius: number, minScale: number, maxScale: number }
type Self = Behaviour<typeof(Scatter), { seed: number, kinds: { [string]: Kind }, pieces: { Object } }>

function Scatter.onInit(self: Self)
  local random = math.newRandom(self.seed)
  for _, kind in self.kinds do
    for _ = 1, kind.count do
      local piece = scene.spawn {
        prefab = kind.prefab,
        -- Even heights cover a sphere evenly, where even latitudes would crowd the poles.
        rotation = { math.deg(math.acos(random:randomRange(-1, 1))), random:randomRange(0, 360), 0 },
        scale = math.lerp(kind.minScale, kind.maxScale, random:random() ^ 2),
      }
      object.translate(piece, 0, kind.radius, 0, object.kLocalSpace)
      object.setParent(piece, self.object)
      table.insert(self.pieces, piece)
    end
  end
end

function Scatter.onReload(self: Self)
  for _, piece in self.pieces do
    scene.destroy(piece)
  end
  self.pieces = {}
  self:onInit()
end

return Scatter
