-- Goes with std:powerup and std:lifetime: it blinks before it expires, and says what it does when it is taken.

local Supply = {
  properties = {
    news = { type = "string", doc = "Shown when it is taken" },
    warningTime = { type = "number", default = 3, min = 0, unit = "s", doc = "It blinks for this long at the end" },
    blinkRate = { type = "number", default = 4, min = 0, unit = "1/s", doc = "How fast it blinks" },
  },
  state = { age = 0 },
}

type Self = Behaviour<typeof(Supply), { news: string, warningTime: number, blinkRate: number, age: number }>

function Supply.onEnterFrame(self: Self, dt: number)
  self.age += dt
  local timeLeft = object.getBehaviour(self.object, "std:lifetime").seconds - self.age
  object.setVisible(self.object, timeLeft > self.warningTime or timeLeft * self.blinkRate % 1 < 0.5)
end

function Supply.onOverlapBegin(self: Self, other: Object)
  if object.hasTag(other, "player") then
    scene.broadcast("onNews", self.news)
  end
end

return Supply
