local LEVELS =
  'levels = [{ name = "One", scene = "play", note = "Easy" }, { name = "Two", scene = "other" }, { name = "Three", scene = "play" }]'

local SCENES = {
  title = `[objects.menus.behaviours.titleMenu]\ntitle = "Comet"\nsubtitle = "Catch it"\nscene = "play"\n`
    .. `controls = ["Jump: Space", "Have fun"]\nunlocked = 2\n{LEVELS}`,
  play = `objects.top.behaviours.spinner.speed = 60\n[objects.menus.behaviours]\nresultMenu.titleScene = "title"\n`
    .. `pauseMenu.titleScene = "title"\npauseMenu.{LEVELS}`,
  other = "objects.other = {}",
  bare = "objects.menus.behaviours = { pauseMenu = {}, resultMenu = {} }",
  levels = `[objects.menus.behaviours.levelMenu]\ntitle = "Courses"\ntitleScene = "title"\n{LEVELS}`,
}

local load = require("./screen").load

local function hold(actions, value, ticks)
  for _, action in actions do
    sim.setInput(action, value)
  end
  sim.step(ticks)
  for _, action in actions do
    sim.setInput(action, false)
  end
  sim.step()
end

local function tap(action, value, times)
  for _ = 1, times or 1 do
    hold({ action }, value or true, 1)
  end
end

local function pressEscape()
  hold({ "pause", "menuBack" }, true, 1)
end

local shows = require("./screen").shows

local function getYaw()
  return (select(2, object.getRotation(scene.find("top"))))
end

-- In units from the middle of a 16:9 view.
local function pointAt(x, y)
  sim.setPointer(x / 640, -y / 360)
end

beforeEach(function()
  for name, text in SCENES do
    sim.save(`scenes/{name}.toml`, text)
  end
  sim.step()
end)

describe("titleMenu", function()
  it("shows its title, subtitle and controls, and follows a change to them", function()
    load("title")
    expect(sim.getHudText()).toContain("Comet\nCatch it\nPlay\nLevels\nSettings\nMods\nQuit\nJump\nSpace\n\nHave fun")
    object.getBehaviour(scene.find("menus"), "titleMenu").subtitle = "Best 12"
    sim.step()
    expect(sim.getHudText()).toContain("Comet\nBest 12")
  end)

  it("plays at a click, or at a press of the first button", function()
    load("title")
    sim.click("Play")
    expect(scene.find("top")).never.toBe(nil)
    load("title")
    tap("menuAccept")
    expect(scene.find("top")).never.toBe(nil)
    expect(sim.takeSounds()).toContain("std:assets/sounds/click.wav")
  end)

  it("has no Play without a scene, and no Levels without levels", function()
    scene.spawn { behaviours = { titleMenu = {} } }
    sim.step()
    expect(sim.getHudText()).toBe("Orrery\nSettings\nMods\nQuit")
  end)

  it("comes back from a page to the button that led there, and goes back no farther", function()
    load("title")
    tap("menuY", -1, 3)
    tap("menuAccept")
    assert(shows("No mods yet"), "the fourth button is Mods")
    tap("menuBack", true, 2)
    assert(shows("Comet"), "it is at the title")
    tap("menuY", 1)
    tap("menuAccept")
    assert(shows("Quality"), "Settings is above Mods")
  end)

  it("goes to an open level, but not to a locked one", function()
    load("title")
    sim.click("Levels")
    expect(sim.getHudText()).toContain("One\nEasy")
    expect(sim.getHudText()).toContain("Three\nLocked")
    expect(function()
      sim.click("Three")
    end).toThrow("Three")
    sim.click("Back")
    sim.click("Levels")
    tap("menuX", 1, 2)
    tap("menuAccept")
    expect(scene.find("other")).never.toBe(nil)
  end)
end)

