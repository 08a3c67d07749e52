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
  assert(vector.magnitude(positionOf("jadeMoon") - start) > 40, "the moon goes along with its planet")
end)

it("swings the comet from 45 m out to 255 m in a minute, its tail away from the sun", function()
  expect(distanceBetween("comet", "sun")).toBeNear(45, 0.1)
  local tail = object.getBehaviour(scene.find("comet"), "tail")

  local function reachOfTail()
    local head = positionOf("comet")
    local reach = 0
    for _, wisp in tail.wisps do
      local offset = vector.create(object.getTranslation(wisp.object)) - head
      local along = vector.dot(offset, vector.normalize(head))
      assert(along >= 0.99 * vector.magnitude(offset) - 0.001, "each wisp is behind the head")
      reach = math.max(reach, along)
    end
    return reach
  end

  expect(reachOfTail()).toBeNear(36, 0.2)
  sim.advance(60)
  expect(distanceBetween("comet", "sun")).toBeNear(255, 0.3)
  expect(reachOfTail()).toBeNear(36 * 60 / 255, 0.1)
end)

it("keeps the glow straight behind the sun", function()
  support.hold("viewYaw", 1, 0.5)
  expect(vector.magnitude(positionOf("glow") + positionOf("eye") * 49)).toBeNear(0, 0.1)
end)
