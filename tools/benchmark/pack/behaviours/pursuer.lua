local Pursuer = { properties = { prey = { type = "object" }, pace = 1 } }

type Self = Behaviour<typeof(Pursuer), { prey: Object, pace: number }>

function Pursuer.onEnterFrame(self: Self, dt: number)
  local place = vector.create(object.getTranslation(self.object))
  local outward = vector.normalize(place)
  local gap = vector.create(object.getTranslation(self.prey)) - place
  local along = gap - outward * vector.dot(gap, outward)
  if vector.magnitude(along) > 1e-3 then
    along = vector.normalize(along)
    place = 50 * vector.normalize(place + along * (self.pace * dt))
    object.setTranslation(self.object, place)
    object.lookAtWithUp(self.object, place + along, outward)
  end
end

return Pursuer
