-- The pages that the title and the pause menu share.

local levelsPage = require("./levelsPage")
local menu = require("../menu")
local modsPage = require("./modsPage")
local settingsPage = require("./settingsPage")

local pages = {}

export type Fields = levelsPage.Fields & { actions: { string } }

function pages.withProperties(properties: { [string]: any }): { [string]: any }
  properties.actions = { type = "list", of = "action", doc = "Those of std's that the Controls page lists first" }
  return levelsPage.withProperties(properties)
end

-- The labels of the items that lead to them, which are also the pages' names.
function pages.list(fields: levelsPage.Fields): { string }
  return if #levelsPage.getLevels(fields) > 0 then { "Levels", "Settings", "Mods" } else { "Settings", "Mods" }
end

function pages.showItems(self: menu.Menu, fields: levelsPage.Fields)
  local pressed: string?
  for _, name in pages.list(fields) do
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
