-- Rows, columns and grids for the HUD. Each marks out an area, and returns a function that gives the options for its
-- next cell:
--
--   local cell = layout.column("shop", { anchor = "center", width = 400, height = 300, scrolls = true })
--   hud.button("Buy", cell())

local layout = {}

type Options = { [string]: any }
-- It adds the cell's place to the options that it is given. A `width` or a `height` among them is kept.
export type NextCell = (options: Options?) -> Options

local GAP, CELL_HEIGHT = 8, 52
local BAR_ROOM = 12 -- beside the cells of an area that scrolls

-- Beside those of `hud.area`, the options are `columns`, `cellWidth`, `cellHeight`, `gap` and `padding`. By default the
-- columns share the area's width.
function layout.grid(name: string, options: Options): NextCell
  local area = table.clone(options)
  area.columns, area.cellWidth, area.cellHeight, area.gap, area.padding = nil, nil, nil, nil, nil
  hud.area(name, area)

  local gap, padding, columns = options.gap or GAP, options.padding or 0, options.columns or 1
  assert(columns >= 1, "`columns` must be at least 1")
  local room = hud.getSize(name) - 2 * padding - (if options.scrolls then BAR_ROOM else 0)
  local width = options.cellWidth or math.max((room + gap) / columns - gap, 0)
  local x, y, column, rowHeight = padding, padding, 0, 0
  return function(given: Options?): Options
    if column >= columns then
      x, y, column, rowHeight = padding, y + rowHeight + gap, 0, 0
    end
    local cell: Options = table.clone(given or {})
    cell.within, cell.x, cell.y = name, x, y
    cell.width, cell.height = cell.width or width, cell.height or options.cellHeight or CELL_HEIGHT
    x, column, rowHeight = x + cell.width + gap, column + 1, math.max(rowHeight, cell.height)
    return cell
  end
end

function layout.column(name: string, options: Options): NextCell
  local grid = table.clone(options)
  grid.columns = 1
  return layout.grid(name, grid)
end

-- The cells are as high as the area. They share its width if there is a number of `columns`, and are square if not.
function layout.row(name: string, options: Options): NextCell
  local grid = table.clone(options)
  grid.height = options.height or CELL_HEIGHT
  grid.cellHeight = options.cellHeight or math.max(grid.height - 2 * (options.padding or 0), 0)
  if not options.columns then
    grid.columns, grid.cellWidth = math.huge, options.cellWidth or grid.cellHeight
  end
  return layout.grid(name, grid)
end

return layout
