-- The story: it asks the player's name, brings in the heroes, keeps their coins and belongings, and ends the game.

local sheet = require("sheet")

local Story = {
  whilePaused = true,
  properties = {
    start = { type = "object", doc = "Where heroes appear" },
    gate = { type = "object", doc = "What the ticket opens" },
    seats = { type = "list", of = "object", doc = "For two players: the camera that holds each one's place" },
  },
  state = { name = "", hasBegun = false, coins = 0, owned = {}, heroes = {} },
}

type Self = Behaviour<
  typeof(Story),
  {
    start: Object,
    gate: Object,
    seats: { Object },
    name: string,
    hasBegun: boolean,
    coins: number,
    owned: { [string]: boolean }, -- by the ids of data/shop.csv
    heroes: { [number]: Object },
  }
>

function Story.onInit(self: Self)
  self.name = storage.get("name", "")
  if #self.seats == 0 then
    self:onPlayerJoined(0)
  else
    self.hasBegun, self.name = true, if self.name == "" then hud.translate("default-name") else self.name
  end
end

-- Player 0 is anyone.
function Story.onPlayerJoined(self: Self, player: number)
  self.heroes[player] = scene.spawn {
    prefab = "hero",
    translation = vector.create(object.getTranslation(self.start)) + vector.create(player, 0, 0),
    behaviours = { ["std:character"] = { player = player }, hero = { story = self.object } },
  }
  if self.seats[player] then
    object.setVisible(self.seats[player], false)
  end
end

function Story.onPlayerLeft(self: Self, player: number)
  scene.destroy(self.heroes[player])
  object.setVisible(self.seats[player], true)
end

function Story.onLateFrame(self: Self)
  if not self.hasBegun then
    application.setPaused(true)
    self:askName()
  end
end

function Story.askName(self: Self)
  -- It is near the top, where a phone's keyboard does not cover it.
  hud.area("name", { anchor = "top", y = 60, width = 520, height = 250, layer = 60 })
  sheet.frame { within = "name", width = 520, height = 250 }
  hud.text(hud.translate("ask-name"), { within = "name", anchor = "top", y = 26, size = 32 })
  local look = { within = "name", anchor = "center", y = -10, width = 420, maxLength = 16 } :: { [string]: any }
  look.placeholder = hud.translate("default-name")
  local name, isEntered = hud.field("name", self.name, look)
  self.name = name
  local button = { within = "name", anchor = "bottom", y = -30, width = 220, background = "#303a55" }
  if hud.button(hud.translate("begin"), button) or isEntered then
    storage.set("name", name)
    self.hasBegun, self.name = true, if name == "" then look.placeholder else name
    scene.broadcast("onSay", "keeper", { hud.translate("welcome", { name = self.name }), "advice" })
  end
end

function Story.onCoin(self: Self)
  self.coins += 1
end

-- Takes a row of data/shop.csv. Returns whether there were coins enough.
function Story.buy(self: Self, item: { [string]: any }): boolean
  if self.owned[item.id] or self.coins < item.price then
    return false
  end
  self.coins -= item.price
  self.owned[item.id] = true
  if item.id == "ticket" then
    local hinge = { type = "hinge", to = "left", at = { -0.5, 0, 0 }, limits = { -100, 0 } } :: { [string]: any }
    hinge.motor = { speed = -45, force = 2000 }
    dynamics.setJoint(self.gate, "hinge", hinge)
  end
  return true
end

function Story.onStarFound(self: Self, _hero: Object, star: Object)
  scene.destroy(star)
  sound.play("std:sounds/win")
  scene.broadcast("onShowResult", "won", { hud.translate("thanks", { name = self.name }) })
end

-- The hourglass slows the whole world, for as long as anyone holds its button.
function Story.onEnterFrame(self: Self)
  application.setTimeScale(if self.owned.hourglass and input.isDown("slow") then 0.3 else 1)
end

return Story
