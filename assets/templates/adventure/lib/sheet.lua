-- Draws the parts of assets/sheet.png: a frame, and then a row of icons.

local sheet = {}

local SIDE = 64 -- of each part, in pixels

sheet.COIN = 5

-- The frame's corners keep their size, however large it is drawn.
function sheet.frame(options: { [string]: any })
  options.region, options.slice = { 0, 0, SIDE, SIDE }, 20
  hud.image("sheet", options)
end

function sheet.icon(number: number, options: { [string]: any })
  options.region = { number * SIDE, 0, SIDE, SIDE }
  hud.image("sheet", options)
end

return sheet
