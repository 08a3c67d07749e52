-- Counts the distance, keeps the best, and ends the run.

local Score = {
  properties = {
    car = { type = "object", doc = "Whose distance counts" },
    resultDelay = { type = "number", default = 1.5, min = 0, unit = "s", doc = "From the wreck to the menu" },
  },
  state = { metres = 0, isRecord = false },
}

type Self = Behaviour<
  typeof(Score),
  { car: Object, resultDelay: number, start: number, metres: number, best: number, isRecord: boolean }
>

function Score.onInit(self: Self)
  self.start, self.best = object.getBehaviour(self.car, "car").distance, storage.get("best", 0)
end

function Score.onLoad(self: Self)
  local stored = storage.get("best", 0)
  if stored > self.best then
    self.best, self.isRecord = stored, false
  end
end

function Score.onLateFrame(self: Self)
  self.metres = math.floor(object.getBehaviour(self.car, "car").distance - self.start)
  if self.metres <= self.best then
    return
  elseif not self.isRecord and self.best > 0 then
    sound.play("std:sounds/checkpoint")
    scene.broadcast("onNotice", "NEW BEST", vector.create(1, 0.85, 0.3))
  end
  self.best, self.isRecord = self.metres, true
  storage.set("best", self.best) -- at once, since the player may leave by the pause menu
end

function Score.onWrecked(self: Self)
  timer.after(self, self.resultDelay, "showResult")
end

function Score.showResult(self: Self)
  sound.play(if self.isRecord then "std:sounds/win" else "std:sounds/lose")
  local lines = { `Distance {self.metres} m`, if self.isRecord then "A new best!" else `Best {self.best} m` }
  scene.broadcast("onShowResult", "Wrecked", lines, nil)
end

return Score
