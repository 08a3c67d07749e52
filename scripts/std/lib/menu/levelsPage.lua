-- A card for each level, for a behaviour that takes these properties among its own.

local menu = require("../menu")
local words = require("../words")

local levelsPage = {}

export type Level = { name: string, scene: string?, note: string, open: boolean? }
-- A script may set `shownLevels` to be shown instead of `levels`, which then stays free to reload.
export type Fields = { levels: { Level }, unlocked: number, shownLevels: { Level }? }

local COLUMNS, PER_LEAF = 3, 9
local WIDTH, HEIGHT, GAP = 244, 142, 14

function levelsPage.withProperties(properties: { [string]: any }): { [string]: any }
  properties.levels = {
    type = "list",
    doc = "To choose from, in order",
    of = {
      name = "",
      scene = { type = "scene" },
      note = { type = "string", doc = "A line under its name" },
      open = { type = "boolean", doc = "It is open whatever `unlocked` says" },
    },
  }
  properties.unlocked = { type = "number", default = 1000, min = 0, doc = "Only the first so many levels are open" }
  return properties
end

function levelsPage.getLevels(fields: Fields): { Level }
  return fields.shownLevels or fields.levels
end

local function isLevelOpen(fields: Fields, index: number): boolean
  local level = levelsPage.getLevels(fields)[index]
  return (level.open or index <= fields.unlocked) and level.scene ~= nil
end

-- Returns whether it was chosen.
local function showCard(self: menu.Menu, index: number, id: string, fields: Fields, takesFocus: boolean): boolean
  local level, isOpen = levelsPage.getLevels(fields)[index], isLevelOpen(fields, index)
  local place = (index - 1) % PER_LEAF
  local x, y = (place % COLUMNS - 1) * (WIDTH + GAP), -166 + place // COLUMNS * (HEIGHT + GAP)
  local frame = { x = x, y = y, width = WIDTH, height = HEIGHT } :: { [string]: any }
  local isPressed, hasFocus = false, false
  if takesFocus then
    isPressed, hasFocus = menu.spot(self, id, frame, words.say(level.name))
  end
  frame.radius, frame.color = 10, if hasFocus then self.accent else menu.INK
  frame.opacity = if isOpen then (if hasFocus then 1 else 0.1) elseif hasFocus then 0.24 else 0.04
  menu.panel(frame)

  local function write(text: string, down: number, size: number, color: vector)
    local ink, opacity = if hasFocus and isOpen then menu.DARK else color, if isOpen then 1 else 0.35
    local style = { pivot = "left", x = x - WIDTH / 2 + 18, y = y + down, size = size } :: { [string]: any }
    style.width, style.height, style.fit = WIDTH - 30, 1.4 * size, true
    style.color, style.opacity, style.shadow = ink, opacity, false
    menu.text(text, style)
  end
  write(string.format("%02d", index), -36, 38, if isOpen then self.accent else menu.DIM)
  write(words.say(level.name), 16, 25, menu.INK)
  write(words.say(if isOpen then level.note else "Locked"), 46, 17, menu.DIM)
  return isPressed and isOpen
end

-- Returns the scene that was chosen, if any, and whether Back was pressed.
function levelsPage.show(self: menu.Menu, heading: string, fields: Fields): (string?, boolean)
  menu.sheet(self, heading)
  local chosen: string?
  local levels = levelsPage.getLevels(fields)
  local first, last = menu.getRange(self, #levels, PER_LEAF)
  -- The focus may cross the locked cards before an open one, which the keys could not otherwise always reach.
  local lastOpen = 0
  for index = first, last do
    lastOpen = if isLevelOpen(fields, index) then index else lastOpen
  end
  local isTaken: { [string]: boolean } = { Back = true, Previous = true, More = true }
  for index = first, last do
    local level = levels[index]
    local id = if isTaken[level.name] then `{level.name} #{index}` else level.name
    isTaken[id] = true
    if showCard(self, index, id, fields, index <= lastOpen) then
      chosen = level.scene
    end
  end
  return chosen, menu.footer(self, #levels, PER_LEAF)
end

return levelsPage
