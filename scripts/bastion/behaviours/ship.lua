-- The player's ship. The object itself never turns, so its frame is the screen's: the hull turns to the way that it
-- flies, and the turret to the aim.

local stats = require("@std/stats")

local Ship = {
  properties = {
    player = { type = "number", default = 0, min = 0, max = 2, doc = "Who flies it; 0 is anyone" },
    planet = { type = "object", doc = "What it flies round" },
    hull = { type = "object", doc = "The child that faces the way that it flies" },
    turret = { type = "object", doc = "The child that faces the aim; its children are the weapons" },
    marker = { type = "object", doc = "The child that shows where a hop will land" },
    flame = { type = "object", doc = "The thruster's particles" },
    speed = { type = "number", default = 11, min = 0, unit = "m/s", doc = "At full stick" },
    response = { type = "number", default = 10, min = 0, unit = "1/s", doc = "How soon it obeys the stick" },
    deadZone = { type = "number", default = 0.3, min = 0, max = 1, doc = "The aiming stick fires beyond this" },
    hoverHeight = { type = "number", default = 0.7, min = 0, unit = "m", doc = "Above its marker, at rest" },
    hopSpeed = { type = "number", default = 12, min = 0, unit = "m/s", doc = "Upward; gravity does the rest" },
    hopRest = { type = "number", default = 0.6, min = 0, unit = "s", doc = "From a landing to the next hop" },
    slam = { type = "prefab", doc = "The blast of a heavy landing" },
    slamGravity = { type = "number", default = 1.5, min = 0, doc = "The gravity stat from which landings are heavy" },
    wreck = { type = "prefab", doc = "The blast of its death" },
    shieldTime = { type = "number", default = 3, min = 0, unit = "s", doc = "Nothing hurts a new ship" },
    blinkRate = { type = "number", default = 6, min = 0, unit = "1/s", doc = "While it is shielded" },
  },
  state = { velocity = vector.zero, height = 0, climb = 0, sinceLanding = math.huge, pointer = vector.zero },
}

type Self = Behaviour<
  typeof(Ship),
  {
    player: number,
    planet: Object,
    hull: Object,
    turret: Object,
    marker: Object,
    flame: Object,
    speed: number,
    response: number,
    deadZone: number,
    hoverHeight: number,
    hopSpeed: number,
    hopRest: number,
    slam: string,
    slamGravity: number,
    wreck: string,
    shieldTime: number,
    blinkRate: number,
    velocity: vector, -- in its own frame
    height: number,
    climb: number, -- m/s
    sinceLanding: number,
    pointer: vector,
    restRadius: number,
    engine: number, -- its sound
  }
>

local SECOND_COLOR = vector.create(1, 0.7, 0.35)

-- A stick as a vector in the ship's frame, at most 1 long.
local function readStick(right: string, forward: string, player: number?): vector
  local stick = vector.create(input.getAxis(right, player), 0, -input.getAxis(forward, player))
  return stick / math.max(vector.magnitude(stick), 1)
end

function Ship.onInit(self: Self)
  self.restRadius = object.getDistanceToObject(self.object, self.planet)
  object.getBehaviour(self.object, "std:health"):protect(self.shieldTime)
  if self.player == 2 then
    object.setTint(self.hull, SECOND_COLOR)
  end
  self.engine = sound.play("std:sounds/thruster", { at = self.object, near = 30, loop = true, volume = 0 })
end

-- Returns nil for anyone.
function Ship.getPlayer(self: Self): number?
  return if self.player > 0 then self.player else nil
end

function Ship.onEnterFrame(self: Self, dt: number)
  self:fly(dt)
  self:hop(dt)
  self:aimAndFire()

  local isShielded = object.getBehaviour(self.object, "std:health").invulnerable
  object.setVisible(self.hull, not isShielded or application.getTotalFrameTime() * self.blinkRate % 1 < 0.7)
end

function Ship.onKill(self: Self)
  self:setOff(self.wreck)
  scene.broadcast("onShipLost", self:getPlayer())
end

