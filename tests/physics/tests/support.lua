local trace = require("trace")

local v = vector.create
local support = { DT = 1 / 60, G = 9.8, X = v(1, 0, 0), Y = v(0, 1, 0), Z = v(0, 0, 1) }

function support.with(base, extra)
  local merged = table.clone(base)
  for key, value in extra or {} do
    merged[key] = value
  end
  return merged
end

local with = support.with

-- An object with a probe.
function support.probed(name, place, keys)
  return scene.spawn(with({ name = name, translation = place, behaviours = { probe = {} } }, keys))
end

-- A probed sensor, by default a sphere 1 m across.
function support.sensor(name, place, keys)
  return support.probed(name, place, { sensor = with({ sphere = 0.5 }, keys) })
end

-- A fixed box with no probe.
function support.box(place, size, collider, keys)
  return scene.spawn(with({ name = "box", translation = place, collider = with({ box = size }, collider) }, keys))
end

-- Its top is at y = 0.
function support.floor(collider)
  return support.box(v(0, -0.5, 0), v(200, 1, 200), collider, { name = "floor" })
end

-- Its top passes through the origin, and rises toward +X.
function support.slope(degrees, collider)
  local normal = v(-math.sin(math.rad(degrees)), math.cos(math.rad(degrees)), 0)
  return support.box(normal * -0.5, v(100, 1, 100), collider, { rotation = v(0, 0, degrees) }), normal
end

-- A mesh of `count` by `count` squares of 1 m, about the origin at y = 0.
function support.grid(count)
  local vertices, triangles = {}, {}
  for row = 0, count do
    for column = 0, count do
      table.insert(vertices, v(column - count / 2, 0, row - count / 2))
      if row > 0 and column > 0 then
        local last = #vertices
        table.insert(triangles, { last, last - count - 1, last - 1 })
        table.insert(triangles, { last - 1, last - count - 1, last - count - 2 })
      end
    end
  end
  return { vertices = vertices, triangles = triangles }
end

-- Bodies 1 m across.
function support.ball(place, body, collider)
  return scene.spawn {
    name = "ball",
    translation = place,
    body = body or {},
    collider = with({ sphere = 0.5 }, collider),
  }
end

function support.crate(place, body, collider)
  return support.box(place, vector.one, collider, { name = "crate", body = body or {} })
end

function support.weightless()
  scene.setGravity(0, 0, 0)
end

function support.at(h)
  return v(object.getTranslation(h))
end

function support.velocity(h, space)
  return v(dynamics.getLinearVelocity(h, space))
end

function support.spin(h, space)
  return v(dynamics.getAngularVelocity(h, space))
end

function support.names(objects)
  local names = {}
  for index, h in objects do
    names[index] = object.getName(h)
  end
  return table.concat(names, " ")
end

-- Runs `hook` in that handler of the object's probe, which it is given if need be.
function support.on(h, handler, hook)
  if not object.getBehaviour(h, "probe") then
    object.addBehaviour(h, "probe")
  end
  trace.hooks[h] = with(trace.hooks[h] or {}, { [handler] = hook })
end

function support.note(text)
  table.insert(trace.notes, text)
end

-- A hook that adds to the notes.
function support.noting(text)
  return function()
    support.note(text)
  end
end

-- Runs some ticks, by default one, and returns the notes since the last look.
function support.notes(ticks)
  sim.step(ticks)
  local notes = table.concat(trace.notes, " ")
  table.clear(trace.notes)
  return notes
end

-- A list that gains each impact that the object is told of.
function support.impacts(h)
  local impacts = {}
  support.on(h, "onImpact", function(other, speed, normal, point)
    table.insert(impacts, { other = other, speed = speed, normal = normal, point = point })
  end)
  return impacts
end

-- Calls `before` ahead of each of some ticks.
function support.each(ticks, before)
  for tick = 1, ticks do
    before(tick)
    sim.step()
  end
end

function support.between(value, low, high)
  assert(value >= low and value <= high, `expected {value} to be from {low} to {high}`)
end

function support.isFinite(value)
  return math.abs(value.x) + math.abs(value.y) + math.abs(value.z) < math.huge
end

-- Expects a call to fail with `part` in a message that is meant for a user.
function support.rejects(part, call, ...)
  local ok, message = pcall(call, ...)
  assert(not ok, `expected an error about "{part}"`)
  expect(message).toContain(part)
  expect(message).never.toContain("Orrery failed")
end

return support
