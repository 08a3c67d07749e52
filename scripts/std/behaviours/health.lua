-- Hit points. Weapons reach them through `@std/damage`; the object's behaviours hear `onDamage` and `onKill`.

local Health = {
  order = -10, -- so that `health` is there for the others' `onInit`
  properties = {
    max = { type = "number", default = 100, min = 0.001, unit = "hp", doc = "It starts with this much" },
    invulnerableTime = { type = "number", default = 0, min = 0, unit = "s", doc = "Nothing hurts it after a hit" },
    destroyOnDeath = { type = "boolean", default = true, doc = "Turn it off for what will be revived" },
  },
  state = { invulnerable = false },
}

type Self = Behaviour<typeof(Health), {
  max: number,
  invulnerableTime: number,
  destroyOnDeath: boolean,
  health: number,
  knownMax: number,
  invulnerable: boolean,
  protection: number?,
}>

function Health.onInit(self: Self)
  self:revive()
end

-- A new `max` keeps the part that is left: full stays full, and dead stays dead.
function Health.onReload(self: Self)
  if self.max ~= self.knownMax then
    self.health = self.health / self.knownMax * self.max
    self.knownMax = self.max
  end
end

function Health.hurt(self: Self, amount: number, source: Object?): boolean
  if self.health <= 0 or self.invulnerable then
    return false
  end

  -- Settled before any handler runs, so that one which deals damage in turn cannot kill twice.
  self.health = math.max(self.health - amount, 0)
  local isKilled = self.health == 0
  if self.invulnerableTime > 0 and amount > 0 and not isKilled then
    self:protect(self.invulnerableTime)
  end

  object.sendEventImmediate(self.object, "*", "onDamage", amount, source)
  if isKilled then
    object.sendEventImmediate(self.object, "*", "onKill", source)
    if self.destroyOnDeath and self.health == 0 then
      scene.destroy(self.object)
    end
  end
  return true
end

function Health.heal(self: Self, amount: number): boolean
  if self.health <= 0 then
    return false
  end
  self.health = math.min(self.health + amount, self.max)
  return true
end

function Health.revive(self: Self)
  self.health = self.max
  self.knownMax = self.max
end

-- Nothing hurts it for that long from now.
function Health.protect(self: Self, seconds: number)
  timer.cancel(self.protection)
  self.protection = timer.after(self, seconds, "endProtection")
  self.invulnerable = true
end

function Health.endProtection(self: Self)
  self.invulnerable = false
end

return Health
