-- After a change that is meant to alter the game, this stores the replay's hashes anew:
--   orrery test scripts/skyway --filter recorded --update
-- To record other input, win the first level, press Next and close the window:
--   orrery run scripts/skyway --data EMPTY_FOLDER --record scripts/skyway/tests/first-light.replay

local bot = require("./bot")
local progress = require("progress")
local support = require("./support")

local LEVELS = { "sun", "neptune", "jupiter", "andromeda", "earth" }

local getMenu = require("./support").getMenu

local function press(button)
  sim.advance(2) -- for a result to show
  sim.click(button)
  sim.step(2)
end

-- Starts a new car at a checkpoint, and drives it to the next, to the finish or to a wreck.
local function driveFromCheckpoint(level, index)
  sim.load(level)
  local race = support.getRace()
  race.passed = { scene.findTagged("checkpoint")[index] }
  scene.destroy(race.car)
  race:replaceCar()
  return bot.new():drive(20, function()
    return #race.passed > 1 or race.wrecks > 0
  end)
end

describe("the game", function()
  it(
    "is played by input alone from the title through all five levels, each within its par and with no wreck",
    function()
      sim.load("title")
      expect(getMenu().unlocked).toBe(1)
      press("Play")
      for index, level in LEVELS do
        local race = bot.new():drive(70)
        expect({ race.level, race.phase, race.wrecks }).toEqual { `skyway:{level}`, "won", 0 }
        expect(#race.passed).toBe(#scene.findTagged("checkpoint"))
        expect(race.time, `{level} took {race.time} s`).toBeAtMost(race.par)
        expect(progress.getBest(race.level)).toBe(race.time)
        press(if index < #LEVELS then "Next" else "Title")
      end
      expect(getMenu().unlocked).toBe(5)
      expect(sim.getHudText()).toContain("Every course flown")
    end
  )

  it("plays as it was recorded, by the keys, from the title to a win and the next level", function()
    sim.replay("tests/first-light.replay")
    expect(progress.getBest("skyway:sun")).never.toBe(nil)
    expect(support.getRace().level).toBe("skyway:neptune")
  end)

  it("is lost when the last car is, saves nothing, and restarts", function()
    sim.load("title")
    press("Play")
    local race = support.getRace()
    sim.setInput("brake", true) -- backward, off the start
    sim.advanceUntil(45, function()
      return sim.getHudText():find("Out of cars")
    end)
    sim.setInput("brake", false)
    expect({ race.wrecks, progress.getBest("skyway:sun") }).toEqual { 5 }
    press("Restart")
    race = support.getRace()
    expect({ race.phase, race.wrecks, race.time }).toEqual { "ready", 0, 0 }
  end)

  it("stops the clock and the car while it is paused", function()
    local race = support.loadDeck()
    sim.setInput("drive", true)
    sim.advance(1)
    sim.setInput("std:pause", true)
    sim.step(2)
    local time, place = race.time, support.at(race.car)
    sim.advance(1)
    expect({ race.time, support.at(race.car) }).toEqual { time, place }
    press("Resume")
    expect(race.time, "it runs again").toBeGreaterThan(time)
  end)

  it("needs the boost for the last gap of the last level", function()
    sim.save("prefabs/car.toml", (sim.read("prefabs/car.toml"):gsub("car = {}", "car = { boostSpeed = 36 }")))
    sim.step()
    local race = driveFromCheckpoint("earth", 5)
    expect({ race.phase, race.wrecks }).toEqual { "racing", 1 }
    expect(support.at(race.eye).z, "it fell short of the far side").toBeLessThan(-1500)
  end)

  for _, level in LEVELS do
    it(`can go on from a standing start at each checkpoint of {level}`, function()
      local index = 0
      repeat
        index += 1
        local race = driveFromCheckpoint(level, index)
        expect({ index, race.wrecks, #race.passed == 2 or race.phase }).toEqual {
          index,
          0,
          index < #scene.findTagged("checkpoint") or "won",
        }
      until race:isOver()
    end)
  end
end)

describe("progress", function()
  it("keeps only the best time", function()
    expect(progress.record("skyway:sun", 40)).toBe(true)
    expect(progress.record("skyway:sun", 41)).toBe(false)
    expect(progress.record("skyway:sun", 39)).toBe(true)
    expect(progress.getBest("skyway:sun")).toBe(39)
    expect(progress.formatTime(59.999)).toBe("1:00.00")
  end)

  it("opens the next level, shows the best times, and has Play go on from there", function()
    progress.record("skyway:sun", 65.2)
    sim.load("title")
    expect(getMenu().unlocked).toBe(2)
    press("Levels")
    expect(sim.getHudText()).toContain("Best 1:05.20")
    press("Black Ice")
    expect(support.getRace().level).toBe("skyway:neptune")

    sim.load("title")
    press("Play")
    expect(support.getRace().level).toBe("skyway:neptune")
  end)
end)
