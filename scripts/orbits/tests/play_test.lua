-- After a change that is meant to alter the game, this stores the replay's hashes anew:
--   orrery test scripts/orbits --filter recorded --update
-- To record other input: orrery run scripts/orbits --record scripts/orbits/tests/flight.replay

local support = require("./support")

local function start()
  support.skipBelt()
  sim.load("title")
  sim.step()
  sim.click("Play")
  sim.step()
  return support.getMission()
end

-- Plays until the result is up.
local function playOut(tick)
  for _ = 1, 60 * 60 do
    tick()
    if support.getMission().phase == "over" then
      sim.setInput("thrust", false)
      sim.setInput("steer", false)
      sim.advance(2)
      return
    end
  end
  error("not over after a minute", 2)
end

it("waits for the first thrust", function()
  local mission = start()
  sim.advance(15)
  expect({ mission.seconds, mission.taken, mission.lives }).toEqual { 0, 0, 3 }
  expect(sim.getHudText()).toContain("Thrust to launch")
end)

it("is won by input alone from the title, and keeps the best time", function()
  local mission = start()
  playOut(support.playTick)
  expect(#scene.findTagged("beacon")).toBe(0)
  expect(sim.getHudText()).toContain("All gathered")
  expect(sim.getHudText()).toContain("A new best!")
  local best = string.format("%.1f", mission.seconds)

  sim.click("Restart")
  sim.step()
  expect(#scene.findTagged("beacon")).toBe(20)
  expect(sim.getHudText()).toContain(`BEST {best}`)
end)

it("does not replace a best time with a slower one", function()
  storage.set("bestTime", 5)
  start()
  playOut(support.playTick)
  expect(sim.getHudText()).toContain("Best 5.0 s")
  expect(storage.get("bestTime")).toBe(5)
end)

it("continues from the title where it was saved, and keeps a best time that was set since", function()
  sim.load("main")
  for _ = 1, 60 do
    support.playTick()
  end
  sim.tap("std:pause")
  for _, label in { "Save", "Slot 1", "Back", "Title" } do
    sim.click(label)
  end
  storage.set("bestTime", 5)
  sim.click("Continue")
  sim.step()
  expect(support.getMission().seconds).toBeNear(1, 0.1)
  expect(sim.getHudText()).toContain("BEST 5.0")
  expect(#scene.findTagged("asteroid")).toBe(10000)
  sim.advance(5)
  for _ = support.getMission().taken + 1, support.getMission().total do
    scene.broadcast("onBeaconTaken")
  end
  sim.advance(2)
  expect(sim.getHudText()).toContain("Best 5.0 s")
  expect(storage.get("bestTime")).toBe(5)
end)

it("is lost by input alone to the third catch", function()
  local mission = start()
  support.hold("thrust", 1, 0.1)
  playOut(sim.step)
  expect(mission.lives).toBe(0)
  expect(sim.getHudText()).toContain("Hunted down")
  expect(storage.get("bestTime")).toBe(nil)
end)

it("stops its clock while paused, and goes back to the title", function()
  local mission = start()
  support.hold("thrust", 1, 1)
  support.hold("std:pause", true, 0.1)
  sim.advance(2)
  expect(mission.seconds).toBeNear(1, 0.05)
  sim.click("Title")
  sim.step()
  expect(sim.getHudText()).toContain("10,000 asteroids")
end)

it("plays as it was recorded", function()
  sim.replay("tests/flight.replay")
  expect(#scene.findTagged("asteroid")).toBe(10000)
  expect(support.getMission().taken, "a beacon was taken").toBeGreaterThan(0)
end)
