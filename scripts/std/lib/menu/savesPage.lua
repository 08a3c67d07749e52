-- The pages that save a game and load one. They keep no list, since a saved game would bring an old one back.

local levelsPage = require("./levelsPage")
local menu = require("../menu")
local rows = require("./rows")
local words = require("../words")

local savesPage = {}

type Save = { slot: string, tick: number, scene: string? }

local SLOTS, PER_LEAF = 4, 5
local TOP, ROW_HEIGHT, RIGHT = -246, 92, menu.WIDTH / 2 - 20
local TICK_RATE = 60

local function find(saves: { Save }, slot: string?): Save?
  for _, save in saves do
    if save.slot == slot then
      return save
    end
  end
  return nil
end

local function getSlotName(slot: string): string
  return if slot:find("^%d+$") then hud.translate("save-slot", { number = slot }) else slot
end

local function getSceneName(name: string, fields: levelsPage.Fields): string
  local pack, bare = name:match("^([%w_%-]+):(.*)$")
  local key = pack and bare and bare:find("^[%w_%-/]+$") and `{pack}:scene-{(bare:gsub("/", "-"))}`
  if key and hud.canTranslate(key) then
    return hud.translate(key)
  end
  for _, level in levelsPage.getLevels(fields) do
    if level.scene == name then
      return words.say(level.name)
    end
  end
  return ((bare or name):gsub("^%l", string.upper))
end

local function formatTime(tick: number): string
  local seconds = tick // TICK_RATE
  local hours, minutes = seconds // 3600, seconds // 60 % 60
  return if hours > 0
    then string.format("%d:%02d:%02d", hours, minutes, seconds % 60)
    else string.format("%d:%02d", minutes, seconds % 60)
end

local function write(text: string, pivot: string, y: number, size: number, color: vector)
  local place = { pivot = pivot, y = y, height = 1.4 * size, fit = true } :: { [string]: any }
  place.x, place.width = if pivot == "left" then -RIGHT else RIGHT, if pivot == "left" then 500 else 200
  place.size, place.color, place.shadow = size, color, false
  menu.text(text, place)
end

local function drawSlot(self: menu.Menu, slot: string, saves: { Save }, fields: levelsPage.Fields, y: number)
  local save = find(saves, slot)
  write(getSlotName(slot), "left", y - 16, 26, menu.INK)
  if not save then
    write(words.say("Empty"), "left", y + 18, 18, menu.DIM)
    return
  elseif save.scene then
    write(getSceneName(save.scene, fields), "left", y + 18, 18, menu.DIM)
  end
  write(hud.translate("save-time", { time = formatTime(save.tick) }), "right", y + 18, 18, menu.DIM)
  if save == saves[1] then
    -- A save that failed is not in the list, and so is never called saved.
    write(words.say(if save.tick == self.savedAt then "Saved" else "Newest"), "right", y - 16, 20, self.accent)
  end
end

-- Returns the slot that was pressed, if any.
local function showSlots(self: menu.Menu, slots: { string }, saves: { Save }, fields: levelsPage.Fields): string?
  local first, last = menu.getRange(self, #slots, PER_LEAF)
  local pressed: string?
  for index = first, last do
    local slot, y = slots[index], TOP + (index - first + 0.5) * ROW_HEIGHT
    local frame = { y = y, width = menu.WIDTH, height = ROW_HEIGHT }
    local isPressed, hasFocus = menu.spot(self, `slot {slot}`, frame, getSlotName(slot))
    rows.drawBack(self, 0, y, menu.WIDTH, ROW_HEIGHT, hasFocus)
    drawSlot(self, slot, saves, fields, y)
    pressed = if isPressed then slot else pressed
  end
  if menu.footer(self, #slots, PER_LEAF) then
    menu.back(self)
  end
  return pressed
end

local function saveInto(self: menu.Menu, slot: string)
  self.savedAt = application.getTick()
  application.save(slot)
end

-- Cancel has the focus, and neither button lies where a slot did, so that a double press replaces nothing.
local function askToReplace(self: menu.Menu, slot: string, saves: { Save }, fields: levelsPage.Fields)
  menu.text(hud.translate("save-replace"), { y = -90, width = menu.WIDTH, height = 48, fit = true, size = 30 })
  rows.drawBack(self, 0, 0, menu.WIDTH, ROW_HEIGHT, false)
  drawSlot(self, slot, saves, fields, 0)
  local cancels, replaces = menu.button(self, "Cancel", -85, 160), menu.button(self, "Replace", 85, 160)
  if replaces then
    saveInto(self, slot)
  end
  if cancels or replaces then
    menu.back(self)
  end
end

function savesPage.showSave(self: menu.Menu, fields: levelsPage.Fields)
  local saves, asked = application.getSaves(), menu.getTopic(self)
  menu.sheet(self, "Save")
  if asked then
    askToReplace(self, asked, saves, fields)
    return
  end
  local slots = {}
  for number = 1, SLOTS do
    slots[number] = tostring(number)
  end
  local slot = showSlots(self, slots, saves, fields)
  if slot and find(saves, slot) then
    menu.openTopic(self, slot)
  elseif slot then
    saveInto(self, slot)
  end
end

-- It lists every saved game, those that scripts have made too.
function savesPage.showLoad(self: menu.Menu, fields: levelsPage.Fields)
  local saves, slots = application.getSaves(), {}
  menu.sheet(self, "Load")
  for index, save in saves do
    slots[index] = save.slot
  end
  if #saves == 0 then
    menu.text(hud.translate("no-saves"), { y = -50, size = 30 })
    menu.text(hud.translate("no-saves.help"), { width = menu.WIDTH, size = 20, color = menu.DIM })
  end
  local slot = showSlots(self, slots, saves, fields)
  if slot then
    application.load(slot)
  end
end

return savesPage
