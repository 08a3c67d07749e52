-- Names the buttons that work an action, as the player has bound them, on the device that the player is using.

local words = require("words")

local controls = {}

local function isStick(button: string): boolean
  return button:find("^pad:%l+[XY]$") ~= nil
end

-- Turns "switchView" into "Switch view".
local function spellOut(name: string): string
  return (name:gsub("(%l)([%u%d])", "%1 %2"):lower():gsub("^%l", string.upper))
end

-- Returns what players call a button, such as "Space" or "Left stick".
function controls.getButtonName(button: string): string
  local key = "button-" .. (if isStick(button) then `{button:sub(1, -2)}-stick` else button):gsub(":", "-")
  return if hud.canTranslate(key) then hud.translate(key) else spellOut(button)
end

-- Returns what players call an action: the message `action-NAME` of its pack, or else its name. The two ways of an axis
-- are its attributes `negative` and `positive`.
function controls.getActionName(action: string, way: number?): string
  local key = action:gsub(":", ":action-")
  local attribute = way and `{key}.{if way < 0 then "negative" else "positive"}`
  if attribute and hud.canTranslate(attribute) then
    return hud.translate(attribute)
  end
  local name = if hud.canTranslate(key) then hud.translate(key) else spellOut(action:match(":(.*)") or action)
  return if way then `{name} {if way < 0 then "−" else "+"}` else name
end

-- Returns the share of the keyboard that a device is, if it is one.
function controls.getShare(device: string): number?
  return tonumber(device:match("^keyboard(%d)$"))
end

-- Says whether an entry of `input.getBindings` is on a device, and leads an action this way: -1 or 1.
function controls.leads(entry: string, device: string, way: number): boolean
  local button = entry:gsub("^%-", "")
  local isOnDevice = (button:find("^pad:") ~= nil) == (device:find("^pad") ~= nil) and button ~= "touch:screen"
  return isOnDevice and (isStick(button) or (button ~= entry) == (way < 0))
end

-- Returns the buttons of a device that lead an action one way, without their signs.
function controls.getButtons(action: string, device: string, way: number): { string }
  local buttons = {}
  for _, entry in input.getBindings(action, controls.getShare(device)) do
    if controls.leads(entry, device, way) then
      table.insert(buttons, (entry:gsub("^%-", "")))
    end
  end
  return buttons
end

-- Returns the first buttons of one action or, for two axes, those that lead up, left, down and right. It is "" if they
-- have none on the device.
function controls.describe(actions: { string }, device: string): string
  local across, along = actions[1], actions[2]
  local ways: { { any } } = if along
    then { { along, 1 }, { across, -1 }, { along, -1 }, { across, 1 } }
    else { { across, -1 }, { across, 1 } }
  local names = {}
  for _, way in ways do
    local button = controls.getButtons(way[1], device, way[2])[1]
    local name = button and controls.getButtonName(button)
    if name and not table.find(names, name) then
      table.insert(names, name)
    end
  end
  return table.concat(names, " ")
end

-- Returns the full name of an action of the scene's pack, or else of std, or else of any pack, since a mod's scene is
-- played by the game's actions. It is nil if there is none.
local function findAction(name: string): string?
  local all = input.getActions()
  for _, candidate in { name, `{words.getGame()}:{name}`, `std:{name}` } do
    if table.find(all, candidate) then
      return candidate
    end
  end
  for _, action in all do
    if action:match(":(.*)") == name then
      return action
    end
  end
  return nil
end

-- Puts a line into the player's language, and puts buttons in place of "[jump]" or "[moveX moveY]". Returns nil if the
-- line names an action that has no button on the player's device.
function controls.fill(line: string, player: Player?): string?
  local device, isBound = input.getDevice(player) or "keyboard", true
  local filled = words.say(line):gsub("%[([%w_:%- ]+)%]", function(inner: string): string
    local actions = {}
    for name in inner:gmatch("%S+") do
      local action = findAction(name :: string)
      if not action then
        return `[{inner}]`
      end
      table.insert(actions, action)
    end
    local buttons = if #actions > 0 then controls.describe(actions, device) else `[{inner}]`
    isBound = isBound and buttons ~= ""
    return buttons
  end)
  return if isBound then filled else nil
end

-- Returns the lines that `fill` keeps.
function controls.fillAll(lines: { string }, player: Player?): { string }
  local filled = {}
  for _, line in lines do
    filled[#filled + 1] = controls.fill(line, player)
  end
  return filled :: any
end

return controls
