-- Passes each handler to the function that a test has put under its name in `self.on`.
local Hooks = { whilePaused = true, state = { on = {} } }

for _, name in
  { "onEnterFrame", "onLateFrame", "onWorldShifted", "onOverlapBegin", "onOverlapEnd", "onImpact", "onAnimationEnd" }
do
  Hooks[name] = function(self: any, ...: any)
    if self.on[name] then
      self.on[name](...)
    end
  end
end

return Hooks
