-- Strews prefabs over a sphere round this object, each with its +Y outward: stars on the sky, islands on a planet.

local Scatter = {
  properties = {
    radius = { type = "number", default = 10, min = 0, unit = "m", doc = "Of the sphere" },
    seed = { type = "number", default = 1, doc = "Another seed deals other places" },
    kinds = {
      type = "map",
      doc = "What to strew, under any names",
      of = {
        prefab = { type = "prefab" },
        count = { type = "number", default = 1, min = 0 },
        minScale = { type = "number", default = 1, min = 0, doc = "Most are near this scale" },
        maxScale = { type = "number", default = 1, min = 0, doc = "A few reach this one" },
        spread = { type = "number", default = 1, min = 0, max = 1, doc = "1 covers the sphere; 0 is its equator" },
      },
    },
  },
  state = { pieces = {} },
}

type Kind = { prefab: string, count: number, minScale: number, maxScale: number, spread: number }
type Self = Behaviour<typeof(Scatter), { radius: number, seed: number, kinds: { [string]: Kind }, pieces: { Object } }>

function Scatter.onInit(self: Self)
  self:build()
end

function Scatter.onReload(self: Self)
  self:build()
end

function Scatter.build(self: Self)
  for _, piece in self.pieces do
    scene.destroy(piece)
  end
  table.clear(self.pieces)

  local random = math.newRandom(self.seed)
  for _, kind in self.kinds do
    for _ = 1, kind.count do
      table.insert(self.pieces, self:spawnPiece(kind, random))
    end
  end
end

function Scatter.spawnPiece(self: Self, kind: Kind, random: Random): Object
  -- Even heights cover a sphere evenly, where even latitudes would crowd the poles.
  local height = random:randomRange(-1, 1)
  -- A smaller spread draws most toward the equator and leaves stragglers, so that the band has no edge.
  height *= math.lerp(random:random() ^ 3 / 2, 1, kind.spread)

  local piece = scene.spawn {
    prefab = kind.prefab,
    rotation = { math.deg(math.acos(height)), random:randomRange(0, 360), 0 },
    scale = math.lerp(kind.minScale, kind.maxScale, random:random() ^ 4),
  }
  object.rotate(piece, 0, random:randomRange(0, 360), 0, object.kLocalSpace)
  object.translate(piece, 0, self.radius, 0, object.kLocalSpace)
  object.setParent(piece, self.object)
  return piece
end

return Scatter
