local drive = require("./driver")

local function openLevels()
  sim.load("skyway:title")
  sim.step()
  sim.click("Levels")
end

it("is open from the start, is won within its par, and keeps a best time", function()
  openLevels()
  sim.click("Cloud Hop")
  local race = drive()
  expect({ race.level, race.phase, race.wrecks, #race.passed }).toEqual { "skyway-clouds:clouds", "won", 0, 1 }
  expect(race.time).toBeAtMost(race.par)
  sim.advance(2)
  expect(sim.getHudText()).never.toContain("Next")
  sim.click("Title")
  sim.click("Levels")
  expect(sim.getHudText()).toContain("Cloud Hop\nBest 0:")
  expect(sim.getHudText()).toContain("Black Ice\nLocked")
end)

it("can be won from a standing start at its last checkpoint", function()
  sim.load("clouds")
  local race, checkpoints = object.getBehaviour(scene.find("player"), "skyway:race"), scene.findTagged("checkpoint")
  race.passed = { checkpoints[#checkpoints] }
  scene.destroy(race.car)
  race:replaceCar()
  expect(drive().phase).toBe("won")
end)

-- orrery test scripts/skyway-clouds --mod scripts/skyway-rings
local itWithRings = if script.hasPack("skyway-rings") then it else it.skip

itWithRings("is listed beside the level of skyway-rings", function()
  for label, name in { ["Cloud Hop"] = "skyway-clouds:clouds", Rings = "skyway-rings:rings" } do
    openLevels()
    sim.click(label)
    expect(scene.getName()).toBe(name)
  end
end)
