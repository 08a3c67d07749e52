-- The rules: gather every beacon before the hunter has caught the ship too often. This object stands at the planet's
-- centre. Nothing starts until the first thrust, so the system may be watched in peace.

local Mission = {
  properties = {
    beacon = { type = "prefab", default = "beacon", doc = "What is to be gathered; it needs a sphereLock" },
    count = { type = "number", default = 20, min = 1, max = 200, doc = "Spread evenly over the planet" },
    startLives = { type = "number", default = 3, min = 1, doc = "Each catch takes one" },
    resultDelay = { type = "number", default = 1, min = 0, unit = "s", doc = "From the end to its menu" },
  },
  state = { phase = "waiting", seconds = 0, taken = 0 },
}

type Self = Behaviour<
  typeof(Mission),
  {
    beacon: string,
    count: number,
    startLives: number,
    resultDelay: number,
    phase: "waiting" | "running" | "over",
    seconds: number,
    taken: number,
    total: number,
    lives: number,
    best: number?, -- seconds, of earlier wins
  }
>

local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
local MARGIN, DIM, GOLD = 32, "#a8b4d8", "#ffd060"

function Mission.onInit(self: Self)
  self.total, self.lives, self.best = math.floor(self.count), self.startLives, storage.get("bestTime")
  local center = vector.create(object.getTranslation(self.object))
  for index = 1, self.total do
    -- A spiral from pole to pole. It leaves out the first place, near which the ship starts.
    local height, angle = 1 - (2 * index + 1) / (self.total + 1), index * GOLDEN_ANGLE
    local across = math.sqrt(1 - height ^ 2)
    local outward = vector.create(across * math.cos(angle), height, across * math.sin(angle))
    object.setParent(scene.spawn { prefab = self.beacon, translation = center + outward }, self.object, true)
  end
end

-- Once the mission is over, the stored time may be its own.
function Mission.onLoad(self: Self)
  if self.phase ~= "over" then
    self.best = storage.get("bestTime")
  end
end

function Mission.onEnterFrame(self: Self, dt: number)
  if self.phase == "running" then
    self.seconds += dt
  elseif self.phase == "waiting" and input.isDown("thrust") then
    self.phase = "running"
    scene.broadcast("onLaunch")
  end
end

function Mission.onLateFrame(self: Self)
  hud.text("BEACONS", { x = MARGIN, y = 22, size = 18, color = DIM })
  hud.text(`{self.taken} / {self.total}`, { x = MARGIN, y = 38, size = 52, color = GOLD })
  hud.text(string.rep("▲", self.lives), { x = MARGIN, y = 98, size = 28, color = "#ff9040" })
  hud.text("TIME", { anchor = "topRight", x = -MARGIN, y = 22, size = 18, color = DIM })
  hud.text(string.format("%.1f", self.seconds), { anchor = "topRight", x = -MARGIN, y = 38, size = 52 })
  if self.best then
    hud.text(
      string.format("BEST %.1f", self.best),
      { anchor = "topRight", x = -MARGIN, y = 104, size = 18, color = DIM }
    )
  end
  if self.phase == "waiting" then
    hud.text("Thrust to launch", { anchor = "top", y = 24, size = 32 })
    hud.text("Gather the beacons, and keep away from the hunter", { anchor = "top", y = 66, size = 20, color = DIM })
  end
end

function Mission.onBeaconTaken(self: Self)
  if self.phase == "over" then
    return
  end
  self.taken += 1
  sound.play("std:sounds/pickup", { pitch = 1 + self.taken / self.total / 2 })
  if self.taken == self.total then
    self:finish("showWin")
  end
end

function Mission.onCaught(self: Self)
  if self.phase == "over" then
    return
  end
  self.lives -= 1
  if self.lives <= 0 then
    self:finish("showLoss")
  end
end

function Mission.finish(self: Self, show: string)
  self.phase = "over"
  scene.broadcast("onMissionOver")
  timer.after(self, self.resultDelay, show)
end

function Mission.showWin(self: Self)
  local record, best = "A new best!", storage.get("bestTime")
  if best and best <= self.seconds then
    record = string.format("Best %.1f s", best)
  else
    storage.set("bestTime", self.seconds)
  end
  sound.play("std:sounds/win")
  scene.broadcast("onShowResult", "All gathered", { string.format("Time %.1f s", self.seconds), record })
end

function Mission.showLoss(self: Self)
  sound.play("std:sounds/lose")
  scene.broadcast("onShowResult", "Hunted down", { `{self.taken} of {self.total} beacons` })
end

return Mission
