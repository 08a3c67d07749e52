-- Makes the "gravity" stat act on a rigid body. Characters read the stat themselves.

local stats = require("stats")

local Weight = {
  properties = {
    stat = { type = "string", default = "gravity", doc = "The stat that multiplies the gravity on it" },
  },
}

type Self = Behaviour<typeof(Weight), { stat: string }>

-- A force makes up the difference, so the object's own `gravityScale` is never written over.
function Weight.onEnterFrame(self: Self)
  local extraMass = (stats.get(self.object, self.stat, 1) - 1) * dynamics.getMass(self.object)
  if extraMass ~= 0 then
    dynamics.addForce(self.object, vector.create(dynamics.getGravityOn(self.object)) * extraMass)
  end
end

return Weight
