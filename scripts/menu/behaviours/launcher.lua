-- A card for each bundled game. A press plays it; when it quits, this menu starts again. A button plays a copy that
-- the player can change.

local menu = require("@std/menu")
local settingsPage = require("@std/menu/settingsPage")
local words = require("@std/words")

local Launcher = {
  properties = {
    games = { type = "list", of = { pack = "", name = "", blurb = "" }, doc = "From left to right" },
    accent = { type = "color", default = "#ffc566", doc = "Of the focus and the trim" },
  },
  state = { menu = menu.new(), shown = 1, lifts = {} },
}

type Game = { pack: string, name: string, blurb: string }
type Self = Behaviour<
  typeof(Launcher),
  {
    games: { Game },
    accent: vector,
    menu: menu.Menu,
    shown: number, -- the game that last had the focus
    lifts: { number }, -- of each card, from 0 to 1
    hasAsked: boolean?, -- for a copy, since that button got the focus
  }
>

local MARGIN, GAP, MAX_ROW = 48, 16, 1400
local CARDS_Y = -186 -- of the pictures' middles, from the bottom
local COPY_Y, COPY_WIDTH = -22, 330
local LIFT_TIME = 0.06 -- s

function Launcher.onInit(self: Self)
  menu.open(self.menu, "games")
  for index, game in self.games do
    if game.pack == storage.get("last") then
      self.shown, self.menu.nextFocus = index, game.name
    end
  end
end

function Launcher.onLateFrame(self: Self, dt: number)
  if menu.begin(self.menu, self.accent) == "settings" then
    settingsPage.show(self.menu)
    return
  end

  local width, height = hud.getSize()
  local row = math.min(width - 2 * MARGIN, MAX_ROW)
  local left, step = -row / 2, (row + GAP) / math.max(#self.games, 1)
  self:showHeading(left)
  for index, game in self.games do
    if self:showCard(index, left + (index - 0.5) * step - GAP / 2, step - GAP, dt) then
      storage.set("last", game.pack)
      application.launch(game.pack)
    end
  end

  local shown = self.games[self.shown]
  if shown then
    local place =
      { pivot = "left", x = left, y = height / 2 - 46, width = row - 330, height = 52, fit = true, size = 20 }
    menu.text(words.say(shown.blurb), place)
    self:showCopyButton(shown, left)
  end
  if menu.button(self.menu, "Settings", -left - 235, height / 2 - 46) then
    menu.open(self.menu, "settings")
  end
  if menu.button(self.menu, "Quit", -left - 75, height / 2 - 46) then
    application.quit()
  end
end

function Launcher.showHeading(self: Self, left: number)
  local _, height = hud.getSize()
  local shade = { anchor = "left", pivot = "center", width = 1500, height = height, color = menu.DARK, opacity = 0.7 }
  hud.image("std:sprites/shade", shade)
  menu.text("ORRERY", { pivot = "bottomLeft", x = left - 6, y = -140, size = 96 })
  menu.panel { pivot = "left", x = left, y = -134, width = 96, height = 5, radius = 2, color = self.accent }
  menu.text(hud.translate("tagline"), { pivot = "topLeft", x = left, y = -112, size = 22, color = menu.DIM })
end

-- Where there is no folder to unpack into, as in a browser, a press says how to do it by hand.
function Launcher.showCopyButton(self: Self, game: Game, left: number)
  local hasFolder, label = mods.getFolder() ~= nil, hud.translate("copy", { game = game.name })
  local isPressed = menu.button(self.menu, "Copy", left + COPY_WIDTH / 2, COPY_Y, true, label, COPY_WIDTH)
  if isPressed and hasFolder then
    storage.set("last", game.pack)
    application.launchCopy(game.pack)
  end

  local hasFocus = self.menu.focus == "Copy"
  self.hasAsked = (hasFocus and (isPressed or self.hasAsked)) or nil
  local place = { pivot = "topLeft", x = left, y = COPY_Y + 30, width = 520, height = 76, fit = true, size = 17 }
  if hasFocus and hasFolder then
    menu.text(hud.translate("copy.help"), place)
  elseif self.hasAsked then
    menu.text(hud.translate("copy.by-hand", { command = `orrery unpack {game.pack} my-{game.pack}` }), place)
  end
end

-- Returns whether it was pressed.
function Launcher.showCard(self: Self, index: number, x: number, width: number, dt: number): boolean
  local game, height = self.games[index], width * 9 / 16
  local spot = { anchor = "bottom", pivot = "center", x = x, y = CARDS_Y + 20, width = width, height = height + 40 }
  local isPressed, hasFocus = menu.spot(self.menu, game.name, spot)
  local lift = math.interpolate(self.lifts[index] or 0, if hasFocus then 1 else 0, 1 - math.exp(-dt / LIFT_TIME))
  self.lifts[index], self.shown = lift, if hasFocus then index else self.shown

  local y, rim = CARDS_Y - 12 * lift, 2 + 2 * lift
  local function placed(options: { [string]: any }): { [string]: any }
    options.anchor, options.pivot, options.x, options.layer = "bottom", "center", x, menu.LAYER
    return options
  end
  local back = vector.create(math.vectorInterpolate(vector.create(0.11, 0.13, 0.22), self.accent, lift))
  hud.panel(placed { y = y + 20, width = width + 2 * rim, height = height + 40 + 2 * rim, radius = 8, color = back })
  hud.image(
    `{game.pack}.jpg`,
    placed { y = y, width = width, height = height, color = vector.one * (0.78 + 0.22 * lift) }
  )
  local ink = if hasFocus then menu.DARK else menu.INK
  hud.text(game.name, placed { y = y + height / 2 + 21, size = 23, color = ink, shadow = false })
  return isPressed
end

return Launcher
