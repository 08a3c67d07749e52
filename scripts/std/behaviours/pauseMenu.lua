-- Pauses the game at a press, and shows a menu over its blurred picture.

local levelsPage = require("menu/levelsPage")
local menu = require("menu")
local pages = require("menu/pages")

local PauseMenu = {
  order = 100, -- the game has finished its tick
  whilePaused = true,
  properties = levelsPage.withProperties {
    titleScene = { type = "scene", doc = "Where Title goes; without one there is no such button" },
    action = { type = "action", default = "pause", doc = "Opens and closes it" },
    accent = menu.ACCENT,
  },
  state = { menu = menu.new(), isOver = false },
}

type Self = Behaviour<typeof(PauseMenu), levelsPage.Fields & {
  titleScene: string?,
  action: string,
  accent: vector,
  menu: menu.Menu,
  isOver: boolean,
}>

function PauseMenu.onSceneLoaded(self: Self)
  self.isOver = false
  self:resume()
end

-- The result's menu takes its place.
function PauseMenu.onShowResult(self: Self)
  self.isOver = true
  self:resume()
end

function PauseMenu.onDestroy(self: Self)
  self:resume()
end

function PauseMenu.onLateFrame(self: Self)
  -- Escape is both actions. Deeper in, it only goes back a page.
  local toggles, goesBack = input.wasPressed(self.action), input.wasPressed("menuBack")
  if not menu.isOpen(self.menu) then
    if toggles then
      self:pause()
    end
  elseif if goesBack then #self.menu.pages == 1 else toggles then
    self:resume()
  end

  local page = menu.begin(self.menu, self.accent)
  local chosen = page and if page == "paused" then self:showItems() else pages.show(self.menu, page, self)
  if chosen then
    self:resume()
    scene.load(chosen)
  end
end

function PauseMenu.pause(self: Self)
  local isAtTitle = self.titleScene ~= nil and scene.getName() == self.titleScene -- as an autoload
  if not (menu.isOpen(self.menu) or self.isOver or isAtTitle) then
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
  local count = 2 + #pages.list(self) + (if scene.getName() then 1 else 0) + (if self.titleScene then 1 else 0)
  menu.veil(self.menu, 0.25)
  menu.column(self.menu, "Paused", {}, count)
  local resumes = menu.item(self.menu, "Resume")
  local restarts = scene.getName() and menu.item(self.menu, "Restart")
  pages.showItems(self.menu, self)
  local leaves = self.titleScene and menu.item(self.menu, "Title")
  if menu.item(self.menu, "Quit") then
    application.quit()
  elseif resumes then
    self:resume()
  end
  return if restarts then scene.getName() elseif leaves then self.titleScene else nil
end

return PauseMenu