describe("pauseMenu", function()
  beforeEach(function()
    load("play")
  end)

  it("stops the game until Resume, back or the same button", function()
    expect(sim.getHudText()).toBe("")
    local function pressResume()
      sim.click("Resume")
    end
    for _, resume in { pressResume, pressEscape, "pause", "menuBack" } do
      pressEscape()
      local yaw = getYaw()
      sim.advance(0.5)
      expect({ getYaw(), shows("Paused") }).toEqual { yaw, true }
      if type(resume) == "string" then
        tap(resume)
      else
        resume()
      end
      expect(sim.getHudText()).toBe("")
      expect(getYaw()).toBeNear(yaw + 1, 1e-2)
    end
  end)

  it("opens as the player turns away, and stays open when they come back", function()
    for _, hasFocus in { false, true } do
      sim.setFocused(hasFocus)
      sim.step(2)
      expect({ application.isPaused(), shows("Paused") }).toEqual { true, true }
    end
  end)

  it("has a button at the top right of a touch screen", function()
    for _, case in { { 0, 0, false }, { 0.9, 0.54, true } } do
      sim.touch(1, case[1], case[2])
      sim.step()
      sim.touch(1)
      sim.step()
      expect(application.isPaused()).toBe(case[3])
    end
  end)

  it("goes back one page at Escape, but right out at Start", function()
    tap("pause")
    sim.click("Settings")
    pressEscape()
    expect({ application.isPaused(), shows("Paused") }).toEqual { true, true }
    sim.click("Mods")
    tap("pause")
    expect({ application.isPaused(), sim.getHudText() }).toEqual { false, "" }
  end)

  it("restarts, goes to a level and goes to the title, each unpaused", function()
    for _, case in { { "top", "Restart" }, { "other", "Levels", "Two" }, { "menus", "Title" } } do
      load("play")
      local old = scene.find("top")
      tap("pause")
      for index = 2, #case do
        sim.click(case[index])
      end
      expect({ object.isAlive(old), scene.find(case[1]) ~= nil, application.isPaused() }).toEqual { false, true, false }
    end
    assert(shows("Comet"), "it ends at the title")
  end)

  it("does not let the click on Resume fire a character's rocket", function()
    local launcher = object.getBehaviour(scene.spawn("character"), "rocketLauncher")
    tap("pause")
    sim.setInput("fire", true)
    sim.click("Resume")
    sim.step(5)
    expect({ application.isPaused(), launcher.isLoaded }).toEqual { false, true }
    sim.setInput("fire", false)
    sim.step()
    tap("fire")
    expect(launcher.isLoaded).toBe(false)
  end)

  it("does not leave the game paused when it is destroyed", function()
    tap("pause")
    scene.destroy(scene.find("menus"))
    sim.step()
    expect(application.isPaused()).toBe(false)
  end)

  it("restarts a scene that was loaded before it was spawned, and has no button with nowhere to go", function()
    load("other")
    local old = scene.find("other")
    scene.spawn { behaviours = { pauseMenu = {} } }
    tap("pause")
    expect(sim.getHudText()).toBe("Paused\nResume\nRestart\nSettings\nMods\nQuit")
    sim.click("Restart")
    expect({ object.isAlive(old), scene.find("other") ~= nil, application.isPaused() }).toEqual { false, true, false }
  end)

  it("stays shut in the title's scene", function()
    sim.save("scenes/title.toml", `{SCENES.title}\n[objects.always.behaviours]\npauseMenu.titleScene = "title"`)
    sim.step()
    load("title")
    tap("pause")
    expect(application.isPaused()).toBe(false)
  end)
end)

