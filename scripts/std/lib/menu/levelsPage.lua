-- A card for each level, for a behaviour that takes these properties among its own.

local menu = require("../menu")
local words = require("../words")

local levelsPage = {}

export type Level = { name: string, scene: string?, note: string }
export type Fields = { levels: { Level }, unlocked: number }

local COLUMNS, PER_LEAF = 3, 9
local WIDTH, HEIGHT, GAP = 244, 142, 14

function levelsPage.withProperties(properties: { [string]: any }): { [string]: any }
  properties.levels = {
    type = "list",
    doc = "To choose from, in order",
    of = { name = "", scene = { type = "scene" }, note = { type = "string", doc = "A line under its name" } },
  }
  properties.unlocked = { type = "number", default = 1000, min = 0, doc = "Only the first so many levels are open" }
  return properties
end

local function showCard(self: menu.Menu, index: number, level: Level, isOpen: boolean): boolean
  local place = (index - 1) % PER_LEAF
  local x, y = (place % COLUMNS - 1) * (WIDTH + GAP), -166 + place // COLUMNS * (HEIGHT + GAP)
  local frame = { x = x, y = y, width = WIDTH, height = HEIGHT } :: { [string]: any }
  local isPressed, hasFocus = false, false
  if isOpen then
    isPressed, hasFocus = menu.spot(self, level.name, frame)
  end
  frame.radius, frame.color = 10, if hasFocus then self.accent else menu.INK
  frame.opacity = if hasFocus then 1 elseif isOpen then 0.1 else 0.04
  menu.panel(frame)

  local function write(text: string, down: number, size: number, color: vector)
    local ink, opacity = if hasFocus then menu.DARK else color, if isOpen then 1 else 0.35
    local left = x - WIDTH / 2 + 18
    menu.text(
      text,
      { pivot = "left", x = left, y = y + down, size = size, color = ink, opacity = opacity, shadow = false }
    )
  end
  write(string.format("%02d", index), -36, 38, if isOpen then self.accent else menu.DIM)
  local name = words.say(level.name)
  write(name, 16, math.clamp(380 // math.max(menu.countLetters(name), 1), 12, 25), menu.INK)
  write(words.say(if isOpen then level.note else "Locked"), 46, 17, menu.DIM)
  return isPressed
end

-- Returns the scene that was chosen, if any, and whether Back was pressed.
function levelsPage.show(self: menu.Menu, heading: string, fields: Fields): (string?, boolean)
  menu.sheet(self, heading)
  local chosen: string?
  local first, last = menu.getRange(self, #fields.levels, PER_LEAF)
  for index = first, last do
    local level = fields.levels[index]
    if showCard(self, index, level, index <= fields.unlocked and level.scene ~= nil) then
      chosen = level.scene
    end
  end
  return chosen, menu.footer(self, #fields.levels, PER_LEAF)
end

return levelsPage