function Ship.fly(self: Self, dt: number)
  local stick = readStick("moveX", "moveY", self:getPlayer())
  local part = 1 - math.exp(-self.response * dt)
  self.velocity += (stick * self.speed - self.velocity) * part
  sphere.move(self.object, self.velocity.x * dt, -self.velocity.z * dt)
  particles.setRate(self.flame, 0.15 + 0.85 * vector.magnitude(stick))
  sound.setVolume(self.engine, 0.25 * vector.magnitude(self.velocity) / math.max(self.speed, 1))
  if stick ~= vector.zero then
    object.lookAtWithUp(self.hull, stick, vector.create(0, 1, 0), object.kParentSpace, part)
  end
end

-- A hop clears enemies and their shots. Half gravity makes it a long glide, and double gravity a slam.
function Ship.hop(self: Self, dt: number)
  self.sinceLanding += dt
  if self.height == 0 and self.sinceLanding >= self.hopRest and input.isDown("hop", self:getPlayer()) then
    self.climb = self.hopSpeed
    object.playAnimation(self.hull, "fold", { loop = false })
    sound.play("std:sounds/jump")
  end
  if self.height > 0 or self.climb > 0 then
    local weight = stats.get(self.object, "gravity", 1)
    self.climb -= math.vectorLength(dynamics.getGravityAt(object.getTranslation(self.object))) * weight * dt
    self.height = math.max(self.height + self.climb * dt, 0)
    sphere.lock(self.object, self.planet, self.restRadius + self.height)
    if self.height == 0 then
      self.climb, self.sinceLanding = 0, 0
      object.playAnimation(self.hull, "spread", { loop = false })
      sound.play("std:sounds/land")
      if weight >= self.slamGravity then
        self:setOff(self.slam)
        sound.play("std:sounds/crash")
        scene.broadcast("onShake", 0.4)
      end
    end
  end
  object.setVisible(self.marker, self.height > 0)
  object.setTranslation(self.marker, 0, -self.height - self.hoverHeight, 0, object.kParentSpace)
end

function Ship.aimAndFire(self: Self)
  local stick = readStick("aimX", "aimY", self:getPlayer())
  local isStickHeld = vector.magnitude(stick) > self.deadZone
  local x, y = input.getPointer()
  local pointer = vector.create(x, y, 0)
  local isFiring = input.isDown("fire", self:getPlayer())
  if isStickHeld then
    object.lookAtWithUp(self.turret, stick, vector.create(0, 1, 0), object.kParentSpace)
  elseif self.player > 0 then
    -- With no mouse of their own, a player aims by flying, and keeps that aim while they fire.
    if not isFiring then
      object.matchRotation(self.turret, self.hull)
    end
  elseif pointer ~= self.pointer or isFiring then -- a mouse at rest leaves the stick's aim alone
    self:aimAtPointer(x, y)
  end
  self.pointer = pointer

  for index = 0, object.getChildCount(self.turret) - 1 do
    local gun = object.getBehaviour(object.getChildAt(self.turret, index), "std:gun")
    if gun then
      gun.player = self.player
      if not gun.action and (isStickHeld or isFiring) then
        gun:fire()
      end
    end
  end
end

-- At the point of the pointer's ray that is level with the ship, which works against the sky too.
function Ship.aimAtPointer(self: Self, x: number, y: number)
  local ox, oy, oz, dx, dy, dz = camera.getRay(camera.getActive() :: Object, x, y)
  local toEye = vector.create(ox, oy, oz) - vector.create(object.getTranslation(self.object))
  local ray, up = vector.create(dx, dy, dz), vector.create(object.getYAxis(self.object))
  local aim = ray * vector.dot(toEye, up) - toEye * vector.dot(ray, up)
  object.lookAtWithUp(self.turret, vector.create(object.getTranslation(self.turret)) + aim, up)
end

function Ship.setOff(self: Self, blast: string)
  scene.spawn {
    prefab = blast,
    translation = vector.create(object.getTranslation(self.object)),
    behaviours = { ["std:blast"] = { source = self.object } },
  }
end

return Ship