describe("resultMenu", function()
  local function showResult(...)
    scene.broadcast("onShowResult", ...)
    sim.step(2)
  end

  it("shows the result over a world that plays on, in place of the pause menu", function()
    load("play")
    tap("pause")
    showResult("Won", { "Time 42", "A new best" }, "std:other")
    local yaw = getYaw()
    tap("pause")
    expect(sim.getHudText()).toBe("Won\nTime 42\nA new best\nNext\nRestart\nTitle")
    expect(getYaw()).toBeNear(yaw + 2, 1e-2)
    sim.click("Next")
    expect(scene.find("other")).never.toBe(nil)
  end)

  it("ignores the keys at first, and then restarts by them", function()
    load("play")
    local old = scene.find("top")
    showResult("Lost")
    tap("menuAccept")
    assert(shows("Lost"), "a late jump does not skip it")
    sim.advance(0.5)
    tap("menuAccept")
    expect({ object.isAlive(old), sim.getHudText() }).toEqual { false, "" }
  end)

  it("restarts a scene that was loaded before it was spawned", function()
    load("other")
    local old = scene.find("other")
    scene.spawn { behaviours = { resultMenu = {} } }
    showResult("Lost")
    expect(sim.getHudText()).toBe("Lost\nRestart\nQuit")
    sim.click("Restart")
    expect({ object.isAlive(old), scene.find("other") ~= nil }).toEqual { false, true }
  end)

  it("goes to the title, or offers Quit if there is none", function()
    load("play")
    showResult("Lost")
    sim.click("Title")
    assert(shows("Comet"), "it is at the title")
    load("bare")
    showResult("Lost")
    expect(sim.getHudText()).toBe("Lost\nRestart\nQuit")
  end)
end)

it("the pause and result menus have no Restart until a scene is loaded", function()
  scene.spawn { behaviours = { pauseMenu = {}, resultMenu = {} } }
  tap("pause")
  expect(sim.getHudText()).toBe("Paused\nResume\nSettings\nMods\nQuit")
  scene.broadcast("onShowResult", "Lost")
  sim.step(2)
  expect(sim.getHudText()).toBe("Lost\nQuit")
end)

describe("levelMenu", function()
  it("goes to a level, or back to the title", function()
    load("levels")
    expect(sim.getHudText()).toContain("Courses\n01\nOne")
    sim.click("Three")
    expect(scene.find("top")).never.toBe(nil)
    load("levels")
    tap("menuBack")
    assert(shows("Comet"), "it is at the title")
  end)

  it("has a level that says so open past a locked one, and tells levels of one name apart", function()
    local levels = {
      { name = "Back", scene = "play" },
      { name = "Shut", scene = "play" },
      { name = "Twin", scene = "play", open = true },
      { name = "Twin", scene = "other", open = true },
    }
    for _, case in { { "Back #1", "top" }, { "Twin", "top" }, { "Twin #4", "other" } } do
      load("other")
      scene.destroy(scene.find("other"))
      scene.spawn { behaviours = { levelMenu = { levels = levels, unlocked = 1 } } }
      sim.step()
      expect(sim.getHudText()).toContain("Shut\nLocked")
      sim.click(case[1])
      expect(scene.find(case[2])).never.toBe(nil)
    end
  end)

  it("leafs through a long list, round and round", function()
    local levels = {}
    for index = 1, 20 do
      levels[index] = { name = `Stage {index}`, scene = if index == 20 then "other" else "play" }
    end
    scene.spawn { behaviours = { levelMenu = { levels = levels } } }
    sim.step()
    expect({ shows("Stage 9"), shows("Stage 10"), shows("1 / 3") }).toEqual { true, false, true }
    sim.click("More")
    expect({ shows("Stage 9"), shows("Stage 10"), shows("2 / 3") }).toEqual { false, true, true }
    sim.click("Previous")
    sim.click("Previous")
    sim.click("Stage 20")
    expect(scene.find("other")).never.toBe(nil)
  end)
end)

