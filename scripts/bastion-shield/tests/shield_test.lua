local damage = require("@std/damage")

local ship

local function dropOnShip(prefab)
  local dropped = scene.spawn { prefab = prefab, translation = vector.create(object.getTranslation(ship)) }
  sim.step(2)
  return dropped
end

local function isAuraShown()
  return object.isVisible(scene.find("shield"))
end

beforeEach(function()
  sim.load("bastion:main")
  object.removeBehaviour(scene.find("director"), "std:waves")
  sim.advance(3.5) -- until a new ship's own protection is over
  ship = scene.findTagged("player")[1]
end)

it("keeps the ship alive under an enemy for 8 s, and shows an aura meanwhile", function()
  object.removeBehaviour(scene.find("supplies"), "std:waves")
  expect(isAuraShown()).toBe(false)
  expect(object.isAlive(dropOnShip("shield"))).toBe(false)
  dropOnShip("bastion:drone")
  sim.advance(7.8)
  expect({ object.isAlive(ship), isAuraShown() }).toEqual { true, true }
  sim.advance(1.5)
  expect(object.isAlive(ship)).toBe(false)
end)

it("leaves the other power-ups as they were", function()
  dropOnShip("bastion:attackBuff")
  expect(isAuraShown()).toBe(false)
  expect(damage.deal(ship, 1)).toBe(true)
end)

it("is the third of the supplies", function()
  local seen = {}
  for _ = 1, 30 do
    sim.advance(1)
    for _, supply in scene.findTagged("supply") do
      table.insert(seen, object.getName(supply))
      scene.destroy(supply)
    end
  end
  expect(seen).toEqual { "attackBuff", "doubleGravity", "shield", "halfGravity" }
end)
