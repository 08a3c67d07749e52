-- Drives and flies a rigid body by the player's input. It hovers over colliders, where its jets recharge.

local Car = {
  properties = {
    topSpeed = { type = "number", default = 36, min = 1, max = 100, unit = "m/s", doc = "Without the boost" },
    boostSpeed = { type = "number", default = 52, min = 1, max = 150, unit = "m/s", doc = "With the boost" },
    acceleration = { type = "number", default = 22, min = 1, max = 100, unit = "m/s²", doc = "Doubled by the boost" },
    braking = { type = "number", default = 42, min = 1, max = 200, unit = "m/s²", doc = "In the air too" },
    turnRate = { type = "number", default = 85, min = 1, max = 360, unit = "deg/s", doc = "At full lock" },
    grip = { type = "number", default = 7, min = 0, max = 30, unit = "1/s", doc = "How fast a sideways slide dies" },
    hoverHeight = { type = "number", default = 1.2, min = 0.6, max = 3, unit = "m", doc = "Of its middle" },
    jumpSpeed = { type = "number", default = 8, min = 0, max = 30, unit = "m/s", doc = "Upward, as it takes off" },
    lift = { type = "number", default = 22, min = 0, max = 100, unit = "m/s²", doc = "Of the jets, against gravity" },
    flightTime = { type = "number", default = 1.3, min = 0.1, max = 60, unit = "s", doc = "Of flight, on one charge" },
    boostTime = { type = "number", default = 3, min = 0.1, max = 60, unit = "s", doc = "Of boost, on one charge" },
    chargeTime = { type = "number", default = 1, min = 0.1, max = 60, unit = "s", doc = "From empty to full" },
  },
  -- `charge` and `power` are parts of the whole. A `parked` car brakes, and takes no input.
  state = { charge = 1, power = 1, steering = 0, throttle = 0, speed = 0, takeOffLeft = 0, hopLeft = 0, parked = false },
}

type Self = Behaviour<typeof(Car), {
  topSpeed: number,
  boostSpeed: number,
  acceleration: number,
  braking: number,
  turnRate: number,
  grip: number,
  hoverHeight: number,
  jumpSpeed: number,
  lift: number,
  flightTime: number,
  boostTime: number,
  chargeTime: number,
  charge: number,
  power: number,
  steering: number,
  throttle: number,
  speed: number,
  takeOffLeft: number,
  hopLeft: number,
  parked: boolean,
  flying: boolean?,
  boosting: boolean?,
  ground: Object?,
}>

local UP = vector.create(0, 1, 0)
local PROBES = { 0, 2, -2.5 } -- metres ahead of its middle; the last forgives a late take-off
local CUSHION = 1 -- metres above the hover height, within which the ground holds it
local STIFFNESS, DAMPING = 9, 22 -- of the hover, in 1/s
local TAKE_OFF_TIME = 0.25 -- seconds for which the ground lets go
local HOP_MEMORY = 0.12 -- seconds for which a press just before landing still counts
local AIR_GRIP = 0.6 -- where a metal deck has 1
local COASTING, GLIDING = 9, 1.5 -- m/s² of speed lost without power, on the ground and in the air
local REVERSE_SPEED = 8

local function ease(rate: number, dt: number): number
  return 1 - math.exp(-rate * dt)
end

local function flatten(direction: vector, normal: vector): vector
  return direction - normal * vector.dot(direction, normal)
end

function Car.read(self: Self, action: string): number
  return if self.parked then 0 else input.getAxis(action)
end

function Car.onEnterFrame(self: Self, dt: number)
  local velocity = vector.create(dynamics.getLinearVelocity(self.object))
  self.takeOffLeft = math.max(self.takeOffLeft - dt, 0)
  local ground, normal, height = self:findGround()
  if ground and not self.ground then
    object.sendEvent(self.object, "*", "onLand", -vector.dot(velocity, normal))
  end
  self.ground = ground
  if ground and object.hasTag(ground, "lava") then
    object.sendEvent(self.object, "*", "onBurn")
  end

  local surface = ground and object.getBehaviour(ground, "surface")
  local grip = if surface then surface.grip elseif ground then 1 else AIR_GRIP
  local rise = vector.dot(velocity, normal)
  if ground then
    rise = self:hover(rise, height, dt)
  end
  velocity = self:drive(flatten(velocity, normal), self:steer(normal, dt), grip, dt) + normal * rise
  dynamics.setLinearVelocity(self.object, velocity + UP * self:fly(dt))

  if ground and self:read("boost") == 0 then
    self.charge = math.min(self.charge + (if surface then surface.charge else 1) * dt / self.chargeTime, 1)
  end
