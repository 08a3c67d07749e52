local controls = require("controls")
local layout = require("layout")

local function shows(text)
  expect(sim.getHudText()).toContain(text)
end

describe("the Controls page", function()
  beforeEach(function()
    sim.save("scenes/play.toml", "objects.menus.behaviours = { pauseMenu = {}, controlsHint.lines = ['[jump] jump'] }")
    sim.step()
    sim.load("play")
    sim.tap("pause")
    sim.click("Settings")
    sim.click("Controls")
  end)

  local function rebind(cell, button)
    sim.click(cell)
    sim.step()
    shows("Press the new button")
    sim.pressButton(button)
    sim.advance(0.5)
  end

  it("rebinds keys and a pad apart, and the hint follows them and the device", function()
    rebind("std:jump keyboard", "j")
    rebind("std:jump pad", "pad:east")
    expect(input.getBindings("jump")).toEqual { "pad:east", "j" }
    shows("J jump")
    sim.tap("sprint", true, "pad1")
    shows("(B) jump")
  end)

  it("rebinds one way of an axis, and turns a stick round", function()
    rebind("std:moveX- keyboard", "leftShift")
    rebind("std:lookY pad", "-pad:rightY")
    expect(input.getBindings("moveX")).toEqual { "-shift", "d", "pad:leftX" }
    expect(input.getBindings("lookY")).toEqual { "-pad:rightY", "up", "-down" }
  end)

  it("warns of a clash, until Reset", function()
    expect(sim.getHudText()).never.toContain("share a button")
    rebind("std:jump keyboard", "v")
    shows("“Jump” and “Switch view” share a button")
    sim.click("Reset")
    expect(sim.getHudText()).never.toContain("share a button")
  end)

  it("gives up at Escape, which does not leave the page", function()
    sim.click("std:jump keyboard")
    sim.pressButton("escape")
    sim.setInput("pause", true)
    sim.tap("menuBack")
    sim.advance(0.5)
    shows("Invert look")
    expect(input.getBindings("jump")).toEqual { "space", "pad:south" }
  end)

  it("is in the language that its button picks", function()
    for _, word in { "Restablecer", "Réinitialiser", "Zurücksetzen" } do
      sim.click("Language")
      shows(word)
    end
    shows("Leertaste jump")
  end)
end)

it("a line keeps brackets that name no action, and is left out if its action has no button", function()
  expect(controls.fill("[moveX moveY] walk [slowly]")).toBe("W A S D walk [slowly]")
  expect(controls.fill("[moveX moveY]", 2)).toBe("Left stick")
  expect(controls.fill("[viewDrag]", 2)).toBe(nil)
end)

it("rows, columns and grids give each cell its place", function()
  local function places(cell, count)
    local all = {}
    for index = 1, count do
      local options = cell(if index == 2 then { height = 70 } else nil)
      all[index] = { options.x, options.y, options.width, options.height }
    end
    return all
  end
  local grid = layout.grid("a", { width = 230, height = 99, columns = 2, gap = 10, padding = 10, cellHeight = 40 })
  expect(places(grid, 3)).toEqual { { 10, 10, 100, 40 }, { 120, 10, 100, 70 }, { 10, 90, 100, 40 } }
  expect(places(layout.column("b", { width = 200 }), 3)[3]).toEqual { 0, 138, 200, 52 }
  expect(places(layout.row("c", { width = 999, height = 30 }), 3)[3]).toEqual { 76, 0, 30, 30 }
end)

it("a dialogue spells its pages out, pauses the game, and tells of the choice", function()
  sim.save("behaviours/ear.lua", "return { onDialogueEnd = function(self, choice) self.choice = choice end }")
  sim.step()
  local holder = scene.spawn { behaviours = { dialogue = { speed = 6 }, ear = {} } }
  scene.broadcast("onSay", "Ada", { "Grüß dich!", "Well?" }, { "Yes", "No" })
  sim.step(35)
  expect({ sim.getHudText(), application.isPaused() }).toEqual { "Ada\nGrü", true }
  sim.tap("menuAccept")
  shows("Grüß dich!")
  sim.tap("menuAccept")
  sim.advance(1)
  sim.click("No")
  expect({ object.getBehaviour(holder, "ear").choice, application.isPaused() }).toEqual { "No", false }
end)
