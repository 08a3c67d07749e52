-- What the Mods page says of one mod, in a pane that scrolls if there is much.

local menu = require("../menu")

local modDetails = {}

export type Mod = {
  name: string,
  title: string?,
  description: string?,
  authors: { string }?,
  icon: string?,
  enabled: boolean,
  loaded: boolean,
  version: string?,
  error: string?,
  needs: string?,
}
export type Frame = { x: number, y: number, width: number, height: number } -- from its top left

modDetails.RED = vector.create(1, 0.5, 0.45)
modDetails.AMBER = vector.create(1, 0.72, 0.3)

local PADDING, ICON, BAR_ROOM = 14, 72, 12
local MAX_TEXT = 1000 -- characters; the terminal has the rest of a reason

local function shorten(text: string): string
  local cut = utf8.offset(text, MAX_TEXT + 1)
  return if cut and cut <= #text then text:sub(1, cut - 1) .. "…" else text
end

function modDetails.getTitle(mod: Mod): string
  local title = shorten(mod.title or ""):gsub("%s+", " ")
  return if title:find("%S") then title else mod.name
end

function modDetails.hasFailed(mod: Mod): boolean
  return mod.enabled and mod.error ~= nil
end

-- Draws its icon or, if it has none, its initial. `place` has its middle, as the options of an element.
function modDetails.drawIcon(mod: Mod, side: number, place: { [string]: any })
  local frame = table.clone(place)
  frame.pivot, frame.width, frame.height, frame.layer = "center", side, side, menu.LAYER
  if mod.icon then
    hud.image(mod.icon, frame)
    return
  end
  local back = table.clone(frame)
  back.radius, back.color, back.opacity = 0.19 * side, menu.DIM, 0.15
  hud.panel(back)
  frame.size, frame.color, frame.shadow = 0.55 * side, menu.DIM, false
  hud.text((modDetails.getTitle(mod):match(utf8.charpattern) or ""):upper(), frame)
end

-- `needed` is the title of the mod for want of which this one is off.
function modDetails.show(mod: Mod, needed: string?, frame: Frame)
  local back: { [string]: any } = table.clone(frame) :: any
  back.pivot, back.radius, back.color, back.opacity = "topLeft", 6, menu.DARK, 0.6
  menu.panel(back)
  -- Each mod has an area of its own, so that it starts at its top.
  local area, width = `std:mod:{mod.name}`, frame.width - PADDING - BAR_ROOM - 4
  hud.area(area, {
    anchor = "center",
    pivot = "topLeft",
    x = frame.x + PADDING,
    y = frame.y + PADDING,
    width = width + BAR_ROOM,
    height = frame.height - 2 * PADDING,
    layer = menu.LAYER,
    scrolls = true,
  })

  local title, left = modDetails.getTitle(mod), ICON + 12
  modDetails.drawIcon(mod, ICON, { within = area, x = ICON / 2, y = ICON / 2 })
  local heading = { within = area, pivot = "left", x = left, y = ICON / 2, width = width - left } :: { [string]: any }
  heading.height, heading.fit, heading.size, heading.shadow = ICON, true, 26, false
  hud.text(title, heading)

  local y = ICON + 12
  local function write(text: string, size: number, color: vector, gap: number)
    local style = { within = area, y = y, width = width, size = size, color = color, shadow = false }
    local _, height = hud.measure(text, { width = width, size = size })
    hud.text(text, style)
    y += height + gap
  end
  if modDetails.hasFailed(mod) then
    local reason = (mod.error or ""):gsub("%s+", " "):gsub(" help: ", "\nhelp: ", 1)
    write(hud.translate("mod-left-out", { name = mod.name }), 18, modDetails.RED, 4)
    write(shorten(reason), 15, menu.INK, 14)
  elseif needed then
    write(hud.translate("mod-needs.help", { name = needed }), 17, modDetails.AMBER, 14)
  end
  if mod.description then
    write(mod.description, 17, menu.INK, 14)
  end
  if mod.authors and #mod.authors > 0 then
    write(hud.translate("mod-authors", { authors = shorten(table.concat(mod.authors, ", ")) }), 15, menu.DIM, 4)
  end
  if mod.version then
    write(hud.translate("mod-version", { version = mod.version }), 15, menu.DIM, 4)
  end
  -- Its name tells two mods of one title apart, and is what errors call it.
  if title ~= mod.name then
    write(mod.name, 15, menu.DIM, 0)
  end
end

return modDetails
