-- The rows of a sheet: a label, and a control that the mouse, left and right, or a press changes.
-- Each returns the value that the player now wants.

local menu = require("../menu")
local words = require("../words")

local rows = {}

-- A plain label is also the row's id, and is translated. The `text` of the other kind is shown as it is.
export type Label = string | { id: string, text: string }

local HEIGHT = 45
local FIELD = 38 -- the height of a text field, which lies under its label
local KNOB = 56 -- the width of each end of a stepper
local TRACK = 300 -- the width of a slider or a choice
local LABEL = 400 -- the width that is left for a label
local VALUE = 110 -- what a slider's value takes of that
local RIGHT = menu.WIDTH / 2 - 20

rows.HEIGHT, rows.FIELD_HEIGHT = HEIGHT, HEIGHT + FIELD + 6

local function unpackLabel(label: Label): (string, string)
  if type(label) == "string" then
    return label, words.say(label)
  end
  return label.id, label.text
end

-- The back of a row, round its middle.
function rows.drawBack(self: menu.Menu, x: number, y: number, width: number, height: number, hasFocus: boolean)
  local color, opacity = if hasFocus then self.accent else menu.INK, if hasFocus then 0.24 else 0.05
  menu.panel { x = x, y = y, width = width, height = height - 4, radius = 6, color = color, opacity = opacity }
  if hasFocus then
    menu.panel { x = x, y = y, width = width, height = height - 4, radius = 6, border = 2, color = color }
  end
end

-- A switch 50 units wide, round its middle.
function rows.drawSwitch(self: menu.Menu, x: number, y: number, isOn: boolean)
  local color, opacity = if isOn then self.accent else menu.DIM, if isOn then 1 else 0.3
  menu.panel { x = x, y = y, width = 50, height = 26, radius = 13, color = color, opacity = opacity }
  local knob = if isOn then menu.DARK else menu.DIM
  menu.panel { x = x + (if isOn then 12 else -12), y = y, width = 18, height = 18, radius = 9, color = knob }
end

local function drawLabel(text: string, y: number, width: number)
  menu.text(
    text,
    { pivot = "left", x = -RIGHT, y = y, width = width, height = HEIGHT - 6, fit = true, size = 21, shadow = false }
  )
end

-- Returns its y, whether it was pressed, and its nudge.
local function row(self: menu.Menu, label: Label, labelWidth: number?): (number, boolean, number)
  local y, id, text = self.y, unpackLabel(label)
  self.y += HEIGHT
  local isPressed, hasFocus = menu.spot(self, id, { y = y, width = menu.WIDTH, height = HEIGHT }, text)
  rows.drawBack(self, 0, y, menu.WIDTH, HEIGHT, hasFocus)
  drawLabel(text, y, labelWidth or LABEL)
  return y, isPressed, if hasFocus then self.nudge else 0
end

-- From 0 at the track's left to 1 at its right.
local function getPointerPart(): number
  return (input.getPointer() * hud.getSize() / 2 - RIGHT) / TRACK + 1
end

-- `note` stands beside the switch.
function rows.toggle(self: menu.Menu, label: Label, isOn: boolean, note: string?, noteColor: vector?): boolean
  local y, isPressed, nudge = row(self, label)
  local text = words.say(note or if isOn then "On" else "Off")
  menu.text(text, { pivot = "right", x = RIGHT - 64, y = y, size = 18, color = noteColor or menu.DIM, shadow = false })
  rows.drawSwitch(self, RIGHT - 25, y, isOn)
  return if isPressed then not isOn elseif nudge ~= 0 then nudge > 0 else isOn
end

-- `part` is from 0 to 1, and changes by whole `steps` of that. `text` shows the value.
function rows.slider(self: menu.Menu, label: Label, part: number, steps: number, text: string): number
  local y, isPressed, nudge = row(self, label, LABEL - VALUE - 10)
  local id = unpackLabel(label)
  local left, filled = RIGHT - TRACK, TRACK * math.clamp(part, 0, 1)
  local place = { pivot = "right", x = left - 24, y = y, width = VALUE, height = 26, fit = true } :: { [string]: any }
  place.size, place.color, place.shadow = 18, menu.DIM, false
  menu.text(text, place)
  menu.panel { pivot = "left", x = left, y = y, width = TRACK, height = 6, radius = 3, color = menu.DIM, opacity = 0.3 }
  menu.panel { pivot = "left", x = left, y = y, width = filled, height = 6, radius = 3, color = self.accent }
  menu.panel { x = left + filled, y = y, width = 20, height = 20, radius = 10, color = menu.INK }

  if not input.isDown("menuClick") then
    self.dragged = nil
  elseif isPressed and getPointerPart() > -0.05 then
    self.dragged = id
  end
  if self.dragged ~= id and nudge == 0 then
    return part
  end
  local wanted = if self.dragged == id then getPointerPart() else part
  return math.clamp(math.round(wanted * steps) + nudge, 0, steps) / steps
end

-- Shows `text` between a minus and a plus. Returns -1 or 1 if the player wants less or more, and otherwise 0.
function rows.stepper(self: menu.Menu, label: Label, text: string): number
  local y, isPressed, nudge = row(self, label)
  local middle = RIGHT - TRACK / 2
  for index, sign in { "−", "+" } do
    local x = middle + (index - 1.5) * (TRACK - KNOB)
    menu.panel { x = x, y = y, width = KNOB, height = 30, radius = 6, color = menu.DIM, opacity = 0.2 }
    menu.text(sign, { x = x, y = y, size = 22, shadow = false })
  end
  local width = TRACK - 2 * KNOB - 12
  menu.text(text, { x = middle, y = y, width = width, height = 26, fit = true, size = 18, shadow = false })
  local part = getPointerPart()
  if isPressed and input.wasPressed("menuClick") and part > -0.05 then
    return if part < 0.5 then -1 else 1
  end
  return nudge
end

-- A line of text, of up to 200 characters. The field is as wide as the row, so that up and down never pass it by.
function rows.field(self: menu.Menu, label: Label, value: string): string
  local y, id, text = self.y, unpackLabel(label)
  self.y += rows.FIELD_HEIGHT
  rows.drawBack(self, 0, y + (rows.FIELD_HEIGHT - HEIGHT) / 2, menu.WIDTH, rows.FIELD_HEIGHT, self.focus == id)
  drawLabel(text, y, 2 * RIGHT)
  local frame = { anchor = "center", y = y + FIELD, width = 2 * RIGHT, height = FIELD, layer = menu.LAYER }
  local style = table.clone(frame) :: { [string]: any }
  style.size, style.radius, style.focusColor = 19, 6, self.accent
  local edited = hud.field(id, value, style)
  -- A field does not say whether it has the focus, but a button of the same id does.
  menu.spot(self, id, frame, text)
  return edited
end

-- Returns the option that was picked in this tick, even if it is the present one; otherwise nil.
function rows.choice(self: menu.Menu, label: Label, options: { string }, chosen: string): string?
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
