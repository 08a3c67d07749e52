-- Notes each contact, as "a+b" for a beginning, "a-b" for an end and "a!b" for an impact, where a is the one told.
-- Then it runs the test's hook.

local trace = require("trace")

local SIGNS = { onOverlapBegin = "+", onOverlapEnd = "-", onImpact = "!" }
local Probe = {}

for _, handler in
  {
    "onOverlapBegin",
    "onOverlapEnd",
    "onImpact",
    "onEnterFrame",
    "onLateFrame",
    "onDestroy",
    "onPing",
    "onJointBroken",
  }
do
  Probe[handler] = function(self, other, ...)
    if SIGNS[handler] then
      table.insert(trace.notes, object.getName(self.object) .. SIGNS[handler] .. object.getName(other))
    end
    local hooks = trace.hooks[self.object]
    if hooks and hooks[handler] then
      hooks[handler](other, ...)
    end
  end
end

return Probe
