-- The HUD: this object's director, the ship's weapons, a boss's health, news, and the points of each kill.

local controls = require("@std/controls")
local ships = require("ships")

local Display = {
  order = 101, -- after the camera has moved
  properties = {
    views = { type = "list", of = "object", doc = "For several players, the camera of each" },
    newsTime = { type = "number", default = 2, min = 0.1, unit = "s", doc = "How long news stays up" },
    pointsTime = { type = "number", default = 0.9, min = 0.1, unit = "s", doc = "How long a kill's points do" },
  },
  state = { news = "", newsLeft = 0, kills = {} },
}

type Kill = { points: number, place: vector, age: number }
type Self = Behaviour<
  typeof(Display),
  { views: { Object }, newsTime: number, pointsTime: number, news: string, newsLeft: number, kills: { Kill } }
>

local MARGIN, DIM, ION, GOLD = 32, "#9fb4dc", "#60e0ff", "#ffd860"
local KEYS = { "[moveX moveY] fly", "[aimX aimY] fire", "[fire] fire", "[bomb] bomb", "[hop] hop", "[leave] leave" }

-- Anything may broadcast news, to have it shown for a moment.
function Display.onNews(self: Self, text: string)
  self.news, self.newsLeft = text, self.newsTime
end

function Display.onScore(self: Self, points: number, place: vector?)
  if place then
    table.insert(self.kills, { points = points, place = place, age = 0 })
  end
end

local function showStanding(director: any)
  hud.text("SCORE", { x = MARGIN, y = 22, size = 18, color = DIM })
  hud.text(tostring(director.score), { x = MARGIN, y = 38, size = 52 })
  hud.text(string.rep("▲", director.lives), { x = MARGIN, y = 98, size = 28, color = ION })
  hud.text("WAVE", { anchor = "topRight", x = -MARGIN, y = 22, size = 18, color = DIM })
  hud.text(tostring(math.max(director.wave, 1)), { anchor = "topRight", x = -MARGIN, y = 38, size = 52 })
  local best = math.max(director.best, director.score)
  hud.text(`BEST {best}`, { anchor = "topRight", x = -MARGIN, y = 104, size = 18, color = DIM })
end

-- A bar for each weapon that has an action of its own, under its name; so a mod's weapon gets one too.
local function showWeapons(ship: Object, view: Object?)
  local turret, y = object.getBehaviour(ship, "ship").turret, 160
  for index = 0, object.getChildCount(turret) - 1 do
    local gun = object.getBehaviour(object.getChildAt(turret, index), "std:gun")
    if gun and gun.action then
      local color = if gun:isReady() then GOLD else DIM
      hud.text(object.getName(gun.object):upper(), { within = view, x = MARGIN, y = y, size = 18, color = color })
      local charge = math.clamp(1 - gun.cooldown * gun.rate, 0, 1)
      hud.bar(charge, { within = view, x = MARGIN, y = y + 26, width = 130, height = 8, radius = 4, color = color })
      y += 48
    end
  end
end

function Display.onLateFrame(self: Self, dt: number)
  local director = object.getBehaviour(self.object, "director")
  if director.lives == 0 then
    return
  end
  for index = #self.kills, 1, -1 do
    self.kills[index].age += dt
    if self.kills[index].age >= self.pointsTime then
      table.remove(self.kills, index)
    end
  end
  if #self.views == 0 then
    self:showView(0, nil)
  end
  for player, view in self.views do
    self:showView(player, view)
  end
  showStanding(director)
  local boss = scene.findTagged("boss")[1]
  if boss then
    local health = object.getBehaviour(boss, "std:health")
    hud.text(object.getName(boss):upper(), { anchor = "top", y = 14, size = 18, color = "#ffb0a0" })
    hud.bar(health.health / health.max, { anchor = "top", y = 40, width = 420, height = 12, color = "#ff5030" })
  end

  self.newsLeft = math.max(self.newsLeft - dt, 0)
  if self.newsLeft > 0 then
    hud.text(self.news, { anchor = "top", y = 110, size = 44, opacity = math.min(self.newsLeft * 3, 1) })
  end
end

-- What belongs to one player's view: the points of kills, their ship's weapons and, if they have joined, their keys.
function Display.showView(self: Self, player: number, view: Object?)
  for _, kill in self.kills do
    local x, y = hud.project(kill.place, view)
    if x then
      local opacity = math.min((1 - kill.age / self.pointsTime) * 2, 1)
      local place = { within = view, pivot = "center", x = x, y = y - 40 * kill.age, size = 20, opacity = opacity }
      hud.text(`+{kill.points}`, place)
    end
  end
  local ship = ships.find(player)
  if ship then
    showWeapons(ship, view)
  end
  if ship and view then
    local keys = table.concat(controls.fillAll(KEYS, player), "   ·   ")
    hud.text(
      keys,
      { within = view, anchor = "bottom", y = -12, width = hud.getSize(view) - 40, size = 15, color = DIM }
    )
  end
end

return Display
