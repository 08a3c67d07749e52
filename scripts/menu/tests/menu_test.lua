local function load()
  sim.load("main")
  sim.step()
end

local function tap(action, value)
  sim.setInput(action, value or true)
  sim.step()
  sim.setInput(action, false)
  sim.step()
end

describe("the menu", function()
  for _, name in { "Orbits", "Bastion", "Tube", "Skyway", "Grapple" } do
    it(`launches {name} at a click`, function()
      load()
      sim.press(name)
      expect(sim.getLaunched()).toBe(name:lower())
      expect(storage.get("last")).toBe(name:lower())
    end)
  end

  it("is worked by the keys or a pad, and describes the game that has the focus", function()
    load()
    expect(sim.getHudText()).toContain("10,000 asteroids")
    tap("std:menuX", 1)
    tap("std:menuX", 1)
    expect(sim.getHudText()).toContain("endless tube")
    expect(sim.getLaunched()).toBe("")
    tap("std:menuAccept")
    expect(sim.getLaunched()).toBe("tube")
  end)

  it("starts on the game that was played last", function()
    storage.set("last", "skyway")
    load()
    tap("std:menuAccept")
    expect(sim.getLaunched()).toBe("skyway")
  end)

  it("has the settings, and a way back", function()
    load()
    sim.press("Settings")
    sim.press("Bloom")
    expect(settings.get("bloom")).toBe(false)
    tap("std:menuBack")
    expect(sim.getHudText()).toContain("Grapple")
  end)

  it("keeps every card in reach in a tall window", function()
    sim.setAspect(0.6)
    load()
    sim.press("Grapple")
    expect(sim.getLaunched()).toBe("grapple")
  end)

  it("turns its inner planets faster, and builds them anew after a save", function()
    load()
    local function findArm(index)
      return object.findChild(scene.find("works"), `arm{index}`)
    end
    local before = { vector.create(object.getXAxis(findArm(1))), vector.create(object.getXAxis(findArm(5))) }
    sim.advance(1)
    expect(math.deg(vector.angle(before[1], vector.create(object.getXAxis(findArm(1)))))).toBeNear(29, 0.1)
    expect(math.deg(vector.angle(before[2], vector.create(object.getXAxis(findArm(5)))))).toBeNear(4.1, 0.1)

    sim.save("scenes/main.toml", (sim.read("scenes/main.toml"):gsub("  { radius = 6.6[^\n]*\n", "")))
    sim.step(2)
    expect(findArm(4)).never.toBe(nil)
    expect(findArm(5)).toBe(nil)
  end)
end)
