-- A control for each of the settings that a pack declares, and what the one with the focus is for.

local menu = require("../menu")
local numberSteps = require("./numberSteps")
local rows = require("./rows")
local words = require("../words")

local declaredSettings = {}

export type Setting =
  { name: string, type: string, default: any, doc: string, unit: string, min: number?, max: number? }

local ROOM = 9 * rows.HEIGHT -- for the rows of one leaf
local NOTES_Y = 166
local DRAG_STEPS = 1000

-- "spawnRate" and "spawn_rate" become "Spawn rate", and "showHUDMap" becomes "Show HUD map".
local function toLabel(name: string): string
  local spaced = name:gsub("[_%-]+", " "):gsub("([%l%d])(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2")
  return (spaced:gsub("(%l)(%d)", "%1 %2"):gsub(" %u%l", string.lower):gsub("^ *(%l)", string.upper))
end

-- A pack may translate these as the message `setting-NAME`, and its attribute `doc`.
local function getTexts(setting: Setting): (string, string)
  local pack, bare = setting.name:match("^(.-):(.*)$")
  local key = `{pack}:setting-{bare}`
  local label = if hud.canTranslate(key) then hud.translate(key) else toLabel(bare or setting.name)
  return label, if hud.canTranslate(`{key}.doc`) then hud.translate(`{key}.doc`) else setting.doc
end

local function format(setting: Setting, value: any): string
  if setting.type == "number" then
    local gap = if setting.unit == "" or setting.unit == "%" then "" else " "
    return string.format("%.10g", value) .. gap .. setting.unit
  end
  return if setting.type == "boolean" then words.say(if value then "On" else "Off") else `“{value}”`
end

local function showNumber(self: menu.Menu, label: rows.Label, setting: Setting, value: number): number
  local range: numberSteps.Range = { default = setting.default, min = setting.min, max = setting.max }
  local min, max = numberSteps.getSpan(range)
  local way
  if min then
    local part = rows.slider(self, label, (value - min) / (max - min), DRAG_STEPS, format(setting, value))
    if self.dragged == setting.name then
      return numberSteps.getNearest(range, math.lerp(min, max, part))
    end
    way = if self.focus == setting.name then self.nudge else 0
  else
    way = rows.stepper(self, label, format(setting, value))
  end
  return if way == 0 then value else numberSteps.getNext(range, value, way)
end

-- Only a real change is passed on, since each has the mods' `prefabs.lua` run again.
local function change(setting: Setting, value: any)
  if value ~= settings.get(setting.name) then
    settings.set(setting.name, value)
  end
end

local function showControl(self: menu.Menu, setting: Setting)
  local label, value = { id = setting.name, text = (getTexts(setting)) }, settings.get(setting.name)
  if setting.type == "boolean" then
    change(setting, rows.toggle(self, label, value))
  elseif setting.type == "number" then
    change(setting, showNumber(self, label, setting, value))
  else
    change(setting, rows.field(self, label, value))
  end
end

local function showNotes(setting: Setting)
  local function write(text: string, y: number, height: number, color: vector)
    local place = { pivot = "topLeft", x = 20 - menu.WIDTH / 2, y = y, width = menu.WIDTH - 40 } :: { [string]: any }
    place.height, place.fit, place.size, place.color = height, true, 18, color
    menu.text(text, place)
  end
  local _, doc = getTexts(setting)
  write(hud.translate("default-value", { value = format(setting, setting.default) }), NOTES_Y, 24, menu.DIM)
  write(doc, NOTES_Y + 25, 50, menu.INK)
end

local function splitIntoLeaves(list: { Setting }): { { Setting } }
  local leaves: { { Setting } }, used = { {} }, 0
  for _, setting in list do
    local height = if setting.type == "string" then rows.FIELD_HEIGHT else rows.HEIGHT
    if used + height > ROOM then
      leaves[#leaves + 1], used = {}, 0
    end
    used += height
    table.insert(leaves[#leaves], setting)
  end
  return leaves
end

-- Fills the rest of a sheet, with its footer. `list` is from `settings.list`.
function declaredSettings.show(self: menu.Menu, list: { Setting })
  local leaves = splitIntoLeaves(list)
  local leaf = leaves[menu.getRange(self, #leaves, 1)]
  for _, setting in leaf do
    showControl(self, setting)
  end
  for _, setting in leaf do
    if self.focus == setting.name then
      showNotes(setting)
    end
  end
  local goesBack = menu.footer(self, #leaves, 1)
  if menu.button(self, "Reset", 233 - menu.WIDTH / 2, 266) then
    for _, setting in list do
      change(setting, setting.default)
    end
  end
  if goesBack then
    menu.back(self)
  end
end

return declaredSettings
