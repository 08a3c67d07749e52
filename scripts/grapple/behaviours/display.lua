-- The HUD: health, shards, score, power-ups, the worm's health, the crosshair, and marks on what to go for.

local aim = require("@std/aim")

local Display = {
  order = 200, -- after the camera and its shake
  properties = {
    newsTime = { type = "number", default = 4, min = 0, unit = "s", doc = "How long news stays up" },
  },
  state = { news = "", newsLeft = 0, hurt = 0, effects = {} },
}

type Effect = { text: string, color: vector, duration: number, left: number }
type Self = Behaviour<
  typeof(Display),
  { newsTime: number, news: string, newsLeft: number, hurt: number, effects: { Effect } }
>

local GOLD, RED, GREEN, ORANGE, INK = "#ffd040", "#ff4860", "#70f090", "#ff7830", "#101830"
local MARGIN = 24
local RIM = vector.create(0.43, 0.33, 0) -- of the view: the ellipse that holds the marks of what is out of sight

local function getPlace(thing: Object): vector
  return vector.create(object.getTranslation(thing))
end

local function cover(color: string, opacity: number)
  local width, height = hud.getSize()
  hud.panel { width = width, height = height, color = color, opacity = opacity }
end

local function mark(thing: Object, eye: Object, symbol: string, color: string, caption: string?)
  local width, height = hud.getSize()
  local x, y = hud.project(getPlace(thing))
  if not x or x < 0 or x > width or y < 0 or y > height then
    local right, up = object.transformPoint(eye, getPlace(thing), object.kGlobalSpace, object.kLocalSpace)
    local rim = vector.create(math.vectorNormalize(right, -up, 0)) * RIM
    x, y = width * (0.5 + rim.x), height * (0.5 + rim.y)
  end
  hud.text(symbol, { pivot = "center", x = x, y = y - 30, size = 22, color = color })
  if caption then
    local across = 16 + 9 * #caption
    hud.panel {
      pivot = "center",
      x = x,
      y = y - 53,
      width = across,
      height = 22,
      radius = 11,
      color = INK,
      opacity = 0.6,
    }
    hud.text(caption, { pivot = "center", x = x, y = y - 53, size = 15, color = color })
  end
end

local function drawMarks(hero: Object, eye: Object)
  for _, shard in scene.findTagged("shard") do
    local distance = `{math.round(object.getDistanceToObject(hero, shard))} m`
    mark(shard, eye, "◆", GOLD, if getPlace(shard).y < 0 then `dive {distance}` else distance)
  end
  for _, enemy in scene.findTagged("enemy") do
    if object.hasTag(enemy, "boss") then
      mark(enemy, eye, "▼", ORANGE)
    elseif object.getBehaviour(enemy, "std:chaser") and object.getDistanceToObject(hero, enemy) < 30 then
      mark(enemy, eye, "▼", RED)
    end
  end
end

-- The ring shows where the hook would hold, and is red on an enemy.
local function drawCrosshair(hero: Object)
  local _, target = aim.cast(hero, object.getBehaviour(hero, "std:grapplingHook").range)
  hud.panel { anchor = "center", width = 9, height = 9, radius = 4.5, color = INK, opacity = 0.6 }
  hud.panel { anchor = "center", width = 5, height = 5, radius = 2.5, color = "#ffffff" }
  if target then
    local color = if object.hasTag(target, "enemy") then RED else "#ffffff"
    hud.panel { anchor = "center", width = 30, height = 30, radius = 15, border = 2.5, color = color, opacity = 0.9 }
  end
end

local function drawBar(part: number, x: number, y: number, width: number, height: number, color: any)
  hud.bar(part, { x = x, y = y, width = width, height = height, radius = height / 2, color = color })
end

function Display.onLateFrame(self: Self, dt: number)
  local hero, eye = scene.find("hero") :: Object, camera.getActive() :: Object
  self.hurt = math.max(self.hurt - dt, 0)
  self.newsLeft = math.max(self.newsLeft - dt, 0)
  if getPlace(eye).y < 0 then
    cover("#0878c0", 0.45)
  end
  if self.hurt > 0 then
    cover(RED, self.hurt)
  end
  if object.getBehaviour(self.object, "director").phase ~= "over" then
    drawMarks(hero, eye)
    drawCrosshair(hero)
    self:drawStatus(hero)
    self:drawEffects(dt)
    self:drawNews()
  end
end

function Display.drawStatus(self: Self, hero: Object)
  local health = object.getBehaviour(hero, "std:health")
  local treasure = object.getBehaviour(self.object, "treasure")
  local director = object.getBehaviour(self.object, "director")
  local part = health.health / health.max
  hud.panel { x = MARGIN, y = MARGIN, width = 264, height = 78, radius = 14, color = INK, opacity = 0.6 }
  hud.text("♥", { x = MARGIN + 14, y = MARGIN + 6, size = 26, color = RED })
  drawBar(part, MARGIN + 48, MARGIN + 15, 200, 14, if part > 0.3 then GREEN else RED)
  local pips = string.rep("◆", treasure.taken) .. string.rep("◇", treasure.shards - treasure.taken)
  hud.text(pips, { x = MARGIN + 14, y = MARGIN + 39, size = 26, color = GOLD })
  hud.text(
    `{treasure.taken} of {treasure.shards}`,
    { pivot = "topRight", x = MARGIN + 248, y = MARGIN + 44, size = 20 }
  )

  local clock = string.format("%d:%02d", director.time // 60, director.time % 60)
  hud.panel {
    anchor = "topRight",
    x = -MARGIN,
    y = MARGIN,
    width = 140,
    height = 78,
    radius = 14,
    color = INK,
    opacity = 0.6,
  }
  hud.text(tostring(director.score), { anchor = "topRight", x = -MARGIN - 16, y = MARGIN + 6, size = 32, color = GOLD })
  hud.text(clock, { anchor = "topRight", x = -MARGIN - 16, y = MARGIN + 44, size = 20 })

  for index, boss in scene.findTagged("boss") do
    local life, y = object.getBehaviour(boss, "std:health"), MARGIN + 50 * (index - 1)
    hud.text("THE WORM", { anchor = "top", y = y, size = 20 })
    hud.bar(
      life.health / life.max,
      { anchor = "top", y = y + 28, width = 360, height = 14, radius = 7, color = ORANGE }
    )
  end
end

function Display.drawEffects(self: Self, dt: number)
  local lasting = {}
  for index, effect in self.effects do
    local y = MARGIN + 50 + 40 * index
    hud.text(effect.text, { x = MARGIN + 4, y = y, size = 18 })
    drawBar(effect.left / effect.duration, MARGIN + 4, y + 24, 180, 8, effect.color)
    effect.left -= dt
    if effect.left > 0 then
      table.insert(lasting, effect)
    end
  end
  self.effects = lasting
end

function Display.drawNews(self: Self)
  if self.newsLeft > 0 then
    local opacity, width = math.min(2 * self.newsLeft, 1), 48 + 16 * #self.news
    hud.panel { anchor = "top", y = 112, width = width, height = 52, radius = 14, color = INK, opacity = 0.6 * opacity }
    hud.text(self.news, { anchor = "top", pivot = "center", y = 138, size = 30, opacity = opacity })
  end
end

function Display.onNews(self: Self, text: string)
  self.news, self.newsLeft = text, self.newsTime
end

function Display.onHeroHurt(self: Self)
  self.hurt = 0.35
end

function Display.onEffect(self: Self, text: string, color: vector, duration: number)
  table.insert(self.effects, { text = text, color = color, duration = duration, left = duration })
end

return Display
