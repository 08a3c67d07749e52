-- What std's menus are made of: a stack of pages, and their layout. A behaviour keeps a `menu.new()` and, in each
-- `onLateFrame`, calls `menu.begin` and draws the page that it names.

local words = require("words")

local menu = {}

-- The Controls page is waiting for the player to press the new button of an action.
export type Waiting = { id: string, row: any, device: string, timeLeft: number, isDone: boolean }

-- `opener` is the button that led to it. A page with a `topic` keeps the `tab` and `leaf` to go back to.
export type Page = { name: string, opener: string?, topic: string?, tab: string?, leaf: number? }

export type Menu = {
  pages: { Page }, -- the last is shown
  accent: vector,
  age: number, -- seconds since the first page opened
  focus: string?,
  nextFocus: string?,
  hasTurned: boolean, -- another page shows from the next `begin`
  isFresh: boolean, -- that page's first button is yet to be drawn
  y: number, -- of the next item or row
  nudge: number, -- -1 or 1 in a tick in which left or right is pressed, or repeats
  held: number, -- ticks for which one has been down, signed
  dragged: string?,
  tab: string?,
  waiting: Waiting?,
  leaf: number, -- which part of a long list shows, from 1
  savedAt: number?, -- the tick in which it saved the game, since it opened
}

menu.LAYER = 100
menu.WIDTH = 760 -- of a sheet
menu.MARGIN = 80 -- left of a column
menu.INK = vector.create(0.95, 0.97, 1)
menu.DIM = vector.create(0.66, 0.72, 0.84)
menu.DARK = vector.create(0.02, 0.03, 0.07)
menu.ACCENT = { type = "color", default = "#59ccff", doc = "Of the focus and the trim" }

local REPEAT_AFTER, REPEAT_EVERY = 24, 5 -- ticks
local BLUR_TIME = 0.2 -- s
local SLATE = vector.create(0.1, 0.12, 0.19)

function menu.new(): Menu
  return {
    pages = {},
    accent = menu.INK,
    age = 0,
    hasTurned = false,
    isFresh = false,
    y = 0,
    nudge = 0,
    held = 0,
    leaf = 1,
  }
end

function menu.open(self: Menu, name: string)
  if #self.pages == 0 then
    self.age = 0
  end
  table.insert(self.pages, { name = name, opener = self.focus })
  self.hasTurned, self.nextFocus, self.tab, self.leaf = true, nil, nil, 1
end

