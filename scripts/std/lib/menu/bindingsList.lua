-- The list of actions on the Controls page, where the player gives each other buttons.

local controls = require("../controls")
local layout = require("../layout")
local menu = require("../menu")
local words = require("../words")

local bindingsList = {}

type Row = { action: string, way: number, isAxis: boolean, group: string }

local LIST, LABEL_WIDTH, ROW_HEIGHT, BOTTOM = "std:bindings", 250, 38, 212
local WAIT_TIME, SETTLE_TIME = 5, 0.3 -- s: for a button, and then until the menu listens again
local AMBER = vector.create(1, 0.72, 0.3)
-- A game with no actions of its own is taken to be played by these.
local CHARACTER = { "moveX", "moveY", "lookX", "lookY", "jump", "sprint", "fire", "sights", "grapple", "switchView" }
local GROUPS = { "Game", "Menus", "Other" }

-- In a mod's scene it is not known which pack is the game, so any but std and the mods counts.
local function hasOwnActions(all: { string }): boolean
  local game, isMod = words.getGame(), {} :: { [string]: boolean }
  for _, mod in mods.list() do
    isMod[mod.name] = true
  end
  for _, action in all do
    local pack = action:match("^(.-):") or "std"
    if pack ~= "std" and (if isMod[game] then not isMod[pack] else pack == game) then
      return true
    end
  end
  return false
end

