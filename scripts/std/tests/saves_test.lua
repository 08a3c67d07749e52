local SCENES = {
  title = 'objects.menus.behaviours.titleMenu = { scene = "play", saves = true }',
  play = 'objects.top = {}\nobjects.menus.behaviours.pauseMenu = { titleScene = "title", saves = true, '
    .. 'levels = [{ name = "First Light", scene = "play" }] }',
  plain = "objects.menus.behaviours = { titleMenu = {}, pauseMenu = {} }",
}

local load = require("./screen").load

local function click(...)
  for _, label in { ... } do
    sim.click(label)
  end
  sim.step()
end

local function getMark()
  return (object.getTranslation(scene.find("top")))
end

-- Leaves a mark in the world by which to know this game again, and opens the Save page.
local function openSave(mark)
  load("play")
  object.setTranslation(scene.find("top"), mark, 0, 0)
  sim.tap("pause")
  click("Save")
end

local function saveAs(slot)
  application.save(slot)
  sim.step()
end

beforeEach(function()
  for name, text in SCENES do
    sim.save(`scenes/{name}.toml`, text)
  end
  sim.step()
end)

it("has no buttons unless they are asked for", function()
  load("plain")
  saveAs(1)
  sim.tap("pause")
  expect(sim.getHudText()).toContain("Paused")
  for _, label in { "Continue", "Save", "Load" } do
    expect(sim.getHudText()).never.toContain(label)
  end
end)

it("has no Continue and nothing to load at first", function()
  load("title")
  expect(sim.getHudText()).toContain("Orrery\nPlay\nLoad\nSettings")
  click("Load")
  expect(sim.getHudText()).toContain("No saved games yet")
  click("Back", "Play")
  expect(scene.getName()).toBe("std:play")
end)

it("continues the newest game, unpaused and with the menu shut", function()
  openSave(1)
  click("Slot 3")
  openSave(2)
  click("Slot 2", "Back", "Title")
  sim.tap("menuAccept")
  expect({ getMark(), application.isPaused(), sim.getHudText() }).toEqual { 2, false, "" }
  sim.tap("pause")
  expect(sim.getHudText()).toContain("Resume\nRestart\nSave\nLoad\nLevels")
end)

it("loads any game from the title and from the pause menu", function()
  for slot = 1, 2 do
    openSave(slot)
    click(`Slot {slot}`)
  end
  click("Back", "Title", "Load", "Slot 1")
  expect({ getMark(), application.isPaused() }).toEqual { 1, false }
  sim.tap("pause")
  click("Load", "Slot 2")
  expect({ getMark(), application.isPaused() }).toEqual { 2, false }
end)

it("shows each slot's scene and play time, and says that it has saved only until the menu shuts", function()
  sim.advance(65)
  openSave(1)
  click("Slot 2")
  expect(sim.getHudText()).toContain("Slot 1\nEmpty\nSlot 2\nFirst Light\nPlay time 1:05\nSaved\nSlot 3\nEmpty")
  click("Back", "Resume")
  sim.tap("pause")
  click("Save")
  expect(sim.getHudText()).toContain("Play time 1:05\nNewest")
end)

it("calls a scene by its message, or else by its own name", function()
  openSave(1)
  click("Slot 1", "Back", "Title", "Load")
  expect(sim.getHudText()).toContain("Slot 1\nPlay\n")
  sim.save("locales/en.ftl", sim.read("locales/en.ftl") .. "scene-play = The arena\n")
  sim.step(2)
  expect(sim.getHudText()).toContain("Slot 1\nThe arena\n")
end)

it("asks before it replaces a game, and a second press or going back leaves it", function()
  openSave(1)
  click("Slot 1")
  local before = application.getSaves()
  openSave(2)
  for _, action in { "menuAccept", "menuBack" } do
    sim.tap("menuAccept")
    expect(sim.getHudText()).toContain("Replace this saved game?")
    sim.tap(action)
    expect(sim.getHudText()).toContain("Slot 4")
    expect(application.getSaves()).toEqual(before)
  end
  sim.tap("menuAccept")
  sim.tap("menuX", 1)
  sim.tap("menuAccept")
  expect(sim.getHudText()).toContain("Saved")
  load("title")
  click("Continue")
  expect({ getMark(), #application.getSaves() }).toEqual { 2, 1 }
end)

it("saves and replaces by touch", function()
  local function tapAt(x, y)
    sim.touch(1, x / 640, -y / 360)
    sim.step()
    sim.touch(1)
    sim.step(2)
  end
  openSave(1)
  tapAt(85, 76)
  local first = application.getSaves()[1]
  expect(first.slot).toBe("4")
  tapAt(85, 76)
  tapAt(85, 76)
  expect(application.getSaves()).toEqual { first }
  tapAt(85, 160)
  expect(application.getSaves()[1].tick, "it was replaced").toBeGreaterThan(first.tick)
end)

it("lists the games that scripts saved, the newest first, over several leaves", function()
  load("play")
  for index, slot in { "Back", "b", "c", "d", "e", "Camp fire" } do
    object.setTranslation(scene.find("top"), index, 0, 0)
    saveAs(slot)
  end
  load("title")
  click("Load")
  expect(sim.getHudText()).toContain("Load\nCamp fire\n")
  click("More", "slot Back")
  expect(getMark()).toBe(1)
end)

it("drops Continue with the last game", function()
  load("title")
  saveAs("auto")
  sim.step()
  expect(sim.getHudText()).toContain("Continue")
  application.deleteSave("auto")
  sim.step()
  expect(sim.getHudText()).never.toContain("Continue")
end)

it("speaks each language", function()
  openSave(1)
  click("Slot 1", "Slot 1")
  for language, text in { de = "Platz 1", es = "Ranura 1", fr = "Emplacement 1" } do
    settings.set("language", language)
    sim.step(2)
    expect(sim.getHudText()).toContain(text)
    for _, english in { "Save", "Replace", "Cancel\n", "Play time" } do
      expect(sim.getHudText()).never.toContain(english)
    end
  end
end)
