-- Spoils good calls of every API function. A call may be refused with a helpful message, but the runtime must not fail,
-- hang or hold a NaN.
local v = vector.create

-- Scripts cannot list the globals, so a new table is added here. Its functions are found by iterating it.
local TABLES = {
  application = application,
  camera = camera,
  draw = draw,
  dynamics = dynamics,
  hud = hud,
  input = input,
  log = log,
  math = math,
  mesh = mesh,
  mods = mods,
  object = object,
  orbit = orbit,
  particles = particles,
  scene = scene,
  script = script,
  settings = settings,
  sim = sim,
  sound = sound,
  sphere = sphere,
  storage = storage,
  task = task,
  timer = timer,
}

-- These rightly take as long as a large number asks, so they get only what is no number.
local SLOW = { ["sim.step"] = true, ["sim.advance"] = true, ["sim.screenshot"] = true }
-- These have no good call here: they need a mod, a recording, a button, a task, a graphics driver or an
-- earlier game.
local REFUSING = "mods.setEnabled sim.replay sim.click sim.screenshot task.wait application.launch"
  .. " application.load sim.restore"
-- These may return NaN or infinity: Luau's own arithmetic, and what hands back its argument.
local UNBOUNDED = string.gsub(
  "abs acos asin atan atan2 ceil clamp cos cosh deg exp floor fmod frexp ldexp lerp log log10 map max min modf noise "
    .. "pow rad round sin sinh sqrt tan tanh ",
  "%w+",
  "math.%0"
) .. "storage.get "

local NUMBERS = { 0, -0, -1, 0.5, 1e-45, 1e-20, 180, 1e6, 2 ^ 31, 2 ^ 32, 9e11, -9e11, 1e19, 3e38, -3e38, 1e300, 0 / 0 }
local VECTORS = { vector.zero, v(1e-30, 0, 0), v(0, 1, 0), v(9e11, -9e11, 9e11), v(3e38, 3e38, -3e38), v(0 / 0, 0, 0) }

