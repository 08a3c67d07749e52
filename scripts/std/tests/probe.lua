-- Test behaviours, made in memory so that they are no part of the pack.

local probe = {}

-- Makes a behaviour from its source. It takes a tick.
function probe.define(name, source)
  sim.save(`behaviours/{name}.lua`, source)
  sim.step()
end

-- Makes the behaviour "listener", which notes each of these events as `{ name, arguments... }`.
function probe.listenFor(...)
  local lines = { "local Listener = { state = { heard = {} } }" }
  for _, event in { ... } do
    table.insert(lines, `function Listener:{event}(...) table.insert(self.heard, \{ "{event}", ... }) end`)
  end
  probe.define("listener", table.concat(lines, "\n") .. "\nreturn Listener")
end

function probe.heardBy(listener)
  return object.getBehaviour(listener, "listener").heard
end

-- Saves a real file with a comment added, so that the next tick runs it again.
function probe.touch(path)
  sim.save(path, sim.read(path) .. "\n-- saved\n")
end

function probe.positionOf(h)
  return vector.create(object.getTranslation(h))
end

return probe
