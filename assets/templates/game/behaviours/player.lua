-- Change this file while the game runs, and save it.

local Player = {
  properties = { speed = 5 }, -- metres a second
}

type Self = Behaviour<typeof(Player), { speed: number }>

function Player.onEnterFrame(self: Self, dt: number)
  local step = self.speed * dt
  object.translate(self.object, input.getAxis("moveX") * step, 0, input.getAxis("moveZ") * step)
end

return Player
