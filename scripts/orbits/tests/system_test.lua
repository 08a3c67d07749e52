local support = require("./support")
local distanceBetween, positionOf = support.distanceBetween, support.positionOf

beforeEach(support.loadBareScene)

it("keeps planets and moons at their distances as they travel", function()
  local start = positionOf("jadeMoon")
  for _ = 1, 10 do
    sim.advance(1)
    expect(distanceBetween("jade", "sun")).toBeNear(50, 0.01)
    expect(distanceBetween("jadeMoon", "jade")).toBeNear(8, 0.01)
    expect(distanceBetween("giant", "sun")).toBeNear(130, 0.01)
    expect(distanceBetween("giantMoon", "giant")).toBeNear(32, 0.01)
    expect(distanceBetween("moonlet", "giantMoon")).toBeNear(5, 0.01)
  end
  expect(vector.magnitude(positionOf("jadeMoon") - start), "the moon goes along with its planet").toBeGreaterThan(40)
end)

it("swings the comet from 45 m out to 255 m in a minute, its tail away from the sun", function()
  expect(distanceBetween("comet", "sun")).toBeNear(45, 0.1)
  local comet = scene.find("comet")
  local function expectTail(scale)
    expect(vector.create(object.getZAxis(comet))).toBeNear(vector.normalize(positionOf("comet")), 1e-3)
    expect((object.getScale(comet))).toBeNear(scale, 0.01)
  end

  expectTail(1)
  sim.advance(60)
  expect(distanceBetween("comet", "sun")).toBeNear(255, 0.3)
  expectTail(60 / 255)
end)
