-- Tells the trace of each turn in its life, as "moon init".
local trace = require("trace")

local Probe = { properties = { speed = 1, target = { type = "object" } }, state = { frames = 0 } }

for handler, word in { onInit = "init", onReload = "reload", onDestroy = "destroy" } do
  Probe[handler] = function(self)
    trace.note(`{object.getName(self.object)} {word}`)
  end
end

function Probe:onEnterFrame()
  self.frames += 1
end

return Probe
