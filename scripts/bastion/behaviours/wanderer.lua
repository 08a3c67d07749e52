-- Weaves over its sphere, by another path in each run.

local Wanderer = {
  properties = {
    speed = { type = "number", default = 9, min = 0, unit = "m/s", doc = "It never stops" },
    turnRate = { type = "number", default = 70, min = 0, unit = "deg/s", doc = "At most" },
    bendTime = { type = "number", default = 3, min = 0.1, unit = "s", doc = "About how long a bend lasts" },
  },
}

type Self = Behaviour<typeof(Wanderer), { speed: number, turnRate: number, bendTime: number, seed: number }>

function Wanderer.onInit(self: Self)
  self.seed = math.random(1000000)
end

function Wanderer.onEnterFrame(self: Self, dt: number)
  local steer = math.simplexNoise(application.getTotalFrameTime() / self.bendTime, 0, 0, self.seed)
  object.rotate(self.object, 0, steer * self.turnRate * dt, 0, object.kLocalSpace)
  sphere.move(self.object, 0, self.speed * dt)
end

return Wanderer
