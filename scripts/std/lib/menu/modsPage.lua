-- The game's mods: a switch for each, the way to its settings, and where more go.

local declaredSettings = require("./declaredSettings")
local menu = require("../menu")
local modDetails = require("./modDetails")
local rows = require("./rows")
local words = require("../words")

local modsPage = {}

type Mod = modDetails.Mod

local PER_LEAF, ROW_HEIGHT = 7, 61
local LEFT, TOP, LIST_WIDTH = -menu.WIDTH / 2, -246, 420
local SWITCH_X, GEAR_X, GEAR_WIDTH = LEFT + LIST_WIDTH - 39, LEFT + LIST_WIDTH - 112, 76
local PANE =
  { x = LEFT + LIST_WIDTH + 8, y = TOP + 2, width = menu.WIDTH - LIST_WIDTH - 8, height = PER_LEAF * ROW_HEIGHT - 4 }

local function find(list: { Mod }, name: string?): Mod?
  for _, mod in list do
    if mod.name == name then
      return mod
    end
  end
  return nil
end

local function getNeeded(list: { Mod }, mod: Mod): string?
  local needed = find(list, mod.needs)
  return if needed then modDetails.getTitle(needed) else mod.needs
end

local function getStatus(list: { Mod }, mod: Mod): (string, vector)
  if modDetails.hasFailed(mod) then
    return words.say("Failed"), modDetails.RED
  elseif mod.needs then
    return hud.translate("mod-needs", { name = getNeeded(list, mod) }), modDetails.AMBER
  end
  return if mod.enabled then mod.version or "" else words.say("Off"), menu.DIM
end

local function write(text: string, pivot: string, x: number, y: number, width: number, size: number, color: vector)
  local place = { pivot = pivot, x = x, y = y, width = width, height = 1.4 * size, fit = true } :: { [string]: any }
  place.size, place.color, place.shadow = size, color, false
  menu.text(text, place)
end

-- Returns whether it was pressed.
local function showGear(self: menu.Menu, mod: Mod, y: number): boolean
  local frame = { x = GEAR_X, y = y, width = GEAR_WIDTH, height = ROW_HEIGHT - 14 } :: { [string]: any }
  local isPressed, hasFocus = menu.spot(self, `{mod.name} settings`, frame, words.say("Settings"))
  frame.radius, frame.color, frame.opacity = 6, if hasFocus then self.accent else menu.INK, if hasFocus then 1 else 0.1
  menu.panel(frame)
  local ink = if hasFocus then menu.DARK else menu.INK
  write("⚙", "center", GEAR_X, y - 9, GEAR_WIDTH, 22, ink)
  write(words.say("Settings"), "center", GEAR_X, y + 13, GEAR_WIDTH - 4, 13, ink)
  self.tab = if hasFocus then mod.name else self.tab
  return isPressed
end

-- Returns whether the player wants it switched, and whether they want its settings. `self.tab` is the mod in the pane.
local function showRow(self: menu.Menu, list: { Mod }, mod: Mod, y: number): (boolean, boolean)
  local x, title = LEFT + LIST_WIDTH / 2, modDetails.getTitle(mod)
  local hadFocus = self.focus == mod.name
  local isPressed, hasFocus =
    menu.spot(self, mod.name, { x = x, y = y, width = LIST_WIDTH, height = ROW_HEIGHT }, title)
  self.tab = if hasFocus then mod.name else self.tab
  local hasSettings = mod.loaded and #settings.list(mod.name) > 0
  local textWidth = (if hasSettings then GEAR_X - GEAR_WIDTH / 2 else SWITCH_X - 25) - LEFT - 68
  local status, color = getStatus(list, mod)
  rows.drawBack(self, x, y, LIST_WIDTH, ROW_HEIGHT, hasFocus)
  modDetails.drawIcon(mod, 42, { anchor = "center", x = LEFT + 30, y = y })
  write(title, "left", LEFT + 60, y - 10, textWidth, 21, menu.INK)
  write(status, "left", LEFT + 60, y + 14, textWidth, 15, color)
  rows.drawSwitch(self, SWITCH_X, y, mod.enabled)

  -- A finger cannot hover, so a tap beside the switch only shows the mod.
  local isOffSwitch = input.getPointer() * hud.getSize() / 2 < SWITCH_X - 35
  local isLook = input.usesTouch() and input.wasPressed("menuClick") and isOffSwitch
  -- The press of left that comes back from its Settings must not turn it off.
  local isNudged = hasFocus and hadFocus and self.held == (if mod.enabled then -1 else 1)
  return (isPressed and not isLook) or isNudged, hasSettings and showGear(self, mod, y)
end

-- The button is there with or without a folder, so that a replay finds the same buttons on every machine.
local function showFolder(self: menu.Menu)
  local isAllowed, path = pcall(mods.getFolder) -- A mod's own menu is refused.
  local hasFolder = isAllowed and path ~= nil
  local label = words.say(if hasFolder then "Open folder" else "Add a mod")
  if menu.button(self, "Open folder", LEFT + 233, 266, false, label) and hasFolder then
    mods.openFolder()
  end
  local place = { pivot = "left", x = LEFT, y = 212, width = menu.WIDTH, height = 52, fit = true } :: { [string]: any }
  place.size, place.color = 17, if self.focus == "Open folder" then self.accent else menu.DIM
  menu.text(if hasFolder then hud.translate("mods-folder", { path = path }) else hud.translate("mods-drop"), place)
end

function modsPage.show(self: menu.Menu)
  modsPage.showList(self, mods.list(), mods.setEnabled)
end

function modsPage.showList(self: menu.Menu, list: { Mod }, setEnabled: (string, boolean) -> ())
  local opened = find(list, menu.getTopic(self))
  local declared = if opened and opened.loaded then settings.list(opened.name) else {}
  if opened and #declared > 0 then
    menu.sheet(self, modDetails.getTitle(opened))
    declaredSettings.show(self, declared)
    return
  elseif menu.getTopic(self) then
    menu.back(self) -- The mod has gone while its settings showed.
  end

  menu.sheet(self, "Mods")
  if #list == 0 then
    menu.text(hud.translate("no-mods"), { y = -50, size = 30 })
    menu.text(hud.translate("no-mods.help"), { width = menu.WIDTH, size = 20, color = menu.DIM })
  end
  local first, last = menu.getRange(self, #list, PER_LEAF)
  local wanted: string?
  for index = first, last do
    local mod = list[index]
    local switches, opens = showRow(self, list, mod, TOP + (index - first + 0.5) * ROW_HEIGHT)
    if switches then
      setEnabled(mod.name, not mod.enabled)
    end
    wanted = if opens then mod.name else wanted
  end
  local shown = find(table.move(list, first, last, 1, {}), self.tab) or list[first]
  if shown then
    modDetails.show(shown, getNeeded(list, shown), PANE)
  end

  local goesBack = menu.footer(self, #list, PER_LEAF)
  showFolder(self)
  if goesBack then
    menu.back(self)
  elseif wanted then
    menu.openTopic(self, wanted)
  end
end

return modsPage
