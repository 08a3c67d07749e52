-- The HUD of this object's `race`. It also widens the view with speed.

local progress = require("progress")

local Dashboard = {
  properties = {
    fov = { type = "number", default = 62, min = 30, max = 100, unit = "deg", doc = "The view's height at rest" },
    rush = { type = "number", default = 16, min = 0, max = 40, unit = "deg", doc = "Added at the boost's speed" },
  },
  state = { news = "", newsLeft = 0 },
}

type Self = Behaviour<typeof(Dashboard), { fov: number, rush: number, news: string, newsLeft: number }>

local PANEL, DIM, CYAN, AMBER, GREEN, RED = "#060a14", "#b4c0d4", "#50d8ff", "#ffb040", "#60ff80", "#ff5040"
local NEWS_TIME = 1.6

-- What a course's advice calls the keys, and what stands for each on a touch screen.
local TOUCH_NAMES = { W = "the stick up", Space = "Fly" }

local function panel(anchor: string, x: number, y: number, width: number, height: number)
  hud.panel { anchor = anchor, x = x, y = y, width = width, height = height, radius = 12, color = PANEL, opacity = 0.6 }
end

local function pips(label: string, y: number, lit: number, count: number, color: string)
  hud.text(label, { x = 36, y = y, size = 15, color = DIM })
  local step = math.min(22, 112 / count)
  for index = 1, count do
    local shade = if index <= lit then color else "#404858"
    hud.panel { x = 110 + step * (index - 1), y = y + 5, width = step * 0.75, height = 9, radius = 4, color = shade }
  end
end

local function gauge(label: string, y: number, part: number, color: string)
  hud.text(label, { anchor = "bottomRight", pivot = "left", x = -224, y = y, size = 14, color = DIM })
  hud.bar(part, { anchor = "bottomRight", pivot = "right", x = -36, y = y, width = 138, height = 10, color = color })
end

local function showRace(race: any)
  local rings = #scene.findTagged("checkpoint")
  panel("topLeft", 20, 20, 216, if rings > 0 then 98 else 74)
  hud.text(race.title, { x = 36, y = 28, size = 22 })
  pips("CARS", 62, race.cars - race.wrecks, race.cars, RED)
  if rings > 0 then
    pips("RINGS", 86, #race.passed, rings, GREEN)
  end

  local aim = race.best or race.par
  panel("topRight", -20, 20, 216, if aim > 0 then 98 else 74)
  -- Held by its left end, so that it does not tremble as the digits change.
  hud.text(progress.formatTime(race.time), { anchor = "topRight", pivot = "topLeft", x = -216, y = 26, size = 44 })
  if aim > 0 then
    local text = `{if race.best then "BEST" else "PAR"}  {progress.formatTime(aim)}`
    hud.text(text, { anchor = "topRight", pivot = "topLeft", x = -214, y = 86, size = 15, color = AMBER })
  end

  if race.phase == "ready" then
    panel("top", 0, 132, 880, 118)
    hud.text(race.title, { anchor = "top", y = 138, size = 50 })
    local advice = if input.usesTouch() then race.advice:gsub("%u%a*", TOUCH_NAMES) else race.advice
    hud.text(advice, { anchor = "top", y = 206, size = 22, width = 860, align = "center" })
  end
end

local function showCar(car: any, condition: number)
  panel("bottomRight", -20, -56, 220, 128)
  hud.text(`{math.round(math.abs(car.speed) * 3.6)}`, { anchor = "bottomRight", x = -96, y = -114, size = 54 })
  hud.text("km/h", { anchor = "bottomRight", x = -36, y = -124, size = 20, color = DIM })
  gauge("JETS", -100, car.charge, if car.charge < 0.25 then RED else CYAN)
  gauge("HULL", -77, condition, if condition < 1 then AMBER else GREEN)
end

function Dashboard.onNews(self: Self, text: string)
  self.news, self.newsLeft = text, NEWS_TIME
end

function Dashboard.onLateFrame(self: Self, dt: number)
  local race = object.getBehaviour(self.object, "race")
  local car = if object.isAlive(race.car) then object.getBehaviour(race.car, "car") else nil
  local fov = self.fov + self.rush * (if car then math.min((car.speed / car.boostSpeed) ^ 2, 1) else 0)
  camera.setFov(race.eye, math.lerp(camera.getFov(race.eye), fov, 5 * dt))
  if race:isOver() then
    return
  end

  showRace(race)
  if car then
    showCar(car, object.getBehaviour(race.car, "wear").condition)
  end
  self.newsLeft = math.max(self.newsLeft - dt, 0)
  if self.newsLeft > 0 then
    local opacity = math.min(self.newsLeft * 3, 1)
    hud.panel { anchor = "top", y = 20, width = 400, height = 56, radius = 12, color = PANEL, opacity = 0.6 * opacity }
    hud.text(self.news, { anchor = "top", pivot = "center", y = 48, size = 32, opacity = opacity })
  end
end

return Dashboard
