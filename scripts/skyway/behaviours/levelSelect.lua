-- Gives this object's std:titleMenu the levels that mods add, and the saved progress: best times, what is open, and
-- where Play goes.

local progress = require("progress")

local LevelSelect = {
  order = -1,
  whilePaused = true,
  properties = {
    levels = {
      type = "list",
      doc = "For mods to append to. They follow the menu's own, and are open from the start",
      of = { name = "", scene = { type = "scene" }, note = { type = "string", doc = "A line under its name" } },
    },
  },
}

type Level = { name: string, scene: string?, note: string, open: boolean? }
type Self = Behaviour<typeof(LevelSelect), { levels: { Level } }>

local function getBest(level: Level): number?
  return if level.scene then progress.getBest(level.scene) else nil
end

-- The cards are copies, so both lists of levels stay as the data has them, and follow the mods that come and go.
local function makeCards(own: { Level }, added: { Level }): { Level }
  local cards = {}
  for index = 1, #own + #added do
    local card = table.clone(own[index] or added[index - #own])
    local best = getBest(card)
    card.note = if best then `Best {progress.formatTime(best)}` else card.note
    card.open = card.open or index > #own
    cards[index] = card
  end
  return cards
end

local function haveSameScenes(these: { Level }, those: { Level }): boolean
  for index, level in these do
    if not those[index] or those[index].scene ~= level.scene then
      return false
    end
  end
  return #these == #those
end

-- A level that is open from the start is no part of the progress.
function LevelSelect.onInit(self: Self)
  local menu = object.getBehaviour(self.object, "std:titleMenu")
  local cards = makeCards(menu.levels, self.levels)
  menu.shownLevels = cards
  local first: Level?, total = nil, 0
  for index, card in cards do
    local best = getBest(card)
    if card.open or not card.scene then
      continue
    elseif not best then
      menu.unlocked, menu.scene = index, card.scene
      return
    end
    first, total = first or card, total + best
  end
  menu.unlocked = #menu.levels
  if first then
    menu.scene, menu.subtitle = first.scene, `Every course flown, in {progress.formatTime(total)}`
  end
end

LevelSelect.onReload = LevelSelect.onInit

-- A change to the menu's own levels reloads only the menu, so it is looked for here.
function LevelSelect.onLateFrame(self: Self)
  local menu = object.getBehaviour(self.object, "std:titleMenu")
  local cards = makeCards(menu.levels, self.levels)
  if haveSameScenes(cards, menu.shownLevels or {}) then
    menu.shownLevels = cards
  else
    self:onInit()
  end
end

return LevelSelect
