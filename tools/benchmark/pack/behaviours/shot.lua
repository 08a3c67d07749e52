local Shot = { state = { ticksLeft = 100 } }

type Self = Behaviour<typeof(Shot), { ticksLeft: number }>

function Shot.onEnterFrame(self: Self, dt: number)
  object.translate(self.object, 0, 0, -30 * dt, object.kLocalSpace)
  self.ticksLeft -= 1
  if self.ticksLeft == 0 then
    scene.destroy(self.object)
  end
end

return Shot
