-- The rules: lives, score and game over. It hears the waves from this object's std:waves, and `display` shows it all.

local ships = require("ships")

local Director = {
  properties = {
    ship = { type = "prefab", default = "ship", doc = "The player" },
    start = { type = "object", doc = "Where ships appear" },
    seats = { type = "list", of = "object", doc = "For several players, who join by std:lobby: where each appears" },
    startLives = { type = "number", default = 3, min = 1, doc = "The first ship included" },
    extraLifeScore = { type = "number", default = 10000, min = 1, doc = "Every so many points earn a life" },
    respawnTime = { type = "number", default = 1.5, min = 0, unit = "s", doc = "From a death to what comes next" },
  },
  state = { score = 0, wave = 0 },
}

type Self = Behaviour<
  typeof(Director),
  {
    ship: string,
    start: Object,
    seats: { Object },
    startLives: number,
    extraLifeScore: number,
    respawnTime: number,
    score: number,
    best: number, -- of earlier games
    wave: number,
    lives: number,
  }
>

function Director.onInit(self: Self)
  self.lives = self.startLives
  self.best = storage.get("best", 0)
  if #self.seats == 0 then
    self:spawnShip()
  else
    application.setPaused(true) -- until somebody joins
  end
end

-- The stored best may have changed since the game was saved. It counts as an earlier game's unless it is this one's.
function Director.onLoad(self: Self)
  local stored = storage.get("best", 0)
  if stored ~= math.max(self.best, self.score) then
    self.best = stored
  end
end

function Director.onPlayerJoined(self: Self, player: number)
  if #scene.findTagged("player") == 0 and self.wave == 0 then
    application.setPaused(false)
  end
  self:spawnShip(player)
end

function Director.onPlayerLeft(self: Self, player: number)
  local ship = ships.find(player)
  if ship then
    scene.destroy(ship)
  end
  for other in self.seats do
    self:spawnShip(other) -- one who was waiting for a ship gets this one
  end
end

function Director.onWaveStart(self: Self, number: number)
  self.wave = number
  sound.play("std:sounds/warp", { volume = 0.5 })
  scene.broadcast("onNews", `Wave {number}`)
end

function Director.onWaveCleared(_self: Self, number: number)
  sound.play("std:sounds/checkpoint")
  scene.broadcast("onNews", `Wave {number} cleared`)
end

function Director.onScore(self: Self, points: number)
  if self.lives == 0 then
    return
  end
  local earned = (self.score + points) // self.extraLifeScore - self.score // self.extraLifeScore
  self.score += points
  if self.score > self.best then
    storage.set("best", self.score)
  end
  if earned > 0 then
    self.lives += earned
    sound.play("std:sounds/win")
    scene.broadcast("onNews", "Extra life")
    for player in self.seats do
      self:spawnShip(player)
    end
  end
end

function Director.onShipLost(self: Self, player: number?)
  self.lives -= 1
  if self.lives == 0 then
    object.removeBehaviour(self.object, "std:waves")
  end
  timer.after(self, self.respawnTime, if self.lives > 0 then "spawnShip" else "showResult", player)
end

-- One of several players gets a ship only if they are there, have none, and one is left.
function Director.spawnShip(self: Self, player: number?)
  if player and (not input.getDevice(player) or ships.find(player) or #scene.findTagged("player") >= self.lives) then
    return
  end
  local start = if player then self.seats[player] else self.start
  local ship = scene.spawn {
    prefab = self.ship,
    translation = vector.create(object.getTranslation(start)),
    behaviours = if player then { ship = { player = player } } else nil,
  }
  object.matchRotation(ship, start)
end

function Director.showResult(self: Self)
  sound.play("std:sounds/lose")
  local record = if self.score > self.best then "A new best!" else `Best {self.best}`
  scene.broadcast("onShowResult", "Game over", { `Score {self.score}, in wave {self.wave}`, record })
end

return Director
