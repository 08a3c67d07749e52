-- The game's mods: a switch for each, and why one was left out.

local menu = require("../menu")
local rows = require("./rows")

local modsPage = {}

type Mod = { name: string, enabled: boolean, loaded: boolean, version: string?, error: string? }

local PER_LEAF = 7
local MAX_REASON = 320 -- characters that fit the box; the terminal has the rest
local RED = vector.create(1, 0.5, 0.45)

local function showReason(name: string, reason: string)
  local text = reason:gsub("%s+", " "):gsub(" help: ", "\nhelp: ", 1)
  local cut = utf8.offset(text, MAX_REASON)
  text = if cut and cut < #text then text:sub(1, cut - 1) .. "…" else text
  local left, top = -menu.WIDTH / 2 + 20, 84
  menu.panel { pivot = "top", y = top, width = menu.WIDTH, height = 148, radius = 6, color = RED, opacity = 0.12 }
  menu.text(
    hud.translate("mod-left-out", { name = name }),
    { pivot = "topLeft", x = left, y = top + 10, size = 19, color = RED }
  )
  menu.text(text, { pivot = "topLeft", x = left, y = top + 38, width = menu.WIDTH - 40, size = 16, shadow = false })
end

function modsPage.show(self: menu.Menu)
  modsPage.showList(self, mods.list(), mods.setEnabled)
end

function modsPage.showList(self: menu.Menu, list: { Mod }, setEnabled: (string, boolean) -> ())
  menu.sheet(self, "Mods")
  if #list == 0 then
    menu.text(hud.translate("no-mods"), { y = -50, size = 30 })
    menu.text(hud.translate("no-mods.help"), { width = menu.WIDTH, size = 20, color = menu.DIM })
  end

  local first, last = menu.getRange(self, #list, PER_LEAF)
  local explained: Mod? -- the one with the focus if it failed, or else the first that did
  for index = first, last do
    local mod = list[index]
    local hasFailed = mod.enabled and mod.error ~= nil
    local note = if not mod.enabled then "Off" elseif hasFailed then "Failed" else mod.version
    if rows.toggle(self, mod.name, mod.enabled, note, if hasFailed then RED else nil) ~= mod.enabled then
      setEnabled(mod.name, not mod.enabled)
    end
    if hasFailed and (not explained or self.focus == mod.name) then
      explained = mod
    end
  end
  if explained and explained.error then
    showReason(explained.name, explained.error)
  end
  if menu.footer(self, #list, PER_LEAF) then
    menu.back(self)
  end
end

return modsPage
