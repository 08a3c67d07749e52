-- Makes behaviours that note each call of their handlers, and then run the test's hook for it: `trace.on.onInit`.

local HANDLERS =
  { "onInit", "onEnterFrame", "onLateFrame", "onSceneLoaded", "onDestroy", "onPing", "onPong", "ring", "chime" }

local trace = { on = {} }
local calls = {}

function trace.behaviour(label, definition)
  for _, handler in HANDLERS do
    definition[handler] = function(self, ...)
      local who = `{object.getName(self.object)}.{label}`
      table.insert(calls, { who = who, what = handler, when = application.getTick() })
      if trace.on[handler] then
        trace.on[handler](self, ...)
      end
    end
  end
  return definition
end

function trace.clear()
  calls = {}
end

local function taker(field)
  return function(handler)
    local found = {}
    for _, call in calls do
      if handler == nil or call.what == handler then
        table.insert(found, call[field])
      end
    end
    trace.clear()
    return table.concat(found, " ")
  end
end

-- Each lists the calls so far, of one handler or of all, and then forgets them all.
trace.who, trace.what, trace.when = taker("who"), taker("what"), taker("when")

return trace
