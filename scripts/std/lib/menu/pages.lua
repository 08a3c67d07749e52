-- The pages that the title and the pause menu share.

local levelsPage = require("./levelsPage")
local menu = require("../menu")
local modsPage = require("./modsPage")
local savesPage = require("./savesPage")
local settingsPage = require("./settingsPage")

local pages = {}

export type Fields = levelsPage.Fields & { actions: { string }, saves: boolean }

function pages.withProperties(properties: { [string]: any }): { [string]: any }
  properties.actions = { type = "list", of = "action", doc = "Those of std's that the Controls page lists first" }
  properties.saves = { type = "boolean", default = false, doc = "It has the buttons for saved games" }
  return levelsPage.withProperties(properties)
end

-- The labels of the items that lead to them, which are also the pages' names.
function pages.list(fields: Fields, isInPlay: boolean): { string }
  local names = if not fields.saves then {} elseif isInPlay then { "Save", "Load" } else { "Load" }
  if #levelsPage.getLevels(fields) > 0 then
    table.insert(names, "Levels")
  end
  return table.move({ "Settings", "Mods" }, 1, 2, #names + 1, names)
end

function pages.showItems(self: menu.Menu, names: { string })
  local pressed: string?
  for _, name in names do
    pressed = if menu.item(self, name) then name else pressed
  end
  if pressed then
    menu.open(self, pressed)
  end
end

-- Returns the scene of a level, if one was chosen.
function pages.show(self: menu.Menu, name: string, fields: Fields): string?
  if name == "Settings" then
    settingsPage.show(self, fields.actions)
  elseif name == "Mods" then
    modsPage.show(self)
  elseif name == "Save" then
    savesPage.showSave(self, fields)
  elseif name == "Load" then
    savesPage.showLoad(self, fields)
  else
    local chosen, goesBack = levelsPage.show(self, name, fields)
    if goesBack then
      menu.back(self)
    end
    return chosen
  end
  return nil
end

return pages
