-- The player's ship. Its `sphereLock` holds it to the planet, so it steers as if the ground were flat.

local effects = require("@std/effects")

local Ship = {
  properties = {
    speed = { type = "number", default = 13, min = 0, unit = "m/s", doc = "At full thrust" },
    acceleration = { type = "number", default = 26, min = 0, unit = "m/s²", doc = "Both speeding up and slowing" },
    turnRate = { type = "number", default = 150, min = 0, unit = "deg/s", doc = "At full lock" },
    lean = { type = "number", default = 30, unit = "deg", doc = "How far the hull rolls into a turn" },
    stunTime = { type = "number", default = 1, min = 0.1, unit = "s", doc = "It spins, helpless, when caught" },
    hull = { type = "object", doc = "The child that is seen. It leans and spins while the ship keeps its heading" },
    flame = { type = "object", doc = "The thruster's particles" },
  },
  state = { velocity = 0, stunLeft = 0 },
}

type Self = Behaviour<
  typeof(Ship),
  {
    speed: number,
    acceleration: number,
    turnRate: number,
    lean: number,
    stunTime: number,
    hull: Object,
    flame: Object,
    velocity: number,
    stunLeft: number,
    engine: number, -- its sound
  }
>

function Ship.onInit(self: Self)
  self.engine = sound.play("std:sounds/thruster", { at = self.object, near = 30, loop = true, volume = 0 })
end

function Ship.onEnterFrame(self: Self, dt: number)
  if self.stunLeft > 0 then
    self.stunLeft = math.max(self.stunLeft - dt, 0)
    local twoSlowingTurns = 720 * (self.stunLeft / self.stunTime) ^ 2
    object.setRotation(self.hull, 0, twoSlowingTurns, 0, object.kParentSpace)
  else
    self:fly(input.getAxis("thrust"), input.getAxis("steer"), dt)
  end
end

function Ship.onCaught(self: Self)
  self.velocity = 0
  self.stunLeft = self.stunTime
  self:burn(0)
  effects.explosion(vector.create(object.getTranslation(self.object)))
end

function Ship.fly(self: Self, thrust: number, steer: number, dt: number)
  local maxChange = self.acceleration * dt
  self.velocity += math.clamp(thrust * self.speed - self.velocity, -maxChange, maxChange)

  object.rotate(self.object, 0, -steer * self.turnRate * dt, 0, object.kLocalSpace)
  sphere.move(self.object, 0, self.velocity * dt)
  object.rotateTo(self.hull, 0, 0, -steer * self.lean, object.kParentSpace, 8 * dt)
  self:burn(math.max(thrust, 0))
end

-- `power` is from 0 to 1.
function Ship.burn(self: Self, power: number)
  particles.setRate(self.flame, power)
  sound.setVolume(self.engine, 0.4 * math.abs(self.velocity) / math.max(self.speed, 1))
end

return Ship