end

-- What holds it up, the normal there, and its height over that plane.
function Car.findGround(self: Self): (Object?, vector, number)
  if self.takeOffLeft > 0 then
    return nil, UP, math.huge
  end
  local position = vector.create(object.getTranslation(self.object))
  local forward = vector.create(object.getDirection(self.object))
  local filter = { layers = { "default" } }
  for _, ahead in PROBES do
    local hit, _, x, y, z, nx, ny, nz =
      scene.raycast(position + forward * ahead, -UP, self.hoverHeight + CUSHION, filter)
    if hit and ny > 0.6 then
      local normal = vector.create(nx, ny, nz)
      return hit, normal, vector.dot(position - vector.create(x, y, z), normal)
    end
  end
  return nil, UP, math.huge
end

-- Its new speed along the ground's normal. However hard it comes down, it stops short of the deck.
function Car.hover(self: Self, rise: number, height: number, dt: number): number
  rise = math.lerp(rise, (self.hoverHeight - height) * STIFFNESS, ease(DAMPING, dt))
  local _, gravity = dynamics.getGravityOn(self.object)
  return math.max(rise, (self.hoverHeight / 2 - height) / dt / 2) - gravity * dt
end

-- Turns it, and leans it to the ground. Returns its heading along the ground.
function Car.steer(self: Self, normal: vector, dt: number): vector
  self.steering = math.lerp(self.steering, self:read("steer"), ease(9, dt))
  local up = vector.create(object.getYAxis(self.object))
  local leaned = up + (normal - up) * ease(if self.ground then 14 else 3, dt)
  object.rotateQuaternion(self.object, math.quaternionFromTo(up, leaned))
  object.rotateAxisAngle(self.object, leaned, -self.steering * self.turnRate * dt)
  return vector.normalize(flatten(vector.create(object.getDirection(self.object)), normal))
end

-- Its new velocity along the ground.
function Car.drive(self: Self, velocity: vector, heading: vector, grip: number, dt: number): vector
  local speed = vector.dot(velocity, heading)
  local slide = (velocity - heading * speed) * (1 - ease(self.grip * grip, dt))
  local brake = self:read("brake")
  self.boosting = self:read("boost") > 0 and self.charge > 0 and brake == 0
  self.throttle = if self.boosting then 1 else math.max(self:read("drive"), 0)

  local goal, rate = self.topSpeed * self.power * self.throttle, self.acceleration
  if self.parked or brake > 0 then
    goal, rate = -REVERSE_SPEED * brake, if self.parked then self.braking else self.braking * brake
  elseif self.boosting then
    goal, rate = self.boostSpeed * self.power, 2 * self.acceleration
    self.charge = math.max(self.charge - dt / self.boostTime, 0)
  elseif speed > goal then
    rate = if self.ground then COASTING else GLIDING
  end
  self.speed = speed + math.clamp(goal - speed, -rate * dt, rate * dt)
  return heading * self.speed + slide
end

-- The upward speed that its jets add in this tick. A hop from the ground takes no charge.
function Car.fly(self: Self, dt: number): number
  local isHeld = self:read("fly") > 0
  self.flying = isHeld and self.charge > 0 and not self.ground
  self.hopLeft = if isHeld and input.wasPressed("fly") then HOP_MEMORY else math.max(self.hopLeft - dt, 0)
  if self.ground and self.hopLeft > 0 then
    self.ground, self.takeOffLeft, self.hopLeft = nil, TAKE_OFF_TIME, 0
    object.sendEvent(self.object, "*", "onTakeOff")
    return self.jumpSpeed
  elseif self.flying then
    self.charge = math.max(self.charge - dt / self.flightTime, 0)
    return self.lift * dt
  end
  return 0
end

return Car
