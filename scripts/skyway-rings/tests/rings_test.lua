local drive = require("./driver")

local function openLevels()
  sim.load("skyway:title")
  sim.step()
  sim.click("Levels")
end

it("is open from the start, is won within its par, and keeps a best time", function()
  openLevels()
  sim.click("Rings")
  local race = drive()
  expect({ race.level, race.phase, race.wrecks, #race.passed }).toEqual { "skyway-rings:rings", "won", 0, 2 }
  expect(race.time).toBeAtMost(race.par)
  sim.advance(2)
  expect(sim.getHudText()).never.toContain("Next")
  sim.click("Title")
  sim.click("Levels")
  expect(sim.getHudText()).toContain("Rings\nBest 0:")
  expect(sim.getHudText()).toContain("Black Ice\nLocked")
end)

it("can be won from a standing start at its last checkpoint", function()
  sim.load("rings")
  local race, checkpoints = object.getBehaviour(scene.find("player"), "skyway:race"), scene.findTagged("checkpoint")
  race.passed = { checkpoints[#checkpoints] }
  scene.destroy(race.car)
  race:replaceCar()
  expect(drive().phase).toBe("won")
end)

it("shows the buttons of the game's actions", function()
  sim.load("rings")
  sim.step()
  expect(sim.getHudText()).toContain("W  drive")
end)

it("is restarted and left from the pause menu", function()
  sim.load("rings")
  for _, case in { { "Restart", "skyway-rings:rings" }, { "Title", "skyway:title" } } do
    sim.tap("std:pause")
    sim.click(case[1])
    expect({ scene.getName(), application.isPaused() }).toEqual { case[2], false }
  end
end)

it("resizes the game's checkpoints only once its setting is changed", function()
  local function getSize()
    sim.load("skyway:sun")
    return (object.getScale(scene.findTagged("checkpoint")[1]))
  end
  expect(getSize()).toBeNear(18)
  settings.set("ringSize", 150)
  sim.step(2)
  expect(getSize()).toBeNear(27)
end)
