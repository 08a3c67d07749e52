-- Hurts and heals whatever has `std:health`. A hit on a part counts for its nearest ancestor that has one.

local damage = {}

local function checkArguments(name: string, target: any, amount: any)
  if type(target) ~= "userdata" then
    error(`damage.{name}: target (argument 1) must be an object, not {tostring(target)}`, 3)
  elseif not (type(amount) == "number" and amount >= 0) then
    error(`damage.{name}: amount (argument 2) must be a number, 0 or more, not {tostring(amount)}`, 3)
  end
end

-- The `self` of the `std:health` that answers for the object, or nil.
function damage.findHealth(target: Object?): any
  while target and object.isAlive(target) do
    local health = object.getBehaviour(target, "health")
    if health then
      return health
    end
    target = object.getParent(target)
  end
  return nil
end

-- False if the target has no health, or is dead or invulnerable.
function damage.deal(target: Object, amount: number, source: Object?): boolean
  checkArguments("deal", target, amount)
  local health = damage.findHealth(target)
  return health ~= nil and health:hurt(amount, source)
end

-- Up to its `max`. False if the target has no health, or is dead.
function damage.heal(target: Object, amount: number): boolean
  checkArguments("heal", target, amount)
  local health = damage.findHealth(target)
  return health ~= nil and health:heal(amount)
end

return damage