local function junk(removed)
  local cycle = {}
  cycle[1], cycle.children = cycle, { cycle = cycle }
  local strings = { "", "\0", "\255\254", ":", "a:", "../../x", "é#9", "*", string.rep("long", 3000) }
  local others = { true, print, coroutine.create(print), buffer.create(0), buffer.create(64), math.huge, removed }
  local tables = { {}, { {} }, { 1 }, { 1, 2 }, { 2, 1, 0, -1 }, { [2] = 1 }, { [true] = 1 }, { x = 1 }, cycle }
  return table.move(tables, 1, #tables, 17, table.move(others, 1, #others, 10, strings))
end

local POINTS = { v(0, 0, 0), v(1, 0, 0), v(0, 0, -1), { 0, 1, 0 } }
local TRIANGLES = { vertices = POINTS, triangles = { { 1, 2, 3 }, { 1, 2, 4 } } }
local FADING = { life = 1, size = { 1, 0 }, color = { "#ffffff", v(1, 0, 0) }, opacity = 1, glow = 2, blend = "mix" }
local LIGHT = { color = { 1, 1, 1 }, intensity = 1, range = 5, type = "spot", angle = 9, innerAngle = 1 }
local BODY = { mass = 1, velocity = v(1, 0, 0), spin = v(0, 9, 0), drag = 0.1, spinDrag = 0.1, turns = true }
local SHAPES = { { sphere = 1 }, { box = v(1, 1, 1) }, { capsule = { 0.5, 2 } }, { hull = POINTS } }
local FILTER = { layers = { "default" }, tag = "swept", sensors = true, ignore = {} }
local PLACING = { anchor = "top", pivot = "left", x = 1, y = 1, width = 9, height = 9, layer = 1, opacity = 1 }
local SHADER = { shader = "plain.glsl", parameters = { amount = 1, toward = v(1, 0, 0) } }

local function with(base, more)
  local both = table.clone(base)
  for key, value in more do
    both[key] = value
  end
  return both
end

-- These stand for the objects that are made afresh for each call.
local SUBJECT, OTHER, WALKER, OWNER, HAND = print, select, type, typeof, next

-- A good argument, by its parameter's name. Any other is 1.
local SAMPLES = {
  object = SUBJECT,
  other = OTHER,
  parent = OTHER,
  center = OTHER,
  owner = OWNER,
  space = "parent",
  from = "local",
  to = "global",
  action = "fire",
  behaviour = "probe",
  event = "onPing",
  method = "ring",
  name = "probe",
  tag = "swept",
  key = "swept",
  body = function() end,
  filter = FILTER,
  options = {},
  captured = true,
  keepGlobal = true,
  paused = false,
  shown = true,
  visible = true,
}

-- Good calls of the functions that take tables, or names of a kind of their own.
local CALLS = {
  ["camera.setView"] = { { SUBJECT, { 0, 0.5, 0.5, 0.5 } } },
  ["dynamics.setJoint"] = {
    {
      SUBJECT,
      "a",
      { type = "hinge", to = OTHER, at = v(1, 0, 0), limits = { -9, 9 }, motor = { speed = 1, force = 9 } },
    },
    { SUBJECT, "a", { type = "slider", axis = v(1, 0, 0), limits = { -1, 1 }, motor = { speed = 1 }, breaksAt = 99 } },
    { SUBJECT, "a", { type = "spring", toAt = v(1, 0, 0), length = 1, stiffness = 9, damping = 1, collides = true } },
    { SUBJECT, "a", { type = "rope", to = WALKER, length = 1 } },
  },
  ["hud.area"] = { { "list", with(PLACING, { scrolls = true, within = SUBJECT }) } },
  ["hud.field"] = { { "name", "Ada", with(PLACING, { placeholder = "?", maxLength = 9, size = 9 }) } },
  ["hud.getSize"] = { { SUBJECT } },
  ["hud.project"] = { { v(0, 0, -1), SUBJECT } },
  ["hud.translate"] = { { "std:join", { player = 1, buttons = "A" } } },
  ["input.setBindings"] = { { "fire", { "a", "-pad:leftX" }, 1 } },
  ["input.setPlayers"] = { { { "keyboard", { "pad1" } } } },
  ["object.getTranslations"] = { { { SUBJECT, OTHER }, { v(1, 2, 3) }, "parent" } },
  ["scene.findPath"] = { { v(0, 1, 0), v(2, 1, 0), { radius = 0.4, height = 2, maxSlope = 40, stepHeight = 0.3 } } },
  ["sim.pressButton"] = { { "a" } },
  ["sim.type"] = { { "a" } },
  ["dynamics.moveAndSlide"] = {
    { WALKER, v(1, -1, 0), { up = v(0, 1, 0), maxSlope = 40, stepHeight = 0.3, mass = 9 } },
  },
  ["dynamics.setAttractor"] = { { OTHER, { strength = 5, range = 50 } } },
  ["dynamics.setBody"] = { { SUBJECT, BODY } },
  ["dynamics.setCollider"] = {
    { OTHER, { mesh = TRIANGLES, friction = 0.5, bounce = 0.5, layer = "a", ignores = { "b" } } },
  },
  ["dynamics.setSensor"] = {},
  ["hud.bar"] = { { 0.5, with(PLACING, { background = "#000000", radius = 2 }) } },
  ["hud.button"] = { { "Go", with(PLACING, { id = "go", size = 9, focusColor = v(1, 0, 0), plain = false }) } },
  ["hud.image"] = { { "absent.png", with(PLACING, { region = { 0, 0, 9, 9 }, slice = 1, rotation = 9 }) } },
  ["hud.measure"] = { { "Hi there", with(PLACING, { size = 9, font = { "absent.ttf" }, fit = true }) } },
  ["hud.panel"] = { { with(PLACING, { radius = 2, border = 1, color = v(1, 1, 1) }) } },
  ["hud.setFocus"] = { { "go" } },
  ["hud.text"] = { { "Hi", with(PLACING, { size = 9, align = "right", shadow = true }) } },
  ["log.error"] = { {} },
  ["log.message"] = { { 1 } },
  ["log.warning"] = { {} },
  ["math.ease"] = { { "linear", 0.5 } },
  ["math.random"] = { { 1, 6 } },
  ["mesh.block"] = { { { corners = POINTS, bottom = 0, top = 1, color = "#ffffff", sideColor = v(1, 0, 0) } } },
  ["mesh.create"] = {
    { with(TRIANGLES, { flat = true }) },
    { with(TRIANGLES, { normals = { v(0, 1, 0) }, colors = { v(1, 1, 1) }, uvs = { { 0, 1 } } }) },
  },
  ["mesh.merge"] = {
    { { "cube", { mesh = "quad", translation = v(1, 0, 0), rotation = v(9, 0, 0), scale = 2, color = v(1, 1, 1) } } },
  },
  ["mesh.read"] = { { "cube" } },
  ["mesh.tube"] = {
    { { points = POINTS, radius = 1, sides = 4, color = "#ffffff", inside = true } },
    { { points = { v(0, 0, 0), v(0, 0, 1) }, radius = { 1, 2 }, directions = { v(0, 0, 1) }, ups = { v(0, 1, 0) } } },
  },
  ["object.addBehaviour"] = {
    { SUBJECT, "typed", { speed = 1, axis = v(1, 0, 0), target = OTHER, steps = { 1 }, waves = { { count = 1 } } } },
  },
  ["object.playAnimation"] = {
    { SUBJECT, "rise", { speed = 1, loop = false, fade = 1, layer = 2, weight = 1, mask = "arm" } },
  },
  ["object.blendAnimations"] = {
    { SUBJECT, { { name = "rise", at = 0, speed = 1 }, { name = "rise", at = 2 } }, { speed = 1 } },
  },
  ["object.stopAnimation"] = { { SUBJECT, { layer = 1, fade = 1 } } },
  ["object.getAnimationLength"] = { { SUBJECT, "rise" } },
  ["object.setAnimation"] = {
    {
      SUBJECT,
      "rise",
      { duration = 1, loops = true, easing = "quadOut", parts = { arm = { scale = POINTS, rotation = POINTS } } },
    },
  },
  ["object.setMorph"] = { { SUBJECT, "morph0", 1 } },
  ["object.getMorph"] = { { SUBJECT, "morph0" } },
  ["object.reach"] = { { HAND, v(1, 0, 0), { weight = 1, pole = v(0, 0, 1), rotation = { 0, 0, 0, 1 } } } },
  ["object.setLight"] = { { SUBJECT, LIGHT } },
  ["object.setMaterial"] = { { SUBJECT, "rock" } },
  ["object.setMesh"] = { { SUBJECT, "cone" } },
  ["object.setTrail"] = { { SUBJECT, FADING } },
  ["orbit.start"] = {
    { WALKER, { center = OTHER, speed = 9, bank = 9, ratio = 2 } },
    { WALKER, { center = v(1, 1, 1), axis = v(0, 1, 0), eccentricity = 0.5 } },
  },
  ["scene.load"] = { { "hangar" } },
  ["scene.setPost"] = { { { bloom = 1, outline = 1, shaders = { a = SHADER } } } },
  ["scene.setSky"] = {
    { with(SHADER, { color = v(0, 0, 1), images = { "absent" }, ambient = "#ffffff", light = 1 }) },
    { { sun = { direction = v(0, 1, 0), intensity = 1, shadowRange = 9 }, fog = { near = 1, far = 9 } } },
  },
  ["scene.shapecast"] = {},
  ["scene.spawn"] = {
    { "crate" },
    { { prefab = "crate", name = "a", tags = { "a" }, visible = true, remove = { "tags" }, tint = v(1, 1, 1) } },
    { { translation = v(1, 1, 1), scale = 2, children = { a = { rotation = v(9, 0, 0), scale = v(1, 2, 3) } } } },
    { { translation = v(0, 1, 0), scale = v(1, 1, 1), collider = { hull = "cone" }, body = BODY, gravityScale = 1 } },
    { { camera = { fov = 50, near = 1, far = 9 }, light = LIGHT, shape = { mesh = "cube", material = "rock" } } },
    { { translation = v(1, 0, 0), sphereLock = { center = v(0, 0, 0), radius = 3 }, collider = SHAPES[1], body = {} } },
    { { model = { file = "riser", animation = "rise", speed = 1, loop = false } } },
    { { particles = { a = with(FADING, { rate = 9, burst = 9, speed = { 1, 2 }, spin = 1, spread = 9, drag = 1 }) } } },
    { { particles = { a = { rate = 99, direction = v(0, 1, 0), gravity = v(0, 1, 0), radius = 1, stretch = 1 } } } },
  },
  ["script.keep"] = { { "kept", { 1 } } },
  ["scene.getPrefab"] = { { "crate" } },
  ["settings.list"] = { { "api" } },
  ["settings.get"] = { { "quality" } },
  ["settings.set"] = { { "volume", 1 }, { "quality", "low" } },
  ["sim.advanceUntil"] = { { 1, application.getTick } },
  ["sim.load"] = { { "hangar" } },
  ["sim.read"] = { { "pack.toml" } },
  ["sim.setFocused"] = { { true } },
  ["sim.touch"] = { { 1, 0, 0 } },
  ["sim.spy"] = { { { run = tostring }, "run" } },
  ["sim.save"] = { { "materials/swept.toml", "glow = 1" } },
  ["sound.play"] = { { "absent", { volume = 1, pitch = 1, loop = true, fade = 1, at = v(1, 1, 1), near = 1 } } },
  ["sound.playMusic"] = { { "absent", { volume = 1, fade = 1 } } },
  ["sphere.lock"] = { { SUBJECT, OTHER, 2 }, { WALKER, v(1, 1, 1), 2 } },
  ["sphere.getDistance"] = { { OTHER, SUBJECT } },
  ["sphere.move"] = { { OTHER, 1, 1 } },
  ["sphere.turnToward"] = { { OTHER, SUBJECT, 1 } },
  ["storage.set"] = { { "swept", { 1, { a = v(1, 1, 1) } } } },
}
for _, shape in SHAPES do
  table.insert(CALLS["dynamics.setCollider"], { SUBJECT, shape })
  table.insert(CALLS["dynamics.setSensor"], { SUBJECT, with(shape, { swept = true }) })
  table.insert(CALLS["scene.shapecast"], { with(shape, { rotation = v(9, 0, 0) }), v(0, 9, 0), v(0, -1, 0), 20 })
end

-- A model whose arm rises by a metre in a second, and whose hand has a morph target.
local RISER = [[{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
  "meshes": [{ "primitives": [{ "attributes": { "POSITION": 1 }, "mode": 1, "targets": [{ "POSITION": 1 }] }] }],
  "nodes": [{ "name": "arm", "children": [1] }, { "name": "hand", "mesh": 0, "translation": [0, 1, 0] }],
  "buffers": [{ "uri": "riser.bin", "byteLength": 32 }], "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
  "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" },
    { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" }],
  "animations": [{ "name": "rise", "samplers": [{ "input": 0, "output": 1 }],
    "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }] }]]

local function sortedKeys(map)
  local keys = {}
  for key in map do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

-- The runtime names a function's parameters when it refuses an argument. Luau's own functions take numbers.
local function goodCalls(name, call)
  if CALLS[name] then
    return CALLS[name]
  end
  local thread = coroutine.create(print)
  local owner = object.addBehaviour(scene.spawn { tags = { "swept" } }, "probe")
  local _, first = pcall(call, thread)
  local _, second = pcall(call, owner, thread)
  local parameters = string.match(`{first} {second}`, "it takes %((.-)%)")
  local arguments = {}
  for parameter in string.gmatch(parameters or "a b c d e", "%w+") do
    local sample = SAMPLES[parameter]
    table.insert(arguments, if sample == nil then 1 else sample)
  end
  return { arguments }
end

-- Every value in a call, however deep, with the keys that lead to it.
local function places(value, path, found)
  for _, key in if type(value) == "table" then sortedKeys(value) else {} do
    local deeper = with(path, { [#path + 1] = key })
    table.insert(found, { path = deeper, good = value[key] })
    places(value[key], deeper, found)
  end
  return found
end

local function spoiled(arguments, path, value, depth)
  local key = path[depth]
  local copy = table.clone(arguments)
  copy[key] = if depth < #path then spoiled(arguments[key], path, value, depth + 1) else value
  return copy
end

local function filled(value, cast, depth)
  if type(value) ~= "table" or depth > 5 then
    return cast[value] or value
  end
  local copy = {}
  for key, each in value do
    copy[key] = if each == value or key == "cycle" then each else filled(each, cast, depth + 1)
  end
  return copy
end

-- A body with a part of every kind, on a floor, beside an object on a sphere and a character.
local function stage()
  local function spawn(description)
    return scene.spawn(with(description, { tags = { "swept" } }))
  end
  spawn { translation = v(0, -1, 0), collider = { box = v(20, 1, 20) } }
  local subject = spawn {
    shape = { mesh = "cube" },
    model = "riser",
    camera = {},
    collider = { box = v(1, 1, 1) },
    sensor = { sphere = 1, swept = true },
    body = {},
    particles = { a = { rate = 60, life = 0.05 } },
    children = { a = { translation = v(1, 2, 3), scale = 2, tags = { "swept" } } },
  }
  local other = spawn { translation = v(1, 0.1, 0), collider = { sphere = 0.5 }, sphereLock = { radius = 1 } }
  local walker = spawn { translation = v(3, 0.5, 0), collider = { capsule = { 0.4, 2 } } }
  local owner, hand = object.addBehaviour(subject, "probe"), object.findChild(subject, "hand")
  return { [SUBJECT] = subject, [OTHER] = other, [WALKER] = walker, [OWNER] = owner, [HAND] = hand }
end

local function isFinite(...)
  for _, value in { ... } do
    if
      (type(value) == "number" and value - value ~= 0) or (type(value) == "vector" and value - value ~= vector.zero)
    then
      return false
    end
  end
  return true
end

local function isSound(h)
  local moves, velocity = pcall(function()
    return v(dynamics.getLinearVelocity(h)) + v(dynamics.getAngularVelocity(h))
  end)
  return isFinite(object.getTranslation(h))
    and isFinite(object.getRotationQuaternion(h))
    and isFinite(object.getScale(h))
    and isFinite(object.getTint(h))
    and (not moves or isFinite(velocity))
end

local RUST =
  { "Orrery failed", "panicked", "%.rs:", "%w::%w", "Option<", "Vec3", "%f[%w][fiu]32%f[%W]", "%f[%w][fiu]64%f[%W]" }
local ADVICE = { "\nhelp: ", " must be ", " expected", "interval is " }

local function matchesAny(message, patterns)
  for _, pattern in patterns do
    if string.find(message, pattern) then
      return true
    end
  end
  return false
end

-- What is wrong with a refusal, if anything. Luau's own functions give just their last name.
local function flawOf(name, message)
  local isNamed = string.find(message, `{name}: `, 1, true) or string.find(message, `'{string.match(name, "%w+$")}'`)
  return if matchesAny(message, RUST)
    then `it shows Rust: {message}`
    elseif not isNamed then `it does not name the function: {message}`
    elseif not matchesAny(message, ADVICE) then `it does not say what would work: {message}`
    else nil
end

-- Makes one call, plays on if it was taken, and returns whether it was and what went wrong.
local function attempt(name, call, arguments, cast)
  local results = table.pack(pcall(call, table.unpack(filled(arguments, cast, 0))))
  if not results[1] then
    return false, flawOf(name, tostring(results[2])), results[2]
  end
  if typeof(results[2]) == typeof(cast[SUBJECT]) and object.isAlive(results[2]) then
    object.addTag(results[2], "swept")
  elseif type(results[2]) == "buffer" and string.find(name, "^mesh") then
    scene.spawn { shape = { mesh = results[2] }, tags = { "swept" } }
  end
  local played, failure = pcall(sim.step, 2)
  local fault = string.match(`{not played and failure} {table.concat(sim.takeErrors())}`, "Orrery failed.*")
  for _, h in scene.findTagged("swept") do
    fault = fault or (not isSound(h) and "the world holds a number that is not finite") or nil
  end
  local answers = string.find(UNBOUNDED, `{name} `, 1, true) or isFinite(table.unpack(results, 2, results.n))
  return true, fault or (not answers and "it returned a number that is not finite") or nil
end

local function clear()
  for _, h in scene.findTagged("swept") do
    scene.destroy(h)
  end
  scene.setGravity(0, -9.8, 0)
  application.setPaused(false)
end

local function shown(value)
  return string.format("%q", string.sub(tostring(value), 1, 40))
end

local removed, wrong

beforeEach(function()
  sim.save("assets/riser.bin", string.pack("<ffffffff", 0, 1, 0, 0, 0, 0, 1, 0))
  sim.save("assets/riser.gltf", RISER)
  removed = scene.spawn {}
  scene.destroy(removed)
  sim.step()
  wrong = junk(removed)
end)

afterEach(sim.takeErrors)

local function eachFunction(tableName, visit)
  for _, member in sortedKeys(TABLES[tableName]) do
    if type(TABLES[tableName][member]) == "function" then
      visit(`{tableName}.{member}`, TABLES[tableName][member])
    end
  end
end

local function extremesFor(name, good)
  return if SLOW[name]
    then {}
    elseif type(good) == "number" then NUMBERS
    elseif type(good) == "vector" then VECTORS
    else {}
end

-- Numbers are many and are all read alike, so each gets a seeded few.
local function wrongFor(good)
  local function any()
    return wrong[math.random(#wrong)]
  end
  return if type(good) == "number" then { any(), any(), any(), math.huge } else wrong
end

describe("one spoiled value does no harm to any function of", function()
  for _, tableName in sortedKeys(TABLES) do
    it(tableName, function()
      local faults = {}
      eachFunction(tableName, function(name, call)
        for number, arguments in goodCalls(name, call) do
          local cast = stage()
          local taken, _, refusal = attempt(name, call, arguments, cast)
          if not taken and not string.find(REFUSING, name, 1, true) then
            table.insert(faults, `{name} needs a good call in CALLS: {refusal}`)
          end
          for _, place in places(arguments, {}, {}) do
            for _, values in { extremesFor(name, place.good), wrongFor(place.good) } do
              for _, value in values do
                if taken then
                  clear()
                  cast = stage()
                end
                local fault
                taken, fault = attempt(name, call, spoiled(arguments, place.path, value, 1), cast)
                table.insert(
                  faults,
                  fault and `{name} #{number}, {table.concat(place.path, ".")} = {shown(value)}: {fault}`
                )
              end
            end
          end
          clear()
        end
      end)
      assert(#faults == 0, table.concat(faults, "\n"))
    end)
  end
end)

it("extreme calls do no harm one after another, in one world", function()
  local all = {}
  for _, tableName in { "camera", "dynamics", "object", "orbit", "particles", "scene", "sphere" } do
    eachFunction(tableName, function(name, call)
      for _, arguments in if name == "scene.load" or name == "scene.destroy" then {} else goodCalls(name, call) do
        table.insert(all, { name = name, call = call, arguments = arguments, places = places(arguments, {}, {}) })
      end
    end)
  end
  for seed = 1, 60 do
    local random, history = math.newRandom(seed), {}
    clear()
    local cast = stage()
    for _ = 1, 30 do
      local chosen = all[random:random(#all)]
      local arguments, changes = chosen.arguments, ""
      for _, place in chosen.places do
        local values = extremesFor(chosen.name, place.good)
        if #values > 0 and random:random() < 0.4 then
          local value = values[random:random(#values - 1)]
          arguments = spoiled(arguments, place.path, value, 1)
          changes ..= ` {table.concat(place.path, ".")} = {value}`
        end
      end
      local taken, fault = attempt(chosen.name, chosen.call, arguments, cast)
      table.insert(history, if taken or fault then chosen.name .. changes else nil)
      assert(not fault, `seed {seed}: {fault}, after\n{table.concat(history, "\n")}`)
    end
  end
end)
