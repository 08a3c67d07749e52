-- Scatters prefabs in all directions over the ground when its object is killed: sparks, or a brood.

local Remains = {
  properties = {
    kinds = {
      type = "map",
      doc = "What it leaves, under any names",
      of = {
        prefab = { type = "prefab", default = "spark" },
        count = { type = "number", default = 10, min = 0 },
        tint = { type = "color", doc = "Multiplies the colour of the prefab's own shape" },
        radius = { type = "number", default = 0, min = 0, unit = "m", doc = "They start on this ring, facing out" },
      },
    },
  },
}

type Kind = { prefab: string, count: number, tint: vector, radius: number }
type Self = Behaviour<typeof(Remains), { kinds: { [string]: Kind } }>

function Remains.onKill(self: Self)
  local place = vector.create(object.getTranslation(self.object))
  for _, kind in self.kinds do
    for index = 1, kind.count do
      local piece = scene.spawn { prefab = kind.prefab, translation = place }
      object.setTint(piece, kind.tint)
      object.matchRotation(piece, self.object)
      object.rotate(piece, 0, 360 * index / kind.count, 0, object.kLocalSpace)
      object.translate(piece, 0, 0, -kind.radius, object.kLocalSpace)
    end
  end
end

return Remains
