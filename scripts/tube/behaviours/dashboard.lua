-- The HUD: distance, speed, shields, and a cross-section of the tube at the next row, which a bend may hide.

local trackRows = require("@std/trackRows")
local types = require("types")

local Dashboard = {
  order = 10, -- after the score
  properties = {
    car = { type = "object", doc = "Whose it is" },
    noticeTime = { type = "number", default = 1.5, min = 0.1, unit = "s", doc = "How long a power-up's name shows" },
  },
  state = { notice = "", noticeColor = vector.one, noticeLeft = 0 },
}

type Self = Behaviour<
  typeof(Dashboard),
  { car: Object, noticeTime: number, notice: string, noticeColor: vector, noticeLeft: number }
>

local LIGHT, DIM, DANGER, SHIELD = "#7fe6ff", "#b8c8dc", "#ff5a30", "#50ff90"
local RADAR_X, RADAR_Y, RADAR_RADIUS = -104, -124, 54 -- units: its middle from the bottom right, and its wall
local BAND = 17 -- units: a barrier's height on it

local function drawDisc(angle: number, out: number, size: number, color: string, border: number?)
  hud.panel {
    anchor = "bottomRight",
    pivot = "center",
    x = RADAR_X + out * math.sin(math.rad(angle)),
    y = RADAR_Y - out * math.cos(math.rad(angle)),
    width = size,
    height = size,
    radius = size / 2,
    color = color,
    border = border,
  }
end

-- A whole ring, or else an arc of overlapping discs that ends where the block does.
local function drawBlock(block: trackRows.Block, angle: number)
  local size = if block.side == "both" then 2 * BAND else BAND
  local out = RADAR_RADIUS + (if block.side == "inside" then size / 2 - BAND else BAND - size / 2)
  if block.width >= 360 then
    drawDisc(0, 0, 2 * out + size, DANGER, size)
    return
  end
  local disc = math.deg(size / out)
  local span = math.max(block.width - disc, 0)
  local steps = math.max(math.ceil(3 * span / disc), 1)
  for step = 0, steps do
    drawDisc(angle + span * (step / steps - 0.5), out, size, DANGER)
  end
end

local function drawRadar(car: types.Car, row: trackRows.Row?)
  drawDisc(0, 0, 2 * (RADAR_RADIUS + BAND + 7), "#0a1224")
  if row then
    for _, block in row.pattern.blocks do
      drawBlock(block, row.angle + block.angle - car.roll)
    end
  end
  drawDisc(0, 0, 2 * RADAR_RADIUS + 3, LIGHT, 3)
  local height = car.height / object.getBehaviour(car.course, "course").radius
  drawDisc(0, RADAR_RADIUS * (height + 0.08), 14, "#ffffff")
end

function Dashboard.onNotice(self: Self, text: string, color: vector)
  self.notice, self.noticeColor, self.noticeLeft = text, color, self.noticeTime
end

function Dashboard.onLateFrame(self: Self, dt: number)
  local car: types.Car, hull: types.Hull = object.getBehaviour(self.car, "car"), object.getBehaviour(self.car, "hull")
  if car.wrecked then
    return
  end
  local score = object.getBehaviour(self.object, "score")
  hud.text(`{score.metres} m`, { x = 32, y = 16, size = 52 })
  hud.text(`BEST {score.best} m`, { x = 34, y = 80, size = 20, color = DIM })
  hud.text(`{math.round(car.speed * 3.6)} km/h`, { anchor = "topRight", x = -32, y = 22, size = 36, color = LIGHT })
  for index = 1, hull.maxShields do
    local border = if index > hull.shields then 2 else nil
    local x = 12 - 44 * index
    hud.panel { anchor = "topRight", x = x, y = 76, width = 38, height = 14, radius = 5, color = SHIELD, border = border }
  end

  local obstacle: types.Obstacle? = object.getBehaviour(car.course, "hazards").ahead[1]
  drawRadar(car, if obstacle then obstacle.row else nil)
  if obstacle and not trackRows.findGap(obstacle.row, if car.outside then "outside" else "inside", 0, 0) then
    hud.text(if car.outside then "JUMP IN" else "JUMP OUT", { anchor = "top", y = 70, size = 48, color = "#ffd040" })
  end

  self.noticeLeft = math.max(self.noticeLeft - dt, 0)
  if self.noticeLeft > 0 then
    local opacity = math.min(self.noticeLeft * 3, 1)
    hud.text(self.notice, { anchor = "top", y = 140, size = 36, color = self.noticeColor, opacity = opacity })
  end
end

return Dashboard
