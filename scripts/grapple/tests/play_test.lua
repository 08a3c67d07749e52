-- The whole game, by input alone.

local bot = require("./bot")
local support = require("./support")

local function shows(text)
  return sim.getHudText():find(text, 1, true) ~= nil
end

beforeEach(function()
  sim.load("title")
  sim.step()
  expect(sim.getHudText()).toContain("GRAPPLE")
  sim.tap("std:menuAccept")
  sim.step()
  expect(sim.getHudText()).toContain("0 of 5")
end)

describe("the game", function()
  it("is won by gathering the shards and slaying the worm, and the title keeps the score", function()
    local director = support.partOf("director", "director")
    bot.playUntil(240, function()
      return director.phase == "over"
    end)
    local heard = sim.takeSounds()
    for _, name in { "hook", "rocket", "explosion", "splash", "checkpoint", "win" } do
      expect(heard).toContain(`std:assets/sounds/{name}.wav`)
    end
    sim.advance(2)
    expect(sim.getHudText()).toContain("The worm is slain")
    expect(sim.getHudText()).toContain("A new best!")

    sim.click("Title")
    sim.step()
    expect(sim.getHudText()).toContain(`Best: {director.score}`)
  end)

  it("is lost by standing still, and starts again", function()
    for _ = 1, 90 do
      sim.advance(1)
      if shows("You were eaten") then
        break
      end
    end
    expect(sim.getHudText()).toContain("You were eaten")

    sim.click("Restart")
    sim.step()
    expect(sim.getHudText()).toContain("0 of 5")
    expect({ support.partOf("hero", "std:health").health, #scene.findTagged("enemy") }).toEqual { 100, 0 }
  end)

  it("shows its controls, looks about by the mouse, and stands still behind the pause menu", function()
    expect(sim.getHudText()).toContain("hook")
    expect(input.isPointerCaptured()).toBe(true)
    local hero, rig = scene.find("hero"), support.partOf("hero", "std:lookRig")
    local pitch = rig.pitch
    sim.movePointer(0, 100)
    sim.tap("std:jump")
    expect(rig.pitch, "the mouse turned nothing").toBeGreaterThan(pitch + 5)

    sim.tap("std:pause")
    local inAir = support.placeOf(hero)
    sim.advance(0.5)
    expect(support.placeOf(hero)).toBe(inAir)
    sim.click("Settings")
    sim.click("Outline")
    expect(settings.get("outline")).toBe(false)
    sim.click("Quality")
    expect(settings.get("quality")).never.toBe("high")
    sim.click("Back")
    sim.click("Resume")
    sim.step(2)
    expect(support.placeOf(hero)).never.toBe(inAir)
  end)
end)
