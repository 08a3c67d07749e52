-- Blows its object up when it is killed, and scatters prefabs over the ground: sparks, or a brood.

local effects = require("@std/effects")

local Remains = {
  properties = {
    explosion = { type = "number", default = 0.5, min = 0.1, doc = "The scale of its fireball" },
    shake = { type = "number", default = 0, min = 0, doc = "How hard it shakes the camera" },
    kinds = {
      type = "map",
      doc = "What it leaves, under any names",
      of = {
        prefab = { type = "prefab", default = "sparks" },
        count = { type = "number", default = 1, min = 0 },
        tint = { type = "color", doc = "Multiplies the colour of the prefab's own shape and particles" },
        radius = { type = "number", default = 0, min = 0, unit = "m", doc = "They start on this ring, facing out" },
      },
    },
  },
}

type Kind = { prefab: string, count: number, tint: vector, radius: number }
type Self = Behaviour<typeof(Remains), { explosion: number, shake: number, kinds: { [string]: Kind } }>

function Remains.onKill(self: Self)
  local place = vector.create(object.getTranslation(self.object))
  effects.explosion(place, self.explosion)
  if self.shake > 0 then
    scene.broadcast("onShake", self.shake)
  end
  for _, kind in self.kinds do
    for index = 1, kind.count do
      local piece = scene.spawn { prefab = kind.prefab, translation = place, tint = kind.tint }
      object.matchRotation(piece, self.object)
      object.rotate(piece, 0, 360 * index / kind.count, 0, object.kLocalSpace)
      object.translate(piece, 0, 0, -kind.radius, object.kLocalSpace)
    end
  end
end

return Remains
