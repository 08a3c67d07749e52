local Spinner = { properties = { speed = 30 } }

function Spinner:onEnterFrame(dt)
  object.rotate(self.object, 0, self.speed * dt, 0)
end

return Spinner
