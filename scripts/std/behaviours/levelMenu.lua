-- A level select that is a scene of its own. The title and pause menus take the same `levels`, as a page of theirs.

local levelsPage = require("menu/levelsPage")
local menu = require("menu")

local LevelMenu = {
  order = 100,
  whilePaused = true,
  properties = levelsPage.withProperties {
    title = { type = "string", default = "Levels", doc = "Its heading" },
    titleScene = { type = "scene", doc = "Where Back goes; without one it quits" },
    accent = menu.ACCENT,
  },
  state = { menu = menu.new() },
}

type Self = Behaviour<
  typeof(LevelMenu),
  levelsPage.Fields & { title: string, titleScene: string?, accent: vector, menu: menu.Menu }
>

function LevelMenu.onInit(self: Self)
  menu.open(self.menu, "levels")
end

function LevelMenu.onLateFrame(self: Self)
  menu.begin(self.menu, self.accent)
  local chosen, isBackPressed = levelsPage.show(self.menu, self.title, self)
  local wanted = if isBackPressed or input.wasPressed("menuBack") then self.titleScene else chosen
  if wanted then
    application.setPaused(false)
    scene.load(wanted)
  elseif isBackPressed then
    application.quit()
  end
end

return LevelMenu
