-- Keeps this object's -Z toward another.

local Facer = {
  properties = {
    target = { type = "object", doc = "What it faces" },
  },
}

type Self = Behaviour<typeof(Facer), { target: Object }>

-- Late, when the orbits have moved both.
function Facer.onLateFrame(self: Self)
  object.lookAt(self.object, vector.create(object.getTranslation(self.target)))
end

return Facer
