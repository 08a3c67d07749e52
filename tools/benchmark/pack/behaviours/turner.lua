local Turner = { properties = { axis = vector.create(0, 1, 0), rate = 0 } }

type Self = Behaviour<typeof(Turner), { axis: vector, rate: number }>

function Turner.onEnterFrame(self: Self, dt: number)
  object.rotateAxisAngle(self.object, self.axis, self.rate * dt, object.kGlobalSpace)
end

return Turner
