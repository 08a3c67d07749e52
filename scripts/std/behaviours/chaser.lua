-- Is pulled toward its prey, by Verlet integration. It has momentum, so it overshoots; and damping, so it does not
-- circle for ever. It flies in open space, or slides over the sphere that it is locked to.

local hunter = require("hunter")
local steering = require("steering")
local tween = require("tween")

local Chaser = {
  properties = hunter.withProperties {
    speed = {
      type = "number",
      default = 8,
      min = 0,
      unit = "m/s",
      meaning = "speed",
      doc = "Its top speed, after the ramp",
    },
    startSpeed = { type = "number", default = 2, min = 0, unit = "m/s", doc = "Its top speed as it is spawned" },
    rampTime = { type = "number", default = 3, min = 0, unit = "s", doc = "From the one speed to the other" },
    easing = { type = "string", default = "quadInOut", meaning = "easing", doc = "The ramp's curve, as for math.ease" },
    damping = { type = "number", default = 1.5, min = 0.01, max = 60, unit = "1/s", doc = "Less overshoots farther" },
    mass = { type = "number", default = 50, min = 0.01, unit = "kg", doc = "Against the push of a blast" },
  },
  -- Verlet's last step is kept in place of its last position, so that being teleported gives it no speed.
  state = { age = 0, step = vector.zero },
}

type Self = Behaviour<typeof(Chaser), hunter.Fields & {
  speed: number,
  startSpeed: number,
  rampTime: number,
  easing: string,
  damping: number,
  mass: number,
  age: number,
  step: vector,
}>

function Chaser.onEnterFrame(self: Self, dt: number)
  self.age += dt
  local prey = steering.findPrey(self.object, self.target, self.targetTag)
  local direction = if prey then steering.getDirectionTo(self.object, prey) else vector.zero
  -- The pull that damping just cancels at the top speed.
  local acceleration = direction * self:getTopSpeed() * self.damping

  self.step = steering.constrain(self.object, self.step) * (1 - self.damping * dt) + acceleration * dt * dt
  steering.turnToward(self.object, direction, 180)
  object.translate(self.object, self.step)
end

function Chaser.onImpulse(self: Self, impulse: vector)
  self.step += impulse / self.mass * application.getLastFrameTime()
end

-- Worked out from its age, so that a save changes a ramp that is under way.
function Chaser.getTopSpeed(self: Self): number
  local progress = if self.age < self.rampTime then self.age / self.rampTime else 1
  return tween.mix(self.startSpeed, self.speed, math.ease(self.easing, progress))
end

return Chaser
