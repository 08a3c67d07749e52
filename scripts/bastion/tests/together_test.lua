local ships = require("ships")
local support = require("./support")

local function join(...)
  for _, device in { ... } do
    sim.tap("hop", true, device)
  end
end

local function kill(player)
  local health = object.getBehaviour(ships.find(player), "std:health")
  health.invulnerable = false
  health:hurt(1000)
end

beforeEach(function()
  sim.load("title")
  sim.step()
  sim.click("Two players")
  sim.step(2)
end)

it("waits for the first player, and says how to join", function()
  sim.advance(5)
  expect(support.getDirector().wave).toBe(0)
  expect(sim.getHudText()).toContain("Player 2: press Space / Enter / LB to join")
  join("keyboard2")
  sim.advance(4)
  expect(support.getDirector().wave).toBe(1)
  expect(sim.getHudText()).toContain("↑ ← ↓ → fly")
end)

it("each flies and fires their own ship, and has their own camera over it", function()
  join("keyboard1", "pad1")
  sim.advance(2)
  local first, second = ships.find(1), ships.find(2)
  local start = vector.create(object.getTranslation(first))
  sim.setInput("moveY", 1, 2)
  sim.setInput("bomb", true, 2)
  sim.advance(2)
  expect(vector.create(object.getTranslation(first))).toBeNear(start, 0.01)
  expect(sphere.getDistance(first, second)).toBeGreaterThan(18)
  local function hasBomb(ship)
    return object.getBehaviour(object.findChild(ship, "bomb"), "std:gun"):isReady()
  end
  expect({ hasBomb(first), hasBomb(second) }).toEqual { true, false }
  for view, ship in { eye = first, wingEye = second } do
    local x = hud.project(vector.create(object.getTranslation(ship)), scene.find(view))
    expect(x).toBeNear(hud.getSize(scene.find(view)) / 2, 10)
  end
end)

it("a player can leave, and another take their place", function()
  join("pad1", "pad2")
  sim.tap("std:leave", true, "pad1")
  expect(ships.find(1)).toBe(nil)
  join("keyboard1")
  expect({ input.getDevice(1), input.getDevice(2), #scene.findTagged("player") }).toEqual { "keyboard1", "pad2", 2 }
end)

it("they share the ships, and the game is over with the last", function()
  join("pad1", "pad2")
  support.getDirector().lives = 3
  kill(2)
  sim.advance(2)
  kill(1)
  sim.advance(2)
  expect({ ships.find(1) == nil, ships.find(2) ~= nil }).toEqual { true, true }
  kill(2)
  sim.advance(2)
  expect(sim.getHudText()).toContain("Game over")
end)

it("each has their own ship again in a game that is continued", function()
  join("keyboard1", "keyboard2")
  sim.advance(2)
  sim.tap("std:pause")
  for _, label in { "Save", "Slot 1", "Back", "Title", "Load" } do
    sim.click(label)
  end
  sim.step()
  expect(sim.getHudText()).toContain("Slot 1\nTwo players")
  sim.click("Slot 1")
  expect({ input.getDevice(1), input.getDevice(2) }).toEqual { "keyboard1", "keyboard2" }
  local start = vector.create(object.getTranslation(ships.find(1)))
  sim.setInput("moveY", 1, 2)
  sim.advance(2)
  expect(vector.create(object.getTranslation(ships.find(1)))).toBeNear(start, 0.01)
  expect(sphere.getDistance(ships.find(1), ships.find(2))).toBeGreaterThan(18)
end)
