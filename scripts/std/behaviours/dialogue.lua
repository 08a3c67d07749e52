-- A box in which someone speaks, shown when a script broadcasts `onSay`. The player reads on with the accept button, a
-- click or a tap. At the end it broadcasts `onDialogueEnd`, with the choice that was made, if there were any.

local layout = require("layout")
local menu = require("menu")
local words = require("words")

local Dialogue = {
  order = 90, -- under the pause menu
  whilePaused = true,
  properties = {
    speed = { type = "number", default = 50, min = 1, unit = "1/s", doc = "How many letters appear in a second" },
    pauses = { type = "boolean", default = true, doc = "The game stands still while it shows" },
    accent = menu.ACCENT,
  },
  state = { speaker = "", pages = {}, choices = {}, letters = 0 },
}

type Self = Behaviour<
  typeof(Dialogue),
  {
    speed: number,
    pauses: boolean,
    accent: vector,
    speaker: string,
    pages: { string }, -- the first is showing
    choices: { string },
    letters: number, -- of that page, so far
  }
>

local LAYER = 60 -- over the touch controls
local WIDTH, PADDING, TEXT_SIZE, CHOICE_HEIGHT = 820, 24, 26, 48
local BOX = "std:dialogue"

-- `text` is one page or a list of them. Each, like the speaker and each choice, may be the key of a message.
function Dialogue.onSay(self: Self, speaker: string, text: string | { string }, choices: { string }?)
  self.pages = if type(text) == "string" then { text } else table.clone(text)
  self.speaker, self.choices, self.letters = speaker, choices or {}, 0
end

function Dialogue.onSceneLoaded(self: Self)
  -- The scene's own first words were said in its `onInit`, and have not begun.
  if self.letters > 0 then
    self.pages = {}
  end
end

function Dialogue.isOpen(self: Self): boolean
  return #self.pages > 0
end

function Dialogue.onLateFrame(self: Self, dt: number)
  if not self:isOpen() then
    return
  elseif self.pauses then
    application.setPaused(true)
  end
  local page, wasShowing = words.say(self.pages[1]), self.letters > 0
  self.letters += self.speed * dt
  local cut = utf8.offset(page, math.floor(math.min(self.letters, #page)) + 1)
  local isWhole = not cut or cut > #page
  local asks = #self.pages == 1 and #self.choices > 0
  self:showBox(page, if cut then page:sub(1, cut - 1) else page, asks)

  if asks and isWhole then
    self:showChoices()
    return
  end
  local width, height = hud.getSize()
  local isPressed = hud.button(BOX, { plain = true, width = width, height = height, layer = LAYER }) and wasShowing
  if isWhole then
    hud.text("▸", { within = BOX, anchor = "bottomRight", x = -PADDING, y = -8, color = self.accent })
  end
  if isPressed and isWhole then
    self:turnPage(nil)
  elseif isPressed then
    self.letters = math.huge
  end
end

-- The box is as high as the whole page needs, so that it does not grow as the letters appear.
function Dialogue.showBox(self: Self, page: string, shown: string, asks: boolean)
  local text = { width = WIDTH - 2 * PADDING, size = TEXT_SIZE } :: { [string]: any }
  local _, textHeight = hud.measure(page, text)
  local height = 3 * PADDING + 20 + math.max(textHeight, 2 * TEXT_SIZE) + (if asks then CHOICE_HEIGHT else 0)
  hud.area(BOX, { anchor = "bottom", y = -64, width = WIDTH, height = height, layer = LAYER })
  hud.panel { within = BOX, width = WIDTH, height = height, radius = 14, color = menu.DARK, opacity = 0.88 }
  hud.panel { within = BOX, width = WIDTH, height = height, radius = 14, border = 2, color = self.accent }
  hud.text(words.say(self.speaker), { within = BOX, x = PADDING, y = 14, size = 20, color = self.accent })
  text.within, text.x, text.y = BOX, PADDING, PADDING + 20
  hud.text(shown, text)
end

function Dialogue.showChoices(self: Self)
  local cell = layout.row("std:choices", {
    within = BOX,
    anchor = "bottom",
    y = -16,
    width = WIDTH - 2 * PADDING,
    height = CHOICE_HEIGHT,
    columns = #self.choices,
  })
  local chosen: string?
  for _, choice in self.choices do
    local look = { id = choice, size = 22, background = "#303a55", focusColor = self.accent }
    chosen = if hud.button(words.say(choice), cell(look)) then choice else chosen
  end
  if chosen then
    self:turnPage(chosen)
  end
end

function Dialogue.turnPage(self: Self, choice: string?)
  table.remove(self.pages, 1)
  self.letters = 0
  sound.play("sounds/click")
  if not self:isOpen() then
    if self.pauses then
      application.setPaused(false)
    end
    scene.broadcast("onDialogueEnd", choice)
  end
end

return Dialogue
