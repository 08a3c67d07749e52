local ship

local function spawnStillDrone(right, forward)
  local drone = scene.spawn { prefab = "bastion:drone", translation = vector.create(object.getTranslation(ship)) }
  object.removeBehaviour(drone, "std:tracker")
  sphere.move(drone, right, forward)
  return drone
end

local function fireAndWait()
  sim.setInput("nova", true)
  sim.step()
  sim.setInput("nova", false)
  sim.advance(1)
end

beforeEach(function()
  sim.load("bastion:main")
  object.removeBehaviour(scene.find("director"), "std:waves")
  object.removeBehaviour(scene.find("supplies"), "std:waves")
  sim.advance(3.5) -- until a new ship's protection is over
  ship = scene.findTagged("player")[1]
end)

it("kills on all sides within its range, and spares the ship", function()
  local near = { spawnStillDrone(8, 0), spawnStillDrone(-8, 0), spawnStillDrone(0, 8), spawnStillDrone(-4, -7) }
  local far = spawnStillDrone(18, 0)
  fireAndWait()
  for _, drone in near do
    expect(object.isAlive(drone)).toBe(false)
  end
  expect({ object.isAlive(far), object.isAlive(ship) }).toEqual { true, true }
end)

it("takes 8 s to recharge", function()
  fireAndWait()
  local drone = spawnStillDrone(8, 0)
  sim.advance(6)
  fireAndWait()
  expect(object.isAlive(drone)).toBe(true)
  fireAndWait()
  expect(object.isAlive(drone)).toBe(false)
end)

it("does not fire with the main trigger", function()
  sim.setInput("bastion:aimY", 1)
  sim.step(5)
  expect(scene.find("shot")).never.toBe(nil)
  expect(scene.find("ray")).toBe(nil)
end)

it("has a bar on the HUD, and its key among the controls", function()
  expect(sim.getHudText()).toContain("NOVA")
  expect(sim.getHudText()).toContain("E  nova")
end)
