-- Writes the saved progress into this object's std:titleMenu: best times, what is open, and where Play goes.

local progress = require("progress")

local LevelSelect = { order = -1 }

type Self = Behaviour<typeof(LevelSelect)>

function LevelSelect.onInit(self: Self)
  local menu = object.getBehaviour(self.object, "std:titleMenu")
  local finished, total = 0, 0
  for index, level in menu.levels do
    local best = progress.getBest(level.scene)
    if best then
      level.note = `Best {progress.formatTime(best)}`
      finished, total = if finished == index - 1 then index else finished, total + best
    end
  end
  menu.unlocked = math.min(finished + 1, #menu.levels)
  menu.scene = menu.levels[finished % #menu.levels + 1].scene
  if finished == #menu.levels then
    menu.subtitle = `Every course flown, in {progress.formatTime(total)}`
  end
end

LevelSelect.onReload = LevelSelect.onInit

return LevelSelect
