local numberSteps = require("menu/numberSteps")

local shows = require("./screen").shows

local function openSettings()
  scene.spawn { behaviours = { titleMenu = {} } }
  sim.step()
  sim.click("Settings")
end

-- Opens the Game tab with these settings, and gives the first the focus.
local function declare(text)
  sim.save("pack.toml", `{sim.read("pack.toml")}\n[settings]\n{text}`)
  sim.step()
  openSettings()
  sim.click("Game")
  sim.tap("menuY", -1)
end

-- In units from the middle of a 16:9 view.
local function clickAt(x, y)
  sim.setPointer(x / 640, -y / 360)
  sim.tap("menuClick")
end

describe("the Game tab", function()
  it("is not there if the game declares no settings", function()
    openSettings()
    expect(shows("Game")).toBe(false)
  end)

  it("makes labels from names, unless there is a message", function()
    sim.save("locales/en.ftl", `{sim.read("locales/en.ftl")}\nsetting-hp = Health\n    .doc = How much\n`)
    declare("hp = 3\nspawnRate = 1\nmax_speed = 2\nshowHUDMap = true\nplayer2Name = true")
    for _, text in { "Health", "How much", "Spawn rate", "Max speed", "Show HUD map", "Player 2 name" } do
      expect(sim.getHudText()).toContain(text)
    end
  end)

  it("slides a number by the keys and the pointer, and shows its unit, doc and default", function()
    declare('delay = { type = "number", default = 1, min = 0.5, max = 4, unit = "s", doc = "Between waves" }')
    sim.tap("menuX", 1)
    expect(settings.get("std:delay")).toBe(1.1)
    expect({ shows("Delay\n1.1 s"), shows("Default: 1 s\nBetween waves") }).toEqual { true, true }
    clickAt(190, -222)
    expect(settings.get("std:delay")).toBe(2)
    clickAt(375, -222)
    expect(settings.get("std:delay")).toBe(4)
  end)

  it("steps a number that has no bounds, by the keys and the pointer", function()
    declare("lives = 3")
    sim.tap("menuX", -1)
    expect(settings.get("std:lives")).toBe(2)
    clickAt(340, -222)
    clickAt(340, -222)
    clickAt(-200, -222)
    expect(settings.get("std:lives")).toBe(4)
    clickAt(80, -222)
    expect(settings.get("std:lives")).toBe(3)
  end)

  it("reaches a text field and the rows round it, and Reset undoes them all", function()
    declare('back = false\nmotto = "Go"\nreset = false')
    local function getValues()
      return { settings.get("std:back"), settings.get("std:motto"), settings.get("std:reset") }
    end
    sim.tap("menuAccept")
    sim.tap("menuY", -1)
    sim.type(string.rep("é", 300))
    sim.step()
    sim.tap("menuY", -1)
    sim.tap("menuAccept")
    expect(getValues()).toEqual { true, `Go{string.rep("é", 198)}`, true }
    sim.tap("menuY", -1)
    sim.tap("menuAccept")
    expect(getValues()).toEqual { false, "Go", false }
  end)

  it("leafs through 64", function()
    local lines = {}
    for index = 1, 64 do
      lines[index] = `option{index} = true`
    end
    declare(table.concat(lines, "\n"))
    sim.click("Previous")
    sim.click("Option 64")
    expect({ shows("8 / 8"), settings.get("std:option64") }).toEqual { true, false }
  end)
end)

describe("numberSteps", function()
  local CASES = {
    { { default = 3, min = 1, max = 9 }, { 4, 5, 6 } },
    { { default = 1, min = 0, max = 2 }, { 1.05, 1.1, 1.15 } },
    { { default = 0.33, min = 0, max = 0.37 }, { 0.34, 0.35, 0.36 } },
    { { default = 333, min = 7, max = 999 }, { 340, 350, 360 } },
    { { default = 99, min = 0 }, { 100, 110, 120 } },
    { { default = 10, min = 0, max = 1e9 }, { 11, 12, 13 } },
    { { default = -0.2 }, { -0.1, 0, 0.1 } },
    { { default = 0.005, max = 1 }, { 0.006, 0.007, 0.008 } },
    { { default = 5, min = 5, max = 5 }, { 5, 5, 5 } },
  }

  it("goes up by round steps", function()
    for _, case in CASES do
      local range, value, seen = case[1], case[1].default, {}
      for index = 1, 3 do
        value = numberSteps.getNext(range, value, 1)
        seen[index] = value
      end
      expect(seen).toEqual(case[2])
    end
  end)

  it("keeps within the bounds, and comes back to the default from either side", function()
    for _, case in CASES do
      for _, way in { -1, 1 } do
        local range, value = case[1], case[1].default
        for _ = 1, 150 do
          value = numberSteps.getNext(range, value, way)
        end
        expect(value).toBe(math.clamp(value, range.min or -math.huge, range.max or math.huge))
        for _ = 1, 150 do
          value = if value == range.default then value else numberSteps.getNext(range, value, -way)
        end
        expect(value).toBe(range.default)
      end
    end
  end)

  it("never gives a negative zero, which would show its sign", function()
    local range = { default = 1, min = -5, max = 5 }
    expect(`{numberSteps.getNext(range, 1, -1)} {numberSteps.getNearest(range, -0.1)}`).toBe("0 0")
  end)
end)
