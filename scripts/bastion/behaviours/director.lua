-- The rules: lives, score, game over and restart. It hears the waves from this object's std:waves.

local CONTROLS = [[
Bastion: hold the planet against the waves.
  W A S D                     fly
  mouse and left button       aim and fire; or the arrow keys
  right button, Shift         bomb
  Space                       hop over enemies and their shots
  Enter, R                    play again after a game over]]

local Director = {
  properties = {
    ship = { type = "prefab", default = "ship", doc = "The player" },
    start = { type = "object", doc = "Where ships appear" },
    eye = { type = "object", doc = "The camera, which is shaken" },
    banner = { type = "object", doc = "The sign for news" },
    scoreSign = { type = "object", doc = "The sign for the score" },
    waveSign = { type = "object", doc = "The sign for the wave" },
    livesRow = { type = "object", doc = "Holds an icon for each life, 1 m apart" },
    lifeIcon = { type = "prefab", default = "life", doc = "Stands for one life" },
    startLives = { type = "number", default = 3, min = 1, doc = "The first ship included" },
    extraLifeScore = { type = "number", default = 10000, min = 1, doc = "Every so many points earn a life" },
    respawnTime = { type = "number", default = 1.5, min = 0, unit = "s", doc = "From a death to the next ship" },
    bannerTime = { type = "number", default = 2, min = 0, unit = "s", doc = "How long news stays up" },
    deathShake = { type = "number", default = 1, min = 0, doc = "The strength of the shake at a death" },
  },
  state = { score = 0, wave = 0 },
}

type Self = Behaviour<typeof(Director), {
  ship: string,
  start: Object,
  eye: Object,
  banner: Object,
  scoreSign: Object,
  waveSign: Object,
  livesRow: Object,
  lifeIcon: string,
  startLives: number,
  extraLifeScore: number,
  respawnTime: number,
  bannerTime: number,
  deathShake: number,
  score: number,
  wave: number,
  lives: number,
  bannerTimer: number?,
}>

local function write(sign: Object, text: string)
  object.sendEvent(sign, "sign", "write", text)
end

function Director.onInit(self: Self)
  print(CONTROLS)
  self:setLives(self.startLives)
  self:onScore(0)
  self:spawnShip()
end

function Director.onEnterFrame(self: Self)
  if self.lives == 0 and input.wasPressed("restart") then
    scene.load("main")
  end
end

function Director.onWaveStart(self: Self, number: number)
  self.wave = number
  write(self.waveSign, `WAVE {number}`)
  self:onNews(`Wave {number}`)
end

function Director.onWaveCleared(self: Self, number: number)
  print(`Wave {number} cleared. Score {self.score}, lives {self.lives}`)
end

function Director.onScore(self: Self, points: number)
  if self.lives == 0 then
    return
  end
  local earned = (self.score + points) // self.extraLifeScore - self.score // self.extraLifeScore
  self.score += points
  write(self.scoreSign, tostring(self.score))
  if earned > 0 then
    self:setLives(self.lives + earned)
    self:onNews("Extra life")
  end
end

function Director.onShipLost(self: Self)
  self:setLives(self.lives - 1)
  object.sendEvent(self.eye, "*", "onShake", self.deathShake)
  if self.lives > 0 then
    print(`Ship lost. Score {self.score}, lives {self.lives}`)
    timer.after(self, self.respawnTime, "spawnShip")
  else
    print(`Game over in wave {self.wave}. Score {self.score}. Press Enter to play again`)
    object.removeBehaviour(self.object, "std:waves")
    timer.cancel(self.bannerTimer)
    write(self.banner, "GAME OVER\n\nPRESS ENTER")
  end
end

-- Anything may broadcast news, to have it printed and shown for a moment.
function Director.onNews(self: Self, text: string)
  if self.lives > 0 then
    print(text)
    write(self.banner, text)
    timer.cancel(self.bannerTimer)
    self.bannerTimer = timer.after(self, self.bannerTime, "clearBanner")
  end
end

function Director.clearBanner(self: Self)
  write(self.banner, "")
end

function Director.spawnShip(self: Self)
  local ship = scene.spawn { prefab = self.ship, translation = vector.create(object.getTranslation(self.start)) }
  object.matchRotation(ship, self.start)
end

function Director.setLives(self: Self, lives: number)
  self.lives = lives
  while object.getChildCount(self.livesRow) > lives do
    scene.destroy(object.getChildAt(self.livesRow, lives))
  end
  for index = object.getChildCount(self.livesRow), lives - 1 do
    object.setParent(scene.spawn { prefab = self.lifeIcon, translation = { index, 0, 0 } }, self.livesRow)
  end
end

return Director
