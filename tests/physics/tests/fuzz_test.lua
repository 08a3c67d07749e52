-- Random worlds of extreme values. A call may be refused, but the runtime may not fail, and no NaN may get in.

local t = require("./support")

local FIRST_SEED, SEEDS, ROUNDS = 1, 12, 25
local EXTREMES = { 0, 1e-30, 1e-6, 1e-3, 0.5, 1, 100, 1e4, 1e7, 9e11 }
local PUSHES =
  { "setLinearVelocity", "setAngularVelocity", "addForce", "addTorque", "addLinearImpulse", "addAngularImpulse" }

local random, wildness
local objects = {}

local function pick(list)
  return list[random:random(#list)]
end

local function maybe(chance, value)
  return if random:random() < chance then value else nil
end

local function size()
  return maybe(wildness, pick(EXTREMES)) or random:randomRange(0.1, 3)
end

local function number()
  return size() * pick({ 1, -1 })
end

local function triple(each)
  each = each or number
  return vector.create(each(), each(), each())
end

local function shape(keys, kinds)
  local kind, radius = random:random(kinds or 7), size()
  local points = { triple(), triple(), triple(), triple(), triple() }
  local shapes = {
    { sphere = radius },
    { box = triple(size) },
    { capsule = { radius, 2 * radius + size() } },
    { hull = points },
    { hull = pick({ "cube", "icosahedron" }) },
    { mesh = "cube" },
    { mesh = { vertices = points, triangles = { { 1, 2, 3 }, { 2, 3, 4 }, { 3, 2, 5 } } } },
  }
  return t.with(shapes[kind], keys)
end

local function collider()
  return shape({ friction = size(), bounce = pick({ 0, 0.5, 1 }) })
end

local function sensor()
  return shape({ swept = maybe(0.5, true) }, 5)
end

local function body()
  return {
    mass = size(),
    velocity = triple(),
    spin = triple(),
    drag = maybe(0.2, size()),
    turns = random:random() < 0.8,
  }
end

local function expectFinite(what, ...)
  for _, value in { ... } do
    assert(type(value) ~= "number" or math.abs(value) < math.huge, `Orrery failed: {what} gave {value}`)
  end
end

local function spawn()
  local h = scene.spawn {
    translation = triple(),
    rotation = maybe(0.5, triple() * 60),
    scale = maybe(0.3, triple()),
    collider = maybe(0.8, collider()),
    sensor = maybe(0.4, sensor()),
    body = maybe(0.5, body()),
    attractor = maybe(0.1, { strength = number() }),
    gravityScale = maybe(0.2, number()),
  }
  table.insert(objects, h)
  t.on(h, "onImpact", function(_, speed, normal, point)
    expectFinite("onImpact", speed, vector.dot(normal, point))
  end)
end

local function act(h)
  local name = pick(PUSHES)
  local gait = { up = maybe(0.3, triple()), stepHeight = maybe(0.3, size()), maxSlope = pick({ 0, 50, 90 }) }
  local calls = {
    { "spawn", spawn },
    { "destroy", scene.destroy, h },
    { name, dynamics[name], h, triple() },
    { "addImpulseAt", dynamics.addImpulseAt, h, triple(), triple() },
    { "translate", object.translate, h, triple() },
    { "teleport", object.teleport, h, triple() },
    { "rotate", object.rotate, h, triple() },
    { "setScale", object.setScale, h, triple() },
    { "setParent", object.setParent, h, pick(objects), random:random() < 0.5 },
    { "setCollider", dynamics.setCollider, h, maybe(0.8, collider()) },
    { "setSensor", dynamics.setSensor, h, maybe(0.8, sensor()) },
    { "setBody", dynamics.setBody, h, maybe(0.7, body()) },
    { "setSceneGravity", dynamics.setSceneGravity, triple() },
    { "lock", sphere.lock, h, pick(objects), size() },
    { "orbit", orbit.start, h, { center = pick(objects), speed = number() } },
    { "moveAndSlide", dynamics.moveAndSlide, h, triple() * 10, gait },
    { "moveAndSlide", dynamics.moveAndSlide, h, triple() },
    { "raycast", scene.raycast, triple(), triple(), size(), { sensors = true } },
    { "shapecast", scene.shapecast, shape({}), triple(), triple(), size() },
    { "findInSphere", scene.findInSphere, triple(), size() },
  }
  local call = pick(calls)
  expectFinite(call[1], call[2](table.unpack(call, 3)))
end

local function attempt(call, ...)
  local ok, message = pcall(call, ...)
  assert(ok or not string.find(message, "Orrery failed"), message)
end

for seed = FIRST_SEED, FIRST_SEED + SEEDS - 1 do
  it(`a world of extremes stays finite, with seed {seed}`, function()
    random, wildness = math.newRandom(seed), ({ 0.02, 0.15, 0.5 })[seed % 3 + 1]
    while #objects < 14 do
      attempt(spawn)
    end
    for _ = 1, ROUNDS do
      for _ = 1, 5 do
        attempt(act, pick(objects))
      end
      sim.step()
      for _, h in objects do
        if object.isAlive(h) then
          expectFinite("getTranslation", object.getTranslation(h))
          expectFinite("getRotation", object.getRotation(h))
          expectFinite("getLinearVelocity", dynamics.getLinearVelocity(h))
          expectFinite("getAngularVelocity", dynamics.getAngularVelocity(h))
          expectFinite("getGravityOn", dynamics.getGravityOn(h))
          expectFinite("getGround", dynamics.getGround(h))
        end
      end
    end
  end)
end
