-- Random worlds of extreme values. A call may be refused, but the runtime may not fail, and no NaN may get in.

local t = require("./support")

local FIRST_SEED, SEEDS, ROUNDS = 1, 12, 25
local EXTREMES = { 0, 1e-30, 1e-6, 1e-3, 0.5, 1, 100, 1e4, 1e7, 9e11 }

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
    if type(value) == "number" and value * 0 ~= 0 then
      error(`Orrery failed: {what} gave {value}`)
    end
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

-- Each makes an argument of its kind.
local MAKERS = {
  v = triple,
  n = size,
  o = function()
    return pick(objects)
  end,
  flag = function()
    return random:random() < 0.5
  end,
  collider = collider,
  sensor = sensor,
  body = body,
  shape = function()
    return shape({}, 5)
  end,
  orbit = function()
    return { center = pick(objects), speed = number() }
  end,
  gait = function()
    return { up = maybe(0.3, triple()), stepHeight = maybe(0.3, size()), maxSlope = pick({ 0, 50, 90 }) }
  end,
}

local CALLS = {
  { spawn, "" },
  { scene.destroy, "o" },
  { dynamics.setLinearVelocity, "o v" },
  { dynamics.setAngularVelocity, "o v" },
  { dynamics.addForce, "o v" },
  { dynamics.addTorque, "o v" },
  { dynamics.addImpulseAt, "o v v" },
  { object.translate, "o v" },
  { object.teleport, "o v" },
  { object.rotate, "o v" },
  { object.setScale, "o v" },
  { object.setParent, "o o flag" },
  { dynamics.setCollider, "o collider" },
  { dynamics.setSensor, "o sensor" },
  { dynamics.setBody, "o body" },
  { dynamics.setCollider, "o" },
  { dynamics.setBody, "o" },
  { scene.setGravity, "v" },
  { sphere.lock, "o o n" },
  { orbit.start, "o orbit" },
  { dynamics.moveAndSlide, "o v gait" },
  { dynamics.moveAndSlide, "o v" },
  { scene.raycast, "v v n" },
  { scene.shapecast, "shape v v n" },
  { scene.findInSphere, "v n" },
}

local function act()
  local call, kinds = table.unpack(pick(CALLS))
  local arguments = {}
  for kind in string.gmatch(kinds, "%a+") do
    table.insert(arguments, MAKERS[kind]())
  end
  expectFinite(`the call of {kinds}`, call(table.unpack(arguments)))
end

local function attempt(call)
  local ok, message = pcall(call)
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
        attempt(act)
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
