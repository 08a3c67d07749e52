-- Pauses the game at a press or when the player turns away, and shows a menu over its blurred picture.

local menu = require("menu")
local pages = require("menu/pages")

local PauseMenu = {
  order = 100, -- the game has finished its tick
  whilePaused = true,
  properties = pages.withProperties {
    titleScene = { type = "scene", doc = "Where Title goes; without one there is no such button" },
    action = { type = "action", default = "pause", doc = "Opens and closes it" },
    accent = menu.ACCENT,
  },
  state = { menu = menu.new(), isOver = false },
}

type Self = Behaviour<typeof(PauseMenu), pages.Fields & {
  titleScene: string?,
  action: string,
  accent: vector,
  menu: menu.Menu,
  isOver: boolean,
}>

-- The touch screen's pause button, in HUD units from the top right.
local BUTTON = { x = -28, y = 130, size = 72 }

function PauseMenu.onSceneLoaded(self: Self)
  self.isOver = false
  self:resume()
end

-- The result's menu takes its place.
function PauseMenu.onShowResult(self: Self)
  self.isOver = true
  self:resume()
end

-- A game that was saved from this menu would come back with it open. Any other goes on exactly as it was.
function PauseMenu.onLoad(self: Self)
  if self.menu.savedAt == application.getTick() then
    self:resume()
  end
end

function PauseMenu.onDestroy(self: Self)
  self:resume()
end

function PauseMenu.onLateFrame(self: Self)
  -- Escape is both actions. Deeper in, it only goes back a page.
  local toggles, goesBack = input.wasPressed(self.action), input.wasPressed("menuBack")
  if not menu.isOpen(self.menu) then
    if toggles or not input.hasFocus() or self:showTouchButton() then
      self:pause()
    end
  elseif not self.menu.waiting and (if goesBack then #self.menu.pages == 1 else toggles) then
    self:resume()
  end

  local page = menu.begin(self.menu, self.accent)
  local chosen = page and if page == "paused" then self:showItems() else pages.show(self.menu, page, self)
  if chosen then
    self:resume()
    scene.load(chosen)
  end
end

function PauseMenu.canPause(self: Self): boolean
  local isAtTitle = self.titleScene ~= nil and scene.getName() == self.titleScene -- as an autoload
  return not (menu.isOpen(self.menu) or self.isOver or isAtTitle)
end

-- Returns whether it was tapped. It is no `hud.button`, since that would take the focus from the game's own.
function PauseMenu.showTouchButton(self: Self): boolean
  if not (input.usesTouch() and self:canPause()) then
    return false
  end
  local width, height = hud.getSize()
  local x, y = width / 2 + BUTTON.x - BUTTON.size / 2, BUTTON.y + BUTTON.size / 2 - height / 2
  menu.panel { x = x, y = y, width = BUTTON.size, height = BUTTON.size, radius = 16, color = menu.DARK, opacity = 0.4 }
  for _, side in { -10, 10 } do
    menu.panel { x = x + side, y = y, width = 10, height = 32, radius = 2, color = menu.INK, opacity = 0.85 }
  end
  local pointerX, pointerY = input.getPointer()
  local distance = math.max(math.abs(pointerX * width / 2 - x), math.abs(-pointerY * height / 2 - y))
  return input.wasPressed("menuClick") and distance < 0.75 * BUTTON.size
end

function PauseMenu.pause(self: Self)
  if self:canPause() then
    menu.open(self.menu, "paused")
    application.setPaused(true)
  end
end

function PauseMenu.resume(self: Self)
  if menu.isOpen(self.menu) then
    menu.close(self.menu)
    application.setPaused(false)
  end
end

-- Returns the scene to go to, if any.
function PauseMenu.showItems(self: Self): string?
  local names = pages.list(self, true)
  local count = 2 + #names + (if scene.getName() then 1 else 0) + (if self.titleScene then 1 else 0)
  menu.veil(self.menu, 0.25)
  menu.column(self.menu, "Paused", {}, count)
  local resumes = menu.item(self.menu, "Resume")
  local restarts = scene.getName() and menu.item(self.menu, "Restart")
  pages.showItems(self.menu, names)
  local leaves = self.titleScene and menu.item(self.menu, "Title")
  if menu.item(self.menu, "Quit") then
    application.quit()
  elseif resumes then
    self:resume()
  end
  return if restarts then scene.getName() elseif leaves then self.titleScene else nil
end

return PauseMenu
