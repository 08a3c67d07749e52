-- Brings its object back to life at the last checkpoint, or else where it started.

local Respawn = {
  properties = {
    delay = { type = "number", default = 1, min = 0, unit = "s", meaning = "delay", doc = "From its death" },
    safeTime = { type = "number", default = 1, min = 0, unit = "s", doc = "Nothing hurts it after it is back" },
  },
}

type Self = Behaviour<typeof(Respawn), { delay: number, safeTime: number, point: vector, rotation: vector }>

function Respawn.onInit(self: Self)
  self:onCheckpoint(self.object, vector.create(object.getTranslation(self.object)))
end

function Respawn.onCheckpoint(self: Self, checkpoint: Object, point: vector)
  self.point = point
  self.rotation = vector.create(object.getRotation(checkpoint))
end

-- What respawns must outlive its death.
function Respawn.onKill(self: Self)
  object.getBehaviour(self.object, "health").destroyOnDeath = false
  timer.after(self, self.delay, "respawn")
end

function Respawn.respawn(self: Self)
  object.teleport(self.object, self.point)
  object.setRotation(self.object, self.rotation)
  if dynamics.getMass(self.object) > 0 then
    dynamics.setLinearVelocity(self.object, vector.zero)
    dynamics.setAngularVelocity(self.object, vector.zero)
  end

  local health = object.getBehaviour(self.object, "health")
  if health then
    health:revive()
    health:protect(self.safeTime)
  end
  object.sendEventImmediate(self.object, "*", "onWarp")
  object.sendEventImmediate(self.object, "*", "onRespawn")
end

return Respawn
