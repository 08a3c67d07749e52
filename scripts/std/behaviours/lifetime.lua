-- Destroys its object after a while.

local Lifetime = {
  properties = {
    seconds = {
      type = "number",
      default = 5,
      min = 0,
      unit = "s",
      meaning = "duration",
      doc = "Of play, from when it was attached",
    },
  },
  state = { ticks = 0 },
}

type Self = Behaviour<typeof(Lifetime), { seconds: number, ticks: number }>

-- Counted here and not by a timer, so that a change of `seconds` reaches what is already living.
function Lifetime.onEnterFrame(self: Self, dt: number)
  self.ticks += 1
  if self.ticks >= math.round(self.seconds / dt) then
    scene.destroy(self.object)
  end
end

return Lifetime
