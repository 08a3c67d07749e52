local probe = require("./probe")

local COMET = { name = "comet", enabled = true, loaded = true, version = "1.2.0" }

-- A test cannot drop mods in, so this gives the page a list, and notes what it turns on and off.
local function showMods(list)
  probe.define(
    "modList",
    [[
    local menu = require("menu")
    local ModList = { state = { menu = menu.new(), list = {}, turned = {} } }
    function ModList:onLateFrame()
      menu.begin(self.menu, vector.one)
      require("menu/modsPage").showList(self.menu, self.list, function(name, isOn)
        table.insert(self.turned, { name, isOn })
      end)
    end
    return ModList]]
  )
  local page = object.addBehaviour(scene.spawn {}, "modList")
  page.list = list
  require("menu").open(page.menu, "Mods")
  sim.step()
  return page
end

local shows = require("./screen").shows

local function listMany(count)
  local list = {}
  for index = 1, count do
    list[index] = { name = `mod{index}`, enabled = true, loaded = true, version = "1.0.0" }
  end
  return list
end

it("shows each mod's state, and turns it on or off by a click, or by left and right", function()
  local page = showMods { COMET, { name = "nova", title = "Big\nNova", enabled = false, loaded = false } }
  expect({ shows("comet\n1.2.0"), shows("Big Nova\nOff") }).toEqual { true, true }
  sim.click("comet")
  sim.click("Big Nova")
  sim.tap("menuX", -1)
  sim.tap("menuX", 1)
  expect(page.turned).toEqual { { "comet", false }, { "nova", true }, { "nova", true } }
end)

it("describes the mod that last had the focus", function()
  local nova = table.clone(COMET)
  nova.name, nova.title, nova.description, nova.authors, nova.icon =
    "nova", "Nova", "A ring.", { "Al", "Bo" }, "icon.png"
  showMods { COMET, nova }
  expect(shows("A ring.")).toBe(false)
  for _ = 1, 2 do
    sim.tap("menuY", -1)
    expect(sim.getHudText()).toContain("Nova\nA ring.\nBy Al, Bo\nVersion 1.2.0\nnova")
  end
end)

it("shows a mod at a tap, and switches it at a tap on its switch", function()
  local page = showMods { COMET, { name = "nova", description = "A ring.", enabled = false, loaded = false } }
  for _, case in { { -0.3, {} }, { 0, { { "nova", true } } } } do
    sim.touch(1, case[1], 0.43)
    sim.step()
    sim.touch(1)
    sim.step()
    expect({ shows("A ring."), page.turned }).toEqual { true, case[2] }
  end
end)

it("says why one failed, and cuts a long reason between letters", function()
  showMods {
    { name = "nova", enabled = true, loaded = false, error = "nova/pack.toml:2: unknown key\nhelp: take it out" },
    { name = "shield", enabled = true, loaded = false, error = string.rep("é", 9000) },
  }
  expect(sim.getHudText()).toContain("nova was left out\nnova/pack.toml:2: unknown key\nhelp: take it out")
  expect(sim.getHudText()).toContain("shield\nFailed")
  sim.tap("menuY", -1)
  expect(sim.getHudText()).toContain(`shield was left out\n{string.rep("é", 1000)}…`)
end)

it("says which mod one is off for want of", function()
  showMods {
    { name = "cars", enabled = false, loaded = false, needs = "kit" },
    { name = "kit", title = "Tool Kit", enabled = false, loaded = false },
  }
  expect({ shows("cars\nNeeds Tool Kit"), shows("because it needs Tool Kit") }).toEqual { true, true }
end)

it("leafs through many, and keeps to the list as it shrinks", function()
  local list = listMany(8)
  showMods(list)
  sim.click("More")
  expect({ shows("mod7"), shows("mod8") }).toEqual { false, true }
  table.remove(list)
  sim.step()
  expect({ shows("mod7"), shows("More") }).toEqual { true, false }
end)

it("says how to add a mod, with the same button whether or not there is a folder", function()
  showMods {}
  sim.click("Open folder")
  expect({ shows("Add a mod"), shows("drop its zip on this page") }).toEqual { true, true }
  local path = "lib/menu/modsPage.lua"
  sim.save(path, (sim.read(path):gsub("pcall%(mods.getFolder%)", 'true, "/home/al/mods"')))
  sim.step()
  sim.click("Open folder")
  expect({ shows("Open folder"), shows("/home/al/mods") }).toEqual { true, true }
end)

describe("a mod's settings", function()
  local page

  -- `std` stands in for a mod, on the second leaf.
  beforeEach(function()
    sim.save("pack.toml", sim.read("pack.toml") .. "\n[settings]\nhardMode = false")
    local list = listMany(7)
    list[8] = { name = "std", title = "Standard", enabled = true, loaded = true, version = "0.1.0" }
    page = showMods(list)
    expect(shows("Settings")).toBe(false)
    sim.click("More")
  end)

  it("are behind a button in its row, to which Back returns", function()
    sim.click("Settings")
    expect(sim.getHudText()).toContain("Standard\nHard mode")
    sim.tap("menuAccept")
    expect(settings.get("std:hardMode")).toBe(true)
    sim.tap("menuBack")
    expect({ shows("2 / 2"), page.menu.focus }).toEqual { true, "std settings" }
    sim.tap("menuX", -1)
    expect({ page.menu.focus, page.turned }).toEqual { "std", {} }
    sim.tap("menuX", 1)
    sim.tap("menuAccept")
    expect(shows("Hard mode")).toBe(true)
  end)

  it("close as the mod goes", function()
    sim.click("Settings")
    page.list[8].loaded = false
    sim.step(2)
    expect({ shows("Hard mode"), shows("Settings"), #page.menu.pages }).toEqual { false, false, 1 }
  end)
end)