-- Goes deeper into the page that shows. `menu.begin` gives the same name, so the menu's owner need not know of it.
function menu.openTopic(self: Menu, topic: string)
  local tab, leaf = self.tab, self.leaf
  menu.open(self, self.pages[#self.pages].name)
  local page = self.pages[#self.pages]
  page.topic, page.tab, page.leaf = topic, tab, leaf
end

function menu.getTopic(self: Menu): string?
  local page = self.pages[#self.pages]
  return page and page.topic
end

function menu.back(self: Menu)
  local page = table.remove(self.pages)
  self.hasTurned, self.nextFocus = true, page and page.opener
  if page and page.leaf then
    self.tab, self.leaf = page.tab, page.leaf
  end
end

function menu.close(self: Menu)
  self.waiting, self.savedAt = nil, nil
  table.clear(self.pages)
end

function menu.isOpen(self: Menu): boolean
  return #self.pages > 0
end

-- Returns the page to draw, or nil if none is open. `std:menuBack` leaves any page but the first.
function menu.begin(self: Menu, accent: vector): string?
  if #self.pages > 1 and not self.waiting and input.wasPressed("menuBack") then
    menu.back(self)
  end
  local page = self.pages[#self.pages]
  if not page then
    return nil
  end

  local way = math.round(input.getAxis("menuX"))
  self.held = if way * self.held > 0 then self.held + way else way
  local ticks = math.abs(self.held)
  self.nudge = if ticks == 1 or (ticks > REPEAT_AFTER and ticks % REPEAT_EVERY == 0) then way else 0
  self.accent, self.isFresh, self.hasTurned = accent, self.hasTurned, false
  self.age += application.getLastFrameTime()
  return page.name
end

function menu.countLetters(text: string): number
  return utf8.len(text) or #text
end

local function layered(options: { [string]: any }): { [string]: any }
  options.layer = menu.LAYER
  options.anchor = options.anchor or "center"
  return options
end

-- `hud.text` and `hud.panel`, over the game's HUD, and by default placed from the middle of the view.
function menu.text(text: string, options: { [string]: any })
  hud.text(text, layered(options))
end

function menu.panel(options: { [string]: any })
  hud.panel(layered(options))
end

-- A `hud.button` that draws nothing, clicks as it is used, and takes the focus if it is the first on a new page.
function menu.spot(self: Menu, id: string, options: { [string]: any }, label: string?): (boolean, boolean)
  if self.isFresh then
    self.isFresh, self.focus = false, self.nextFocus or id
    hud.setFocus(self.nextFocus or id)
  end
  local frame = layered(table.clone(options))
  frame.plain, frame.id = true, id
  local isPressed, hasFocus = hud.button(label or words.say(id), frame)
  if isPressed then
    sound.play("sounds/click")
  elseif hasFocus and self.focus ~= id then
    sound.play("sounds/click", { volume = 0.3, pitch = 1.5 })
  end
  self.focus = if hasFocus then id else self.focus
  return isPressed, hasFocus
end

-- Blurs and darkens the game.
function menu.veil(self: Menu, opacity: number)
  local width, height = hud.getSize()
  local part = math.min(self.age / BLUR_TIME, 1)
  hud.blur(0.7 * part)
  menu.panel { width = width + 2, height = height + 2, color = menu.DARK, opacity = opacity * part }
end

-- Starts a page with a title and `count` items down the left, which leaves the scene in view.
function menu.column(self: Menu, title: string, lines: { string }, count: number)
  local _, height = hud.getSize()
  hud.image(
    "sprites/shade",
    layered { anchor = "left", pivot = "center", width = 1700, height = height, color = menu.DARK, opacity = 0.8 }
  )
  title = words.say(title)
  local size = math.clamp(950 // math.max(menu.countLetters(title), 1), 32, 84)
  self.y = -(112 + 32 * #lines + 28 + 54 * count) / 2 + 76
  menu.text(title, { anchor = "left", pivot = "bottomLeft", x = menu.MARGIN - 4, y = self.y, size = size })
  menu.panel { anchor = "left", x = menu.MARGIN, y = self.y + 4, width = 72, height = 5, radius = 2, color = self.accent }
  self.y += 36
  for _, line in lines do
    menu.text(
      words.say(line),
      { anchor = "left", x = menu.MARGIN, y = self.y, size = 23, color = menu.INK, opacity = 0.85 }
    )
    self.y += 32
  end
  self.y += 36
end

-- The next button of a column. Returns whether it was pressed.
function menu.item(self: Menu, label: string): boolean
  local frame = { anchor = "left", x = menu.MARGIN, y = self.y, width = 280, height = 48 } :: { [string]: any }
  local isPressed, hasFocus = menu.spot(self, label, frame)
  frame.radius, frame.color = 8, if hasFocus then self.accent else SLATE
  frame.opacity = if hasFocus then 1 else 0.7
  menu.panel(frame)
  local ink = if hasFocus then menu.DARK else menu.INK
  local place = { anchor = "left", x = menu.MARGIN + 20, y = self.y, width = 250, height = 48, fit = true } :: any
  place.size, place.color, place.shadow = 25, ink, not hasFocus
  menu.text(words.say(label), place)
  self.y += 54
  return isPressed
end

-- Starts a page that fills the middle of the view, from y = -230 to 250. The heading is at most `room` wide.
function menu.sheet(self: Menu, heading: string, room: number?)
  menu.veil(self, 0.74)
  local place = { pivot = "left", x = -menu.WIDTH / 2, y = -296, size = 46 } :: { [string]: any }
  place.width, place.height, place.fit = room or menu.WIDTH, 60, true
  menu.text(words.say(heading), place)
  menu.panel { y = -256, width = menu.WIDTH, height = 2, color = self.accent }
  self.y = -222
end

-- A button anywhere, from the middle of the view. It shows `text`, or else its label. Returns whether it was pressed.
function menu.button(
  self: Menu,
  label: string,
  x: number,
  y: number,
  isChosen: boolean?,
  text: string?,
  width: number?
): boolean
  local frame = { x = x, y = y, width = width or 150, height = 42 } :: { [string]: any }
  local isPressed, hasFocus = menu.spot(self, label, frame, text)
  frame.radius, frame.color = 8, if hasFocus or isChosen then self.accent else menu.INK
  frame.opacity = if hasFocus then 1 elseif isChosen then 0.3 else 0.08
  menu.panel(frame)
  local ink = if hasFocus then menu.DARK else menu.INK
  menu.text(
    text or words.say(label),
    { x = x, y = y, width = frame.width - 10, height = 42, fit = true, size = 21, color = ink, shadow = false }
  )
  return isPressed
end

-- The first and last of `count` entries to show, `perLeaf` at a time.
function menu.getRange(self: Menu, count: number, perLeaf: number): (number, number)
  self.leaf = math.clamp(self.leaf, 1, math.max(math.ceil(count / perLeaf), 1))
  return (self.leaf - 1) * perLeaf + 1, math.min(self.leaf * perLeaf, count)
end

-- Ends a sheet with Back and, under a long list, buttons to leaf through it. Returns whether Back was pressed.
function menu.footer(self: Menu, count: number?, perLeaf: number?): boolean
  local leaves, edge, y = math.ceil((count or 0) / (perLeaf or 1)), menu.WIDTH / 2 - 75, 266
  local isPressed = menu.button(self, "Back", -edge, y)
  if leaves > 1 then
    menu.text(`{self.leaf} / {leaves}`, { x = edge - 120, y = y, size = 20, color = menu.DIM })
    local previous, more = menu.button(self, "Previous", edge - 240, y), menu.button(self, "More", edge, y)
    self.leaf = (self.leaf - 1 + (if more then 1 elseif previous then -1 else 0)) % leaves + 1
  end
  return isPressed
end

return menu
