-- Any enemy flashes at a hit, and gives points at its death.

local hierarchy = require("@std/hierarchy")

local Enemy = {
  properties = {
    points = { type = "number", default = 100, min = 0, doc = "For killing it" },
    body = { type = "object", doc = "The part that flashes, with all below it" },
    flashTint = { type = "number", default = 2, min = 1, doc = "How many times as bright it flashes" },
    flashTime = { type = "number", default = 0.05, min = 0, unit = "s", doc = "Of each flash" },
  },
}

type Self = Behaviour<typeof(Enemy), { points: number, body: Object, flashTint: number, flashTime: number }>

function Enemy.onDamage(self: Self)
  self:setBrightness(self.flashTint)
  timer.after(self, self.flashTime, "setBrightness", 1)
end

function Enemy.onKill(self: Self)
  scene.broadcast("onScore", self.points, vector.create(object.getTranslation(self.object)))
end

function Enemy.setBrightness(self: Self, brightness: number)
  for _, part in hierarchy.flatten(self.body) do
    object.setTint(part, vector.one * brightness)
  end
end

return Enemy
