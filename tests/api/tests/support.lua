local support = { NAN = 0 / 0 }

support.modules = {
  application = application,
  camera = camera,
  input = input,
  log = log,
  math = math,
  object = object,
  orbit = orbit,
  scene = scene,
  script = script,
  sim = sim,
  sphere = sphere,
  task = task,
  timer = timer,
}

local v = vector.create
local watched = {}

-- As `scene.spawn`, and `rejects` then checks that the object is left alone.
function support.spawn(description)
  local h = scene.spawn(description or {})
  table.insert(watched, h)
  return h
end

function support.spawnAt(x, y, z)
  return support.spawn { translation = { x, y, z } }
end

-- A named object with tracing behaviours, by default `probe`. Returns it and the first one's `self`.
function support.traced(name, ...)
  local names, behaviours = if ... then { ... } else { "probe" }, {}
  for _, behaviour in names do
    behaviours[behaviour] = {}
  end
  local h = support.spawn { name = name, behaviours = behaviours }
  return h, object.getBehaviour(h, names[1])
end

-- A handle whose object has been removed. It takes a tick.
function support.removed()
  local h = scene.spawn {}
  scene.destroy(h)
  sim.step()
  return h
end

function support.at(h, space)
  return v(object.getTranslation(h, space))
end

function support.axes(h, space)
  return { v(object.getXAxis(h, space)), v(object.getYAxis(h, space)), v(object.getZAxis(h, space)) }
end

function support.names(objects)
  local names = {}
  for index, h in objects do
    names[index] = object.getName(h)
  end
  return table.concat(names, " ")
end

-- Rodrigues' formula: a check on the runtime's quaternions that shares nothing with them.
function support.turned(point, axis, degrees)
  local k, cos, sin = vector.normalize(axis), math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  return point * cos + vector.cross(k, point) * sin + k * vector.dot(k, point) * (1 - cos)
end

-- Saves files, by path, and returns the errors of the tick that takes them in.
function support.save(files)
  for path, text in files do
    sim.save(path, text)
  end
  sim.step()
  return table.concat(sim.takeErrors(), "\n")
end

-- Runs `body` in an `onEnterFrame` of the next tick, and then the rest of that tick.
function support.inTick(body)
  local h, self = support.traced("runner", "urgent")
  local trace, ran = require("@api-base/trace"), false
  trace.on.onEnterFrame = function(each)
    if each == self then
      object.removeBehaviour(h, "urgent")
      trace.clear()
      body()
      ran = true
    end
  end
  sim.step()
  trace.on.onEnterFrame = nil
  assert(ran, "the body did not run to its end")
end

-- Expects each of the parts in a message, and that it says what would work.
function support.explains(message, ...)
  for _, part in { ... } do
    expect(message).toContain(part)
  end
  assert(string.find(message, "\nhelp: ") or string.find(message, " must be "), `no advice in: {message}`)
end

local function snapshot()
  local states = {}
  for index, h in watched do
    states[index] = object.isAlive(h)
      and { support.at(h), support.axes(h), v(object.getScale(h)), object.getChildCount(h), object.getParent(h) }
  end
  return states
end

-- Calls an API function by name. Returns its error, if any, and how that should start.
function support.try(name, ...)
  local module, member = string.match(name, "(%w+)%.(%w+)")
  local call, line = assert(support.modules[module][member], name), nil
  local ok, message = pcall(function(...)
    line = debug.info(1, "l") + 1
    call(...)
  end, ...)
  return if ok then nil else message, `api/tests/support.lua:{line}: {name}: `
end

-- Expects the call to fail, naming its line, the function, the `parts` and what would work, and to change nothing.
function support.rejects(parts, name, ...)
  local before = snapshot()
  local message, start = support.try(name, ...)
  assert(message, `{name} did not fail`)
  support.explains(message, start, table.unpack(if type(parts) == "table" then parts else { parts }))
  expect(snapshot()).toEqual(before)
end

return support
