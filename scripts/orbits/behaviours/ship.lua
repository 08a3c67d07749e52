-- The player's ship. Its `sphereLock` holds it to the planet, so it steers as if the ground were flat.

local Ship = {
  properties = {
    speed = { type = "number", default = 13, min = 0, unit = "m/s", doc = "At full thrust" },
    acceleration = { type = "number", default = 26, min = 0, unit = "m/s²", doc = "Both speeding up and slowing" },
    turnRate = { type = "number", default = 150, min = 0, unit = "deg/s", doc = "At full lock" },
    lean = { type = "number", default = 30, unit = "deg", doc = "How far the hull rolls into a turn" },
    stunTime = { type = "number", default = 1, min = 0.1, unit = "s", doc = "It spins, helpless, when caught" },
    sparks = { type = "number", default = 50, min = 0, doc = "How many fly when it is caught" },
    hull = { type = "object", doc = "The child that is seen. It leans and spins while the ship keeps its heading" },
  },
  state = { velocity = 0, stunLeft = 0 },
}

type Self = Behaviour<typeof(Ship), {
  speed: number,
  acceleration: number,
  turnRate: number,
  lean: number,
  stunTime: number,
  sparks: number,
  hull: Object,
  velocity: number,
  stunLeft: number,
}>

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
  for _ = 1, self.sparks do
    local direction = vector.create(math.randomRange(-1, 1), math.random(), math.randomRange(-1, 1))
    self:emit("spark", vector.zero, vector.normalize(direction) * math.randomRange(3, 10))
  end
end

function Ship.fly(self: Self, thrust: number, steer: number, dt: number)
  local maxChange = self.acceleration * dt
  self.velocity += math.clamp(thrust * self.speed - self.velocity, -maxChange, maxChange)

  object.rotate(self.object, 0, -steer * self.turnRate * dt, 0, object.kLocalSpace)
  sphere.move(self.object, 0, self.velocity * dt)
  object.rotateTo(self.hull, 0, 0, -steer * self.lean, object.kParentSpace, 8 * dt)

  if thrust > 0 then
    self:emit("exhaust", vector.create(0, 0, 1.6), vector.create(math.randomRange(-0.6, 0.6), 0, 1))
  end
end

-- The offset (m) and the velocity (m/s) are in the ship's frame.
function Ship.emit(self: Self, prefab: string, offset: vector, velocity: vector)
  local spark = scene.spawn {
    prefab = prefab,
    translation = vector.create(object.transformPoint(self.object, offset, object.kLocalSpace, object.kGlobalSpace)),
    rotation = vector.create(object.getRotation(self.object)),
    behaviours = { spark = { velocity = velocity } },
  }
  -- Under the ship's planet, or that would orbit away from it.
  object.setParent(spark, object.getParent(self.object), true)
end

return Ship
