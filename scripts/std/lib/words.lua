-- Puts the texts that std's behaviours show into the player's language.

local words = {}

-- The name of the pack whose scene is being played.
function words.getGame(): string
  local name = scene.getName()
  return name and name:match("^(.-):") or "std"
end

-- Returns the message if `text` is the key of one of the game's, or is one of the labels of std's own menus. Any other
-- text stays as it is.
function words.say(text: string): string
  if text:find("^[%w_%-%.:]+$") then
    local key = if text:find(":") then text else `{words.getGame()}:{text}`
    if hud.canTranslate(key) then
      return hud.translate(key)
    end
  end
  local own = text:find("^%u[%a %-]*$") and "menu-" .. text:lower():gsub(" ", "-")
  return if own and hud.canTranslate(own) then hud.translate(own) else text
end

return words
