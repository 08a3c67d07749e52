-- Any enemy flashes at a hit, and gives points at its death.

local Enemy = {
  properties = {
    points = { type = "number", default = 100, min = 0, doc = "For killing it" },
    body = { type = "object", doc = "The part that flashes" },
    flashTint = { type = "number", default = 3, min = 1, doc = "How many times as bright it flashes" },
    flashTime = { type = "number", default = 0.05, min = 0, unit = "s", doc = "Of each flash" },
  },
}

type Self = Behaviour<typeof(Enemy), { points: number, body: Object, flashTint: number, flashTime: number }>

function Enemy.onDamage(self: Self)
  object.setTint(self.body, vector.one * self.flashTint)
  timer.after(self, self.flashTime, "endFlash")
end

function Enemy.onKill(self: Self)
  scene.broadcast("onScore", self.points)
end

function Enemy.endFlash(self: Self)
  object.setTint(self.body, vector.one)
end

return Enemy