describe("the settings page", function()
  beforeEach(function()
    load("title")
    sim.click("Settings")
  end)

  it("has a switch for each effect, for fullscreen and for inverting", function()
    local switches = {
      Fullscreen = "fullscreen",
      Shadows = "shadows",
      Reflections = "reflections",
      ["Anti-aliasing"] = "antialias",
      Bloom = "bloom",
      Outline = "outline",
      ["Menu blur"] = "blur",
      Particles = "particles",
      ["Post shaders"] = "postShaders",
    }
    for label, name in switches do
      local before = settings.get(name)
      sim.click(label)
      expect({ name, settings.get(name) }).toEqual { name, not before }
    end
    sim.click("Controls")
    sim.click("Invert look")
    expect(settings.get("invertLook")).toBe(true)
    tap("menuX", -1, 2)
    expect(settings.get("invertLook")).toBe(false)
    sim.click("Back")
    assert(shows("Comet"), "it is at the title")
  end)

  it("sets the quality by left and right, by a press and by a click on one", function()
    tap("menuY", -1)
    tap("menuX", -1, 3)
    expect({ settings.get("quality"), settings.get("shadows") }).toEqual { "low", false }
    tap("menuAccept")
    expect({ settings.get("quality"), settings.get("shadows") }).toEqual { "medium", true }
    pointAt(110, -222)
    tap("menuClick")
    expect(settings.get("quality")).toBe("low")
  end)

  it("slides each volume by the keys, which repeat when held, and stops at the ends", function()
    sim.click("Sound")
    for steps, name in { "volume", "musicVolume", "soundVolume" } do
      tap("menuY", -1)
      tap("menuX", 1)
      tap("menuX", -1, steps)
      expect(settings.get(name)).toBeNear(1 - 0.05 * steps)
    end
    expect(sim.getHudText()).toContain("Music\n90%")
    hold({ "menuX" }, -1, 180)
    expect(settings.get("soundVolume")).toBe(0)
  end)

  it("drags a slider, even off its row, but not from its label", function()
    sim.click("Sound")
    sim.click("Music")
    expect(settings.get("musicVolume")).toBe(1)
    pointAt(210, -177)
    sim.setInput("menuClick", true)
    sim.step()
    expect(settings.get("musicVolume")).toBeNear(0.5)
    pointAt(120, -132)
    sim.step()
    sim.setInput("menuClick", false)
    pointAt(300, -177)
    sim.step()
    expect({ settings.get("musicVolume"), settings.get("soundVolume") }).toBeNear { 0.2, 1 }
  end)

  it("doubles the look speed in four steps, and leaves alone one that is off its scale", function()
    sim.click("Controls")
    tap("menuY", -1)
    tap("menuX", 1, 4)
    expect(settings.get("lookSpeed")).toBeNear(2)
    settings.set("lookSpeed", 9)
    sim.step(2)
    expect({ settings.get("lookSpeed"), shows("9.00") }).toEqual { 9, true }
  end)
end)

describe("controlsHint", function()
  it("shares rows evenly between short lines, and gives long ones their own", function()
    local long = string.rep("word ", 20)
    local hint = object.addBehaviour(scene.spawn {}, "controlsHint", { lines = { "A fly", "B fire" } })
    sim.step()
    expect(sim.getHudText()).toBe("A fly   ·   B fire")
    hint.lines = { long, long }
    sim.step()
    expect(sim.getHudText()).toBe(`{long}\n{long}`)
    hint.lines = table.create(6, "W A S D to fly")
    sim.step()
    local row = table.concat(hint.lines, "   ·   ", 1, 3)
    expect(sim.getHudText()).toBe(`{row}\n{row}`)
  end)

  it("fades after its time, and is back while the game is paused", function()
    object.addBehaviour(scene.spawn {}, "controlsHint", { lines = { "A fly" }, seconds = 1, dimmed = 0 })
    sim.advance(2.1)
    expect(sim.getHudText()).toBe("")
    application.setPaused(true)
    sim.step()
    expect(sim.getHudText()).toBe("A fly")
  end)
end)

it("the keys reach an open level past locked ones, which cannot be chosen", function()
  local locked = '{ name = "Shut", scene = "play" }, '
  local levels = `{locked:rep(5)}\{ name = "Six", scene = "other", open = true }, \{ scene = "play", open = true }`
  sim.save("scenes/levels.toml", `objects.menus.behaviours.levelMenu = \{ unlocked = 1, levels = [{levels}] }`)
  sim.step()
  load("levels")
  tap("menuY", -1)
  tap("menuAccept")
  expect(scene.getName()).toBe("std:levels")
  tap("menuX", 1, 2)
  tap("menuAccept")
  expect(scene.getName()).toBe("std:other")
end)
