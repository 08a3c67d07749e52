local trace = require("trace")

local support = {}
local saved = {}

-- The text of a file that returns the table `M`, with `note` for the trace. The body's lines keep their numbers.
function support.lua(body)
  return `local M, note = \{}, require("trace").note; {body}\nreturn M`
end

-- The text of pack.toml with other input.
function support.manifest(input)
  return `name = "reload"\nautoload = ["director"]\n{input}`
end

-- Saves the files, by path, and runs the tick in which they take effect.
function support.saveAll(files)
  for path, text in files do
    saved[path] = text
    sim.save(path, text)
  end
  sim.step()
end

function support.save(path, text)
  support.saveAll { [path] = text }
end

-- Saves a file again with the first `old` in it replaced.
function support.edit(path, old, new)
  local text = saved[path]
  local first, last = string.find(text, old, 1, true)
  assert(first, `{path} has no "{old}"`)
  support.save(path, string.sub(text, 1, first - 1) .. new .. string.sub(text, last + 1))
end

function support.behaviour(name, body)
  support.save(`behaviours/{name}.lua`, support.lua(body))
end

-- A good save that bears on nothing else.
function support.saveUnrelated()
  support.save("lib/unrelated.lua", `return {application.getTick()}`)
end

-- Loads a scene of that text, and starts the trace afresh.
function support.play(text)
  support.save("scenes/main.toml", text)
  sim.load("main")
  trace.take()
end

-- The `self` of a behaviour, by default the probe, on an object or on the object of that name.
function support.selfOf(target, behaviour)
  return object.getBehaviour(if type(target) == "string" then scene.find(target) else target, behaviour or "probe")
end

-- The `self` of a behaviour on a new object.
function support.spawn(behaviour, properties)
  return support.selfOf(scene.spawn { name = behaviour, behaviours = { [behaviour] = properties or {} } }, behaviour)
end

function support.position(handle)
  return vector.create(object.getTranslation(handle))
end

-- Expects just these notes since the last look.
function support.expectTrace(...)
  expect(trace.take()).toEqual({ ... })
end

support.clearTrace = trace.take

-- Expects just one error since the last look, with each of these parts, and returns it.
function support.expectError(...)
  local errors = sim.takeErrors()
  assert(#errors == 1, `expected one error, not {#errors}:\n{table.concat(errors, "\n")}`)
  for _, part in { ... } do
    expect(errors[1]).toContain(part)
  end
  return errors[1]
end

return support
