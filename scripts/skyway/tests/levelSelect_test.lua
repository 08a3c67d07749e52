local progress = require("progress")

local TITLE = "scenes/title.toml"
local ADDED = 'levelSelect.levels = [{ name = "Extra", scene = "extra" }, { name = "Extra", scene = "other" }]'
local plain

local getMenu = require("./support").getMenu

local function count(text)
  return select(2, sim.getHudText():gsub(text, ""))
end

local function saveTitle(old, new)
  sim.save(TITLE, (plain:gsub(old, new)))
  sim.step(2)
end

local function openLevels()
  sim.load("title")
  sim.step()
  sim.click("Levels")
end

beforeEach(function()
  plain = sim.read(TITLE)
  sim.save("scenes/extra.toml", sim.read("scenes/sun.toml"))
  sim.save("scenes/other.toml", sim.read("scenes/sun.toml"))
  saveTitle("levelSelect = {}", ADDED)
end)

it("lists added levels after the game's own, open from the start, even two of one name", function()
  for id, name in { Extra = "skyway:extra", ["Extra #7"] = "skyway:other" } do
    openLevels()
    expect(sim.getHudText()).toContain("Homecoming\nLocked\n06\nExtra")
    sim.click(id)
    expect(scene.getName()).toBe(name)
  end
end)

it("shows an added level's best time, and leaves it out of the game's progress", function()
  progress.record("skyway:extra", 12)
  openLevels()
  expect(sim.getHudText()).toContain("Extra\nBest 0:12.00")
  expect({ getMenu().unlocked, getMenu().scene }).toEqual { 1, "skyway:sun" }
  for _, name in { "sun", "neptune", "jupiter", "andromeda", "earth" } do
    progress.record(`skyway:{name}`, 10)
  end
  sim.load("title")
  expect({ getMenu().subtitle, getMenu().scene }).toEqual { "Every course flown, in 0:50.00", "skyway:sun" }
end)

it("adds each once, and follows both lists as they change", function()
  progress.record("skyway:sun", 40)
  openLevels()
  object.getBehaviour(scene.find("menu"), "levelSelect"):onInit()
  sim.save("behaviours/levelSelect.lua", sim.read("behaviours/levelSelect.lua") .. "\n-- saved")
  sim.step(2)
  expect(count("Extra")).toBe(2)
  saveTitle('name = "Black Ice", scene = "neptune"', 'name = "Detour", scene = "other"')
  expect({ count("Extra"), count("Detour"), getMenu().scene }).toEqual { 0, 1, "skyway:other" }
  saveTitle("levelSelect = {}", ADDED)
  expect({ count("Extra"), count("Detour"), getMenu().scene }).toEqual { 2, 0, "skyway:neptune" }
end)
