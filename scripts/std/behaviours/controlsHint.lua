-- The controls, along the bottom of the view: bright at first and while the game is paused, and dimmer in play.
-- A player who uses touch has no keys, and so does not see them.

local controls = require("controls")
local menu = require("menu")

local ControlsHint = {
  order = 110, -- over the menus
  whilePaused = true,
  properties = {
    lines = { type = "list", of = "string", doc = 'Such as "[jump]  jump". Short ones share a row' },
    seconds = { type = "number", default = 10, min = 0, unit = "s", doc = "Of play, until it dims" },
    dimmed = { type = "number", default = 0.5, min = 0, max = 1, doc = "Its opacity after that; 0 hides it" },
  },
  state = { age = 0 },
}

type Self = Behaviour<typeof(ControlsHint), { lines: { string }, seconds: number, dimmed: number, age: number }>

local TEXT_SIZE = 15
local LETTER_WIDTH = 0.46 * TEXT_SIZE -- on average
local CORNERS = 480 -- of the view's width, left to the game's own HUD
local SEPARATOR = "   ·   "

function ControlsHint.onLateFrame(self: Self, dt: number)
  local isPaused, width = application.isPaused(), hud.getSize()
  self.age += if isPaused then 0 else dt
  local opacity = if isPaused then 1 else math.interpolate(1, self.dimmed, math.clamp(self.age - self.seconds, 0, 1))
  if opacity > 0 and not input.usesTouch() then
    menu.text(self:join((width - CORNERS) / LETTER_WIDTH), {
      anchor = "bottom",
      y = -12,
      width = width - 40,
      size = TEXT_SIZE,
      color = menu.INK,
      opacity = opacity,
    })
  end
end

-- Fills rows of even length, each of so many letters at most, but never breaks a line.
function ControlsHint.join(self: Self, letters: number): string
  local lines = controls.fillAll(self.lines)
  local total = menu.countLetters(table.concat(lines, SEPARATOR))
  local even = total / math.ceil(total / letters)
  local rows: { string } = {}
  for _, line in lines do
    local row = rows[#rows]
    if
      row
      and menu.countLetters(row) < even - menu.countLetters(line) / 2
      and menu.countLetters(row .. SEPARATOR .. line) <= letters
    then
      rows[#rows] = row .. SEPARATOR .. line
    else
      table.insert(rows, line)
    end
  end
  return table.concat(rows, "\n")
end

return ControlsHint
