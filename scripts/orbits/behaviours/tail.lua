-- Keeps a comet's +Z, along which its particles stream, away from the sun. Their size and speed go by its scale.

local Tail = {
  properties = {
    sun = { type = "object", doc = "What blows the tail" },
    fullWithin = { type = "number", default = 60, min = 1, unit = "m", doc = "Farther from the sun, the tail shrinks" },
  },
}

type Self = Behaviour<typeof(Tail), { sun: Object, fullWithin: number }>

function Tail.onLateFrame(self: Self)
  object.lookAt(self.object, vector.create(object.getTranslation(self.sun)))
  object.setUniformScale(self.object, math.min(self.fullWithin / object.getDistanceToObject(self.object, self.sun), 1))
end

return Tail
