-- The player's settings, under three tabs, and a fourth for any that the game declares.

local bindingsList = require("./bindingsList")
local declaredSettings = require("./declaredSettings")
local menu = require("../menu")
local rows = require("./rows")

local settingsPage = {}

local TABS = { "Graphics", "Sound", "Controls" }
local SWITCHES = {
  { "Fullscreen", "fullscreen" },
  { "Shadows", "shadows" },
  { "Reflections", "reflections" },
  { "Anti-aliasing", "antialias" },
  { "Bloom", "bloom" },
  { "Outline", "outline" },
  { "Menu blur", "blur" },
  { "Particles", "particles" },
  { "Post shaders", "postShaders" },
}
local VOLUMES = { { "Volume", "volume" }, { "Music", "musicVolume" }, { "Effects", "soundVolume" } }
local OCTAVES = 4 -- of the look speed's slider: from a quarter to four times

local function toggle(self: menu.Menu, label: string, name: string)
  local isOn = settings.get(name)
  if rows.toggle(self, label, isOn) ~= isOn then
    settings.set(name, not isOn)
  end
end

local function showGraphics(self: menu.Menu)
  local quality = rows.choice(self, "Quality", { "low", "medium", "high" }, settings.get("quality"))
  if quality then
    settings.set("quality", quality)
  end
  for _, switch in SWITCHES do
    toggle(self, switch[1], switch[2])
  end
end

local function showSound(self: menu.Menu)
  for _, entry in VOLUMES do
    local volume = settings.get(entry[2])
    local wanted = rows.slider(self, entry[1], volume, 20, `{math.round(volume * 100)}%`)
    if wanted ~= volume then
      settings.set(entry[2], wanted)
      sound.play("sounds/click")
    end
  end
end

local function showLanguage(self: menu.Menu)
  local languages, present = hud.getLanguages(), settings.get("language")
  local shown = 1
  for _, code in { "en", present:match("^%a+"), present } do
    for index, language in languages do
      shown = if language.code == code then index else shown
    end
  end
  -- It stands in the footer, so that a player who cannot read the tabs still finds it.
  local label = if #languages > 1 then languages[shown].name else nil
  if label and menu.button(self, "Language", menu.WIDTH / 2 - 75, 266, false, label) then
    settings.set("language", languages[shown % #languages + 1].code)
  end
end

local function showControls(self: menu.Menu, actions: { string })
  local speed = settings.get("lookSpeed")
  local part = math.log(speed, 2) / OCTAVES + 0.5
  local wanted = rows.slider(self, "Look speed", part, 16, string.format("%.2f ×", speed))
  if wanted ~= part then
    settings.set("lookSpeed", math.pow(2, (wanted - 0.5) * OCTAVES))
  end
  toggle(self, "Invert look", "invertLook")
  bindingsList.show(self, actions)
  if menu.button(self, "Reset", 0, 266) then
    bindingsList.reset()
  end
end

-- `actions` lists the actions of std that the game is played by.
function settingsPage.show(self: menu.Menu, actions: { string }?)
  local declared, tabs, width = settings.list(), table.clone(TABS), 150
  if #declared > 0 then
    tabs[#tabs + 1], width = "Game", 124
  end
  menu.sheet(self, "Settings", menu.WIDTH - (width + 8) * #tabs)
  local tab = tabs[table.find(tabs, self.tab or "") or 1]
  for index, name in tabs do
    local x = (menu.WIDTH - width) / 2 - (width + 8) * (#tabs - index)
    if menu.button(self, name, x, -292, name == tab, nil, width) then
      self.tab = name
    end
  end
  if tab == "Game" then
    declaredSettings.show(self, declared)
    return
  elseif tab == "Graphics" then
    showGraphics(self)
  elseif tab == "Sound" then
    showSound(self)
  else
    showControls(self, actions or {})
  end
  if menu.footer(self) then
    menu.back(self)
  end
  showLanguage(self)
end

return settingsPage