-- Actions clash only within a group, since those of two groups are not in use at once.
local function listRows(used: { string }): { Row }
  local all, rows = input.getActions(), {}
  local hasOwn = hasOwnActions(all)
  for _, group in GROUPS do
    for _, action in all do
      local bare = action:match("^std:(.*)")
      local isUsed = not bare
        or bare == "pause"
        or table.find(used, action) ~= nil
        or (#used == 0 and not hasOwn and table.find(CHARACTER, bare) ~= nil)
      local own = if isUsed then "Game" elseif action:find("^std:menu") then "Menus" else "Other"
      -- Without its click, the mouse could not even reach Reset.
      if own == group and action ~= "std:menuClick" then
        local isAxis = #controls.getButtons(action, "keyboard", -1) + #controls.getButtons(action, "pad", -1) > 0
        local ways: { number } = if isAxis then { -1, 1 } else { 1 }
        for _, way in ways do
          table.insert(rows, { action = action, way = way, isAxis = isAxis, group = group })
        end
      end
    end
  end
  return rows
end

local function listDevices(): { string }
  local devices = {}
  for _, device in input.getDevices() do
    devices[#devices + 1] = if device:find("^keyboard") then device else nil
  end
  table.insert(devices, "pad")
  return devices :: any
end

-- The side of a key is kept only in a share of the keyboard, where the other side may be another player's.
local function simplify(button: string, device: string): string
  local key = button:match("^left(%u%l+)$") or button:match("^right(%u%l+)$")
  return if key and key ~= "Bracket" and device == "keyboard" then key:lower() else button
end

-- Returns, for each row and device, the name of another action that has one of its buttons.
local function findClashes(rows: { Row }, devices: { string }): { { [string]: string } }
  local owners: { [string]: { row: Row, index: number, device: string } } = {}
  local clashes: { { [string]: string } } = {}
  for index, row in rows do
    clashes[index] = {}
    local inUse: { string } = if row.group == "Other" then {} else devices
    for _, device in inUse do
      for _, button in controls.getButtons(row.action, device, row.way) do
        -- The shares of the keyboard are in use together.
        local key = `{row.group} {device:gsub("%d", "#")} {simplify(button, device)}`
        local other = owners[key]
        if not other then
          owners[key] = { row = row, index = index, device = device }
        elseif other.row.action ~= row.action or other.device ~= device or not button:find("^pad:%l+[XY]$") then
          clashes[index][device] = controls.getActionName(other.row.action, other.row.isAxis and other.row.way or nil)
          clashes[other.index][other.device] = controls.getActionName(row.action, row.isAxis and row.way or nil)
        end
      end
    end
  end
  return clashes
end

-- Gives a row a pressed button in place of those that it had on the device. Returns false if the button does not suit.
local function rebind(row: Row, device: string, pressed: string): boolean
  local button = simplify((pressed:gsub("^%-", "")), device)
  local isStick = button:find("^pad:%l+[XY]$") ~= nil
  if not controls.leads(button, device, 1) or (isStick and not row.isAxis) then
    return false
  end
  local share, isNegative = controls.getShare(device), (row.way < 0) ~= (pressed:find("^%-") ~= nil)
  local entries = { if isNegative then `-{button}` else button }
  for _, entry in input.getBindings(row.action, share) do
    if not controls.leads(entry, device, row.way) and not (isStick and controls.leads(entry, device, -row.way)) then
      table.insert(entries, entry)
    end
  end
  input.setBindings(row.action, entries, share)
  return true
end

-- Waits for a button, with a box over the page. Escape or a tap gives up.
local function listen(self: menu.Menu, waiting: menu.Waiting)
  waiting.timeLeft -= application.getLastFrameTime()
  local presses: { string } = if waiting.isDone then {} else input.getPressedButtons()
  for _, pressed in presses do
    waiting.isDone = waiting.isDone or pressed == "escape" or rebind(waiting.row, waiting.device, pressed)
  end
  if waiting.isDone or (input.usesTouch() and input.wasPressed("menuClick")) then
    waiting.isDone, waiting.timeLeft = true, math.min(waiting.timeLeft, SETTLE_TIME)
  end
  -- A button over all the others keeps them from the keys.
  hud.button(waiting.id, { plain = true, width = 0, height = 0, layer = menu.LAYER + 2 })
  if not waiting.isDone then
    local box = { anchor = "center", width = 620, height = 130, layer = menu.LAYER + 2 } :: { [string]: any }
    hud.panel { anchor = "center", width = 620, height = 130, layer = box.layer, radius = 12, color = self.accent }
    local row = waiting.row
    local action = controls.getActionName(row.action, row.isAxis and row.way or nil)
    box.width, box.height, box.fit, box.color, box.shadow = 580, 110, true, menu.DARK, false
    hud.text(hud.translate("press-a-button", { action = action, seconds = math.ceil(waiting.timeLeft) }), box)
  end
  self.waiting = if waiting.timeLeft > 0 then waiting else nil
end

local function showCell(self: menu.Menu, row: Row, device: string, frame: { [string]: any }, clash: string?): boolean
  local id = `{row.action}{if row.way < 0 then "-" else ""} {device}`
  frame.anchor = "topLeft"
  local isPressed, hasFocus = menu.spot(self, id, frame)
  if isPressed and not self.waiting then
    self.waiting = { id = id, row = row, device = device, timeLeft = WAIT_TIME, isDone = false }
  end
  local names = {}
  for index, button in controls.getButtons(row.action, device, row.way) do
    names[index] = controls.getButtonName(button)
  end
  local panel, text = table.clone(frame), table.clone(frame)
  panel.radius, panel.color = 6, if hasFocus then self.accent elseif clash then AMBER else menu.INK
  panel.opacity = if hasFocus then 1 elseif clash then 0.25 else 0.07
  menu.panel(panel)
  text.x, text.y, text.pivot, text.width =
    frame.x + frame.width / 2, frame.y + frame.height / 2, "center", frame.width - 8
  text.size, text.fit, text.shadow = 17, true, false
  text.color = if hasFocus then menu.DARK elseif clash then AMBER else menu.INK
  menu.text(if #names > 0 then table.concat(names, ", ") else "–", text)
  return hasFocus
end

-- Fills the rest of a sheet. `used` lists the actions of std that the game is played by.
function bindingsList.show(self: menu.Menu, used: { string })
  local rows, devices, waiting = listRows(used), listDevices(), self.waiting
  local clashes, warning, group = findClashes(rows, devices), nil, nil
  local width = (menu.WIDTH - 12 - LABEL_WIDTH) / #devices - 4
  local top = self.y - 16
  local cell = layout.grid(LIST, {
    anchor = "center",
    pivot = "top",
    y = top,
    width = menu.WIDTH,
    height = BOTTOM - top,
    layer = menu.LAYER,
    scrolls = true,
    columns = 1 + #devices,
    cellWidth = width,
    cellHeight = ROW_HEIGHT,
    gap = 4,
  })
  local function write(text: string, options: { [string]: any })
    local frame = cell(options)
    frame.pivot, frame.y, frame.fit, frame.shadow = "left", frame.y + ROW_HEIGHT / 2, true, false
    hud.text(text, frame)
  end
  for index, row in rows do
    if row.group ~= group then
      group = row.group
      write(words.say(row.group), { width = LABEL_WIDTH, size = 22, color = self.accent })
      for _, device in devices do
        local name = hud.translate(`device-{device:gsub("%d", "-share")}`, { number = controls.getShare(device) })
        write(name, { size = 16, color = menu.DIM, align = "center" })
      end
    end
    local name = controls.getActionName(row.action, row.isAxis and row.way or nil)
    write(name, { width = LABEL_WIDTH, size = 19 })
    for _, device in devices do
      local clash = clashes[index][device]
      if (showCell(self, row, device, cell(), clash) or not warning) and clash then
        warning = hud.translate("clash", { action = name, other = clash })
      end
    end
  end
  menu.text(warning or "", { y = BOTTOM + 17, width = menu.WIDTH, height = 26, fit = true, size = 18, color = AMBER })
  if waiting then
    listen(self, waiting)
  end
end

-- Gives every action its default buttons again.
function bindingsList.reset()
  for _, action in input.getActions() do
    for _, device in input.getDevices() do
      input.setBindings(action, nil, controls.getShare(device))
    end
  end
end

return bindingsList
