-- Flies straight, shrinks to nothing and is gone.

local Spark = {
  properties = {
    velocity = { type = "vector", unit = "m/s", doc = "In its own frame" },
    size = { type = "number", default = 0.6, min = 0, unit = "m", doc = "As it starts" },
    lifetime = { type = "number", default = 1, min = 0.01, unit = "s", doc = "Until it is gone" },
  },
  state = { age = 0 },
}

type Self = Behaviour<typeof(Spark), { velocity: vector, size: number, lifetime: number, age: number }>

function Spark.onInit(self: Self)
  object.setUniformScale(self.object, self.size)
end

function Spark.onEnterFrame(self: Self, dt: number)
  self.age += dt
  if self.age >= self.lifetime then
    scene.destroy(self.object)
    return
  end
  object.translate(self.object, self.velocity * dt, object.kLocalSpace)
  object.setUniformScale(self.object, self.size * (1 - self.age / self.lifetime))
end

return Spark
