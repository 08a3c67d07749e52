-- A game's first screen: its name, its controls, and the ways to its saved games, its levels, the settings and the mods.

local controls = require("controls")
local menu = require("menu")
local pages = require("menu/pages")

local TitleMenu = {
  order = 100, -- after whatever writes its subtitle
  whilePaused = true,
  properties = pages.withProperties {
    title = { type = "string", default = "Orrery", doc = "The game's name" },
    subtitle = { type = "string", doc = "A line under it" },
    scene = { type = "scene", doc = "Where Play goes; without one there is no Play" },
    modes = { type = "list", of = { name = "", scene = { type = "scene" } }, doc = "More buttons, under Play" },
    controls = { type = "list", of = "string", doc = 'Lines for a card. "Jump: [jump]" makes two columns' },
    accent = menu.ACCENT,
  },
  state = { menu = menu.new() },
}

type Self = Behaviour<typeof(TitleMenu), pages.Fields & {
  title: string,
  subtitle: string,
  scene: string?,
  modes: { { name: string, scene: string? } },
  controls: { string },
  accent: vector,
  menu: menu.Menu,
}>

local LINE_HEIGHT, TEXT_SIZE = 27, 17

function TitleMenu.onInit(self: Self)
  menu.open(self.menu, "title")
end

function TitleMenu.onLateFrame(self: Self)
  local page = menu.begin(self.menu, self.accent) or "title"
  local chosen = if page == "title" then self:showTitle() else pages.show(self.menu, page, self)
  if chosen then
    application.setPaused(false)
    scene.load(chosen)
  end
end

-- Returns the scene to go to, if Play or a mode was pressed.
function TitleMenu.showTitle(self: Self): string?
  local names, newest = pages.list(self, false), if self.saves then application.getSaves()[1] else nil
  local count = #names + #self.modes + (if self.scene then 2 else 1) + (if newest then 1 else 0)
  menu.column(self.menu, self.title, if self.subtitle == "" then {} else { self.subtitle }, count)
  if newest and menu.item(self.menu, "Continue") then
    application.load(newest.slot)
  end
  local chosen = if self.scene and menu.item(self.menu, "Play") then self.scene else nil
  for _, mode in self.modes do
    chosen = if menu.item(self.menu, mode.name) then mode.scene else chosen
  end
  pages.showItems(self.menu, names)
  if menu.item(self.menu, "Quit") then
    application.quit()
  end
  if #self.controls > 0 and not input.usesTouch() then
    self:showControls()
  end
  return chosen
end

function TitleMenu.showControls(self: Self)
  local entries, nameWidth, keysWidth = {}, 0, 0
  for index, line in controls.fillAll(self.controls) do
    local name, keys = line:match("^(.-): (.*)$")
    entries[index] = { name = name or "", keys = keys or line }
    nameWidth = math.max(nameWidth, if name then hud.measure(name, { size = TEXT_SIZE }) + 28 else 0)
    keysWidth = math.max(keysWidth, (hud.measure(keys or line, { size = TEXT_SIZE })))
  end

  local width, height = nameWidth + keysWidth + 40, #entries * LINE_HEIGHT + 26
  local card = { anchor = "bottomRight", x = -32, y = -32, width = width, height = height } :: { [string]: any }
  card.radius, card.color, card.opacity = 10, menu.DARK, 0.7
  menu.panel(card)
  for index, entry in entries do
    local function write(text: string, x: number, color: vector)
      local y = -32 - height + 13 + (index - 0.5) * LINE_HEIGHT
      menu.text(text, { anchor = "bottomRight", pivot = "left", x = x, y = y, size = TEXT_SIZE, color = color })
    end
    write(entry.name, -12 - width, self.accent)
    write(entry.keys, -12 - width + nameWidth, menu.INK)
  end
end

return TitleMenu
