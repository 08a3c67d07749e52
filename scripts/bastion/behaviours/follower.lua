-- Turns as the player does. At the planet's centre, it so carries its children round above the ship.

local ships = require("ships")

local Follower = {
  properties = {
    player = { type = "number", default = 0, min = 0, max = 2, doc = "Whose ship it follows; 0 is anyone's" },
    response = { type = "number", default = 7, min = 0, unit = "1/s", doc = "Less lets the ship run farther ahead" },
  },
}

type Self = Behaviour<typeof(Follower), { player: number, response: number }>

function Follower.onLateFrame(self: Self, dt: number)
  local player = ships.find(self.player)
  if player then
    local x, y, z, w = object.getRotationQuaternion(player)
    object.rotateToQuaternion(self.object, x, y, z, w, object.kGlobalSpace, 1 - math.exp(-self.response * dt))
  end
end

return Follower
