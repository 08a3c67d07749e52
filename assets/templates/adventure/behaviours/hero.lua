-- What std's behaviours leave to a hero: facing the way that they walk, wearing what was bought, and their own HUD.

local controls = require("@std/controls")
local sheet = require("sheet")

local WARES = script.getData("shop")

local Hero = {
  order = 20, -- after the camera has moved
  whilePaused = true, -- so that the HUD stays
  properties = {
    story = { type = "object", doc = "Who keeps the coins and the belongings" },
    model = { type = "object", doc = "What is turned and dyed" },
    eye = { type = "object", doc = "The camera behind the hero" },
    map = { type = "object", doc = "The camera above" },
  },
}

type Self = Behaviour<typeof(Hero), { story: Object, model: Object, eye: Object, map: Object }>

local MAP_SIDE, MARGIN = 170, 20

function Hero.onLateFrame(self: Self, dt: number)
  local character, story = object.getBehaviour(self.object, "std:character"), object.getBehaviour(self.story, "story")
  if character.move ~= vector.zero then
    object.lookAtWithUp(self.model, character.move, vector.create(0, 1, 0), object.kParentSpace, 1 - math.exp(-12 * dt))
  end
  for _, item in WARES do
    if story.owned[item.id] then
      character.jumpSpeed = item.jumpSpeed or character.jumpSpeed
      character.walkSpeed = item.walkSpeed or character.walkSpeed
    end
  end
  self:placeViews(character.player)
  self:showHud(story, if character.player > 0 then character.player else nil)
end

function Hero.onDye(self: Self, color: string)
  local red, green, blue = string.match(color, "#(..)(..)(..)")
  local tint = vector.create(tonumber(red, 16) or 0, tonumber(green, 16) or 0, tonumber(blue, 16) or 0) / 255
  object.setTint(self.model, tint)
end

-- One of two players has half of the window. The map is a square in the top right corner of the hero's view.
function Hero.placeViews(self: Self, player: number)
  local width, height = hud.getSize()
  local right = if player == 1 then 0.499 else 1
  if player > 0 then
    camera.setView(self.eye, { right - 0.499, 0, 0.499, 1 })
  end
  local inset = if input.usesTouch() then 120 else MARGIN -- leaves room for the pause button
  camera.setView(self.map, { right - (MAP_SIDE + inset) / width, MARGIN / height, MAP_SIDE / width, MAP_SIDE / height })
end

function Hero.showHud(self: Self, story: any, player: number?)
  local view = self.eye
  hud.panel { within = self.map, width = MAP_SIDE, height = MAP_SIDE, border = 3, color = "#ffffff" }
  local wobble = 12 * math.sin(3 * application.getTotalFrameTime())
  sheet.icon(
    sheet.COIN,
    { within = view, pivot = "center", x = 46, y = 46, width = 48, height = 48, rotation = wobble }
  )
  hud.text(
    hud.translate("coins", { count = story.coins }),
    { within = view, pivot = "left", x = 80, y = 46, size = 28 }
  )
  if not input.usesTouch() then
    local lines = { "hint-move", "hint-jump", "hint-talk", if story.owned.hourglass then "hint-slow" else "hint-pause" }
    local hints = table.concat(controls.fillAll(lines, player), "   ·   ")
    hud.text(hints, { within = view, anchor = "bottom", y = -12, width = hud.getSize(view) - 40, size = 16 })
  end
end

return Hero
