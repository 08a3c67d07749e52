-- The shopkeeper, who talks to a hero that comes near, and sells what data/shop.csv lists.

local layout = require("@std/layout")
local sheet = require("sheet")

-- Save the file while the game runs, and the shop changes.
local WARES = script.getData("shop")

local Shop = {
  order = 95, -- after the dialogue box, and before the pause menu
  whilePaused = true,
  properties = { reach = { type = "number", default = 3.2, min = 0, unit = "m", doc = "How near a hero must be" } },
  state = { isOpen = false },
}

type Self = Behaviour<typeof(Shop), { reach: number, isOpen: boolean, customer: Object? }>

local WIDTH, HEIGHT = 640, 500

local function getStory(): any
  return object.getBehaviour(scene.find("story") :: Object, "story")
end

function Shop.onEnterFrame(self: Self)
  local heroes: { Object } = if application.isPaused() then {} else scene.findTagged("player")
  for _, hero in heroes do
    local player = object.getBehaviour(hero, "std:character").player
    local isNear = object.getDistanceToObject(self.object, hero) < self.reach
    if isNear and input.wasPressed("talk", if player > 0 then player else nil) then
      self.customer = hero
      scene.broadcast("onSay", "keeper", hud.translate("offer", { name = getStory().name }), { "browse", "goodbye" })
    end
  end
end

function Shop.onDialogueEnd(self: Self, choice: string?)
  self.isOpen = choice == "browse"
end

function Shop.onLateFrame(self: Self)
  if not self.isOpen then
    return
  end
  local story = getStory()
  hud.area("shop", { anchor = "center", width = WIDTH, height = HEIGHT, layer = 60 })
  sheet.frame { within = "shop", width = WIDTH, height = HEIGHT }
  hud.text(hud.translate("shop"), { within = "shop", x = 32, y = 22, size = 38 })
  local purse = hud.translate("coins", { count = story.coins })
  hud.text(purse, { within = "shop", anchor = "topRight", x = -32, y = 32, color = "#ffd860" })

  local list = { within = "shop", x = 28, y = 84, width = WIDTH - 50, height = 316, cellHeight = 60, scrolls = true }
  local cell = layout.column("wares", list)
  for _, item in WARES do
    self:showItem(story, item, cell())
  end
  local button = { within = "shop", anchor = "bottom", y = -28, width = 260, background = "#303a55" }
  self.isOpen = not hud.button(hud.translate("goodbye"), button)
  application.setPaused(self.isOpen)
end

function Shop.showItem(self: Self, story: any, item: { [string]: any }, cell: { [string]: any })
  cell.id, cell.background = item.id, "#303a55"
  local isPressed, hasFocus = hud.button("", cell)
  local ink, y = if hasFocus then "#101420" else "#ffffff", cell.y + cell.height / 2
  local price = if story.owned[item.id] then hud.translate("owned") else tostring(item.price)
  sheet.icon(
    item.icon,
    { within = cell.within, pivot = "left", x = 8, y = y, width = 48, height = 48, color = item.tint }
  )
  -- A row that a mod has added may have no message.
  local name = if hud.canTranslate(`item-{item.id}`) then hud.translate(`item-{item.id}`) else item.id
  hud.text(name, { within = cell.within, pivot = "left", x = 68, y = y, color = ink, shadow = false })
  hud.text(price, { within = cell.within, pivot = "right", x = cell.width - 16, y = y, color = ink, shadow = false })
  if isPressed then
    sound.play(if story:buy(item) then "std:sounds/pickup" else "std:sounds/click")
    if item.tint and story.owned[item.id] and object.isAlive(self.customer) then
      object.sendEvent(self.customer :: Object, "hero", "onDye", item.tint)
    end
  end
end

return Shop
