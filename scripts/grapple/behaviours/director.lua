-- The rules: the shards wake the worm, and its death wins the game.

local Director = {
  properties = {
    worm = { type = "prefab", default = "worm", doc = "The boss" },
    lair = { type = "vector", default = vector.create(0, -12, 0), unit = "m", doc = "Where it rises from" },
    shardPoints = { type = "number", default = 500, min = 0, doc = "For each shard" },
    parTime = { type = "number", default = 300, min = 0, unit = "s", doc = "A quicker win earns a bonus" },
    secondPoints = { type = "number", default = 20, min = 0, doc = "For each second under par" },
    resultDelay = { type = "number", default = 1.5, min = 0, unit = "s", doc = "From the end to its menu" },
  },
  state = { phase = "gathering", score = 0, time = 0 },
}

type Self = Behaviour<typeof(Director), {
  worm: string,
  lair: vector,
  shardPoints: number,
  parTime: number,
  secondPoints: number,
  resultDelay: number,
  phase: "gathering" | "fighting" | "over",
  score: number,
  time: number,
}>

function Director.onInit(_self: Self)
  scene.broadcast("onNews", "Hook an asteroid, and walk round it to its shard")
end

function Director.onEnterFrame(self: Self, dt: number)
  self.time += if self.phase == "over" then 0 else dt
end

function Director.onScore(self: Self, points: number)
  self.score += if self.phase == "over" then 0 else points
end

function Director.onShardTaken(self: Self)
  self:onScore(self.shardPoints)
  local left = #scene.findTagged("shard")
  if left > 0 then
    scene.broadcast("onNews", if left == 1 then "One shard to go" else `{left} shards to go`)
  elseif self.phase == "gathering" then
    self.phase = "fighting"
    scene.spawn { prefab = self.worm, translation = self.lair, rotation = { 89, 0, 0 } }
    scene.broadcast("onNews", "The worm wakes. Aim for its head!")
    scene.broadcast("onShake", 1.5)
    sound.play("std:sounds/warp", { pitch = 0.5 })
    sound.playMusic("std:music/pulse", { volume = 0.7 })
  end
end

function Director.onWormSlain(self: Self)
  self:onScore(math.max(math.floor(self.parTime - self.time), 0) * self.secondPoints)
  self:finish("The worm is slain", "std:sounds/win")
end

function Director.onHeroLost(self: Self)
  self:finish("You were eaten", "std:sounds/lose")
end

function Director.finish(self: Self, heading: string, jingle: string)
  if self.phase ~= "over" then
    self.phase = "over"
    object.removeBehaviour(self.object, "std:waves")
    scene.broadcast("onGameOver")
    sound.play(jingle)
    timer.after(self, self.resultDelay, "showResult", heading)
  end
end

function Director.showResult(self: Self, heading: string)
  local best = storage.get("best", 0)
  storage.set("best", math.max(best, self.score))
  scene.broadcast("onShowResult", heading, {
    `Score {self.score}`,
    string.format("Time %d:%02d", self.time // 60, self.time % 60),
    if self.score > best then "A new best!" else `Best {best}`,
  })
end

return Director
