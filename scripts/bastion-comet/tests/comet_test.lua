local damage = require("@std/damage")

local function getDirector()
  return object.getBehaviour(scene.find("director"), "bastion:director")
end

describe("a comet", function()
  local ship, comet

  beforeEach(function()
    sim.load("bastion:main")
    object.removeBehaviour(scene.find("director"), "std:waves")
    object.removeBehaviour(scene.find("supplies"), "std:waves")
    sim.advance(3.5) -- until a new ship's protection is over
    ship = scene.findTagged("player")[1]
    comet = scene.spawn { prefab = "comet", translation = vector.create(object.getTranslation(ship)) }
    sphere.move(comet, 0, 10)
  end)

  it("stands while it aims, and then rams a ship that stays", function()
    sim.advance(1.1)
    expect(sphere.getDistance(comet, ship)).toBeNear(10, 0.01)
    sim.advance(0.8)
    expect(getDirector().lives).toBe(2)
  end)

  it("misses a ship that steps aside", function()
    sim.advance(1.2)
    sim.setInput("bastion:moveX", 1)
    sim.advance(1)
    expect(getDirector().lives).toBe(3)
  end)

  it("is worth 250 points", function()
    damage.deal(comet, 20)
    sim.step()
    expect(getDirector().score).toBe(250)
  end)
end)

it("comets escort the boss, and then have a wave of their own", function()
  sim.load("bastion:main")
  object.getBehaviour(scene.findTagged("player")[1], "std:health"):protect(1000)
  local director, comets = getDirector(), {}
  for _ = 1, 300 do
    sim.advance(0.5)
    if director.wave > 6 then
      break
    end
    for _, enemy in scene.findTagged("enemy") do
      if object.getName(enemy) == "comet" then
        comets[director.wave] = (comets[director.wave] or 0) + 1
      end
      scene.destroy(enemy)
    end
  end
  expect(comets).toEqual { [5] = 3, [6] = 12 }
end)
