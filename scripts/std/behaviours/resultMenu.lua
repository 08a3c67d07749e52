-- The end of a game or a level, shown when a script broadcasts `onShowResult`. The world plays on behind it.

local menu = require("menu")

local ResultMenu = {
  order = 100,
  whilePaused = true,
  properties = {
    titleScene = { type = "scene", doc = "Where Title goes; without one there is Quit in its place" },
    guardTime = { type = "number", default = 0.5, min = 0, unit = "s", doc = "At first, only the mouse can press" },
    accent = menu.ACCENT,
  },
  state = { menu = menu.new(), heading = "", lines = {} },
}

type Self = Behaviour<typeof(ResultMenu), {
  titleScene: string?,
  guardTime: number,
  accent: vector,
  menu: menu.Menu,
  heading: string,
  lines: { string },
  nextScene: string?,
}>

function ResultMenu.onSceneLoaded(self: Self)
  menu.close(self.menu)
end

-- `nextScene` is a qualified name, as a property of the type "scene" holds.
function ResultMenu.onShowResult(self: Self, heading: string, lines: { string }?, nextScene: string?)
  self.heading, self.lines, self.nextScene = heading, lines or {}, nextScene
  menu.close(self.menu)
  menu.open(self.menu, "result")
end

function ResultMenu.onLateFrame(self: Self)
  if not menu.begin(self.menu, self.accent) then
    return
  end
  menu.veil(self.menu, 0.25)
  menu.column(self.menu, self.heading, self.lines, if self.nextScene then 3 else 2)
  local goesOn = self.nextScene and menu.item(self.menu, "Next")
  local restarts = scene.getName() and menu.item(self.menu, "Restart")
  local leaves = menu.item(self.menu, if self.titleScene then "Title" else "Quit")

  -- Jump is the same button as accept, and the player may still be hammering it.
  if self.menu.age < self.guardTime and not input.wasPressed("menuClick") then
    return
  end
  local chosen = if goesOn
    then self.nextScene
    elseif restarts then scene.getName()
    elseif leaves then self.titleScene
    else nil
  if chosen then
    application.setPaused(false)
    scene.load(chosen)
  elseif leaves then
    application.quit()
  end
end

return ResultMenu
