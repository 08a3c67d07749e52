-- The rows of a sheet: a label, and a control that the mouse, left and right, or a press changes.
-- Each returns the value that the player now wants.

local menu = require("../menu")
local words = require("../words")

local rows = {}

local HEIGHT = 45
local TRACK = 300 -- the width of a slider or a choice
local LABEL = 340 -- the width that is left for a label
local RIGHT = menu.WIDTH / 2 - 20

-- Returns its y, whether it was pressed, and its nudge.
local function row(self: menu.Menu, label: string): (number, boolean, number)
  local y = self.y
  self.y += HEIGHT
  local isPressed, hasFocus = menu.spot(self, label, { y = y, width = menu.WIDTH, height = HEIGHT })
  local color, opacity = if hasFocus then self.accent else menu.INK, if hasFocus then 0.24 else 0.05
  menu.panel { y = y, width = menu.WIDTH, height = HEIGHT - 4, radius = 6, color = color, opacity = opacity }
  if hasFocus then
    menu.panel { y = y, width = menu.WIDTH, height = HEIGHT - 4, radius = 6, border = 2, color = color }
  end
  menu.text(
    words.say(label),
    { pivot = "left", x = -RIGHT, y = y, width = LABEL, height = HEIGHT, fit = true, size = 21, shadow = false }
  )
  return y, isPressed, if hasFocus then self.nudge else 0
end

-- From 0 at the track's left to 1 at its right.
local function getPointerPart(): number
  return (input.getPointer() * hud.getSize() / 2 - RIGHT) / TRACK + 1
end

-- `note` stands beside the switch.
function rows.toggle(self: menu.Menu, label: string, isOn: boolean, note: string?, noteColor: vector?): boolean
  local y, isPressed, nudge = row(self, label)
  local text = words.say(note or if isOn then "On" else "Off")
  menu.text(text, { pivot = "right", x = RIGHT - 64, y = y, size = 18, color = noteColor or menu.DIM, shadow = false })
  local color, opacity = if isOn then self.accent else menu.DIM, if isOn then 1 else 0.3
  menu.panel { x = RIGHT - 25, y = y, width = 50, height = 26, radius = 13, color = color, opacity = opacity }
  local knob = if isOn then menu.DARK else menu.DIM
  menu.panel { x = RIGHT - (if isOn then 13 else 37), y = y, width = 18, height = 18, radius = 9, color = knob }
  return if isPressed then not isOn elseif nudge ~= 0 then nudge > 0 else isOn
end

-- `part` is from 0 to 1, and changes by whole `steps` of that. `text` shows the value.
function rows.slider(self: menu.Menu, label: string, part: number, steps: number, text: string): number
  local y, isPressed, nudge = row(self, label)
  local left, filled = RIGHT - TRACK, TRACK * math.clamp(part, 0, 1)
  menu.text(text, { pivot = "right", x = left - 24, y = y, size = 18, color = menu.DIM, shadow = false })
  menu.panel { pivot = "left", x = left, y = y, width = TRACK, height = 6, radius = 3, color = menu.DIM, opacity = 0.3 }
  menu.panel { pivot = "left", x = left, y = y, width = filled, height = 6, radius = 3, color = self.accent }
  menu.panel { x = left + filled, y = y, width = 20, height = 20, radius = 10, color = menu.INK }

  if not input.isDown("menuClick") then
    self.dragged = nil
  elseif isPressed and getPointerPart() > -0.05 then
    self.dragged = label
  end
  if self.dragged ~= label and nudge == 0 then
    return part
  end
  local wanted = if self.dragged == label then getPointerPart() else part
  return math.clamp(math.round(wanted * steps) + nudge, 0, steps) / steps
end

-- Returns the option that was picked in this tick, even if it is the present one; otherwise nil.
function rows.choice(self: menu.Menu, label: string, options: { string }, chosen: string): string?
  local y, isPressed, nudge = row(self, label)
  local width = TRACK / #options
  for index, option in options do
    local x, isChosen = RIGHT - TRACK + (index - 0.5) * width, option == chosen
    local color, opacity = if isChosen then self.accent else menu.DIM, if isChosen then 1 else 0.15
    menu.panel { x = x, y = y, width = width - 4, height = 28, radius = 6, color = color, opacity = opacity }
    local text, ink = words.say((option:gsub("^%l", string.upper))), if isChosen then menu.DARK else menu.DIM
    menu.text(
      text,
      { x = x, y = y, width = width - 8, height = 28, fit = true, size = 17, color = ink, shadow = false }
    )
  end

  local index = table.find(options, chosen) or 0
  if isPressed then
    local clicked = if input.wasPressed("menuClick") then options[math.ceil(getPointerPart() * #options)] else nil
    return clicked or options[index % #options + 1]
  end
  return if nudge ~= 0 then options[index + nudge] else nil
end

return rows
