-- Darts the way that it faces, slows, shrinks and is gone.

local Spark = {
  properties = {
    reach = { type = "number", default = 5, min = 0, unit = "m", doc = "The farthest that one flies" },
    size = { type = "number", default = 0.55, min = 0, unit = "m", doc = "As it starts" },
    lifetime = { type = "number", default = 0.5, min = 0.01, unit = "s", doc = "Until it is gone" },
  },
  state = { age = 0 },
}

type Self = Behaviour<typeof(Spark), { reach: number, size: number, lifetime: number, age: number, speed: number }>

function Spark.onInit(self: Self)
  self.speed = math.random() * 2 * self.reach / self.lifetime -- slowing evenly, it averages half of this
  object.setUniformScale(self.object, self.size)
end

function Spark.onEnterFrame(self: Self, dt: number)
  self.age += dt
  local left = 1 - self.age / self.lifetime
  if left <= 0 then
    scene.destroy(self.object)
    return
  end
  object.translate(self.object, 0, 0, -self.speed * left * dt, object.kLocalSpace)
  object.setUniformScale(self.object, self.size * left)
end

return Spark
