local support = require("./support")
local expectNear, hold, positionOf, STANDING = support.expectNear, support.hold, support.positionOf, support.STANDING

local function expectPose(player, up, forward)
  expectNear(vector.create(object.getYAxis(player)), up[1], up[2], up[3], 0.02)
  expectNear(vector.create(object.getDirection(player)), forward[1], forward[2], forward[3], 0.02)
  expect(dynamics.getGround(player)).never.toBe(nil)
end

describe("surface snapping", function()
  local function spawnRoom(properties)
    support.spawnFloor()
    support.spawnBox({ 0, 5, -5.5 }, { 20, 10, 1 })
    support.spawnBox({ 0, 10.5, 0 }, { 20, 1, 40 })
    return support.spawnPlayer { surfaceSnapper = properties }
  end

  it("walks up a wall and on to the ceiling, keeping its heading", function()
    local player = spawnRoom {}
    hold("moveY", 1, 1.8)
    sim.advance(1)
    expectPose(player, { 0, 0, 1 }, { 0, 1, 0 })
    expect(positionOf(player).z).toBeNear(-5 + STANDING, 0.02)

    hold("moveY", 1, 2.5)
    sim.advance(1)
    expectPose(player, { 0, -1, 0 }, { 0, 0, 1 })
    expect(positionOf(player).y).toBeNear(10 - STANDING, 0.02)

    object.removeBehaviour(player, "surfaceSnapper")
    sim.advance(2)
    expect(positionOf(player).y).toBeNear(STANDING, 0.02)
  end)

  for _, isSprinting in { false, true } do
    it(`{if isSprinting then "sprints" else "walks"} round all four edges of a cube`, function()
      support.spawnBox({ 0, -5, 0 }, 10)
      local player = support.spawnPlayer { surfaceSnapper = {} }
      sim.setInput("moveY", 1)
      sim.setInput("sprint", isSprinting)
      for _, up in { vector.create(0, 0, -1), vector.create(0, -1, 0), vector.create(0, 0, 1), vector.create(0, 1, 0) } do
        local ticks = 0
        repeat
          sim.step()
          ticks += 1
          expect(ticks, `it reaches the face ({up})`).toBeLessThan(240)
        until dynamics.getGround(player) and vector.dot(vector.create(object.getYAxis(player)), up) > 0.999
      end
      expect(positionOf(player).x).toBeNear(0, 0.01)
    end)
  end

  it("comes back to a wall after a jump", function()
    local player = spawnRoom {}
    hold("moveY", 1, 1.8)
    sim.advance(1)
    local before = positionOf(player)
    hold("jump", true, 0.55)
    expectNear(positionOf(player) - before, 0, 0, 1.47, 0.03)
    sim.advance(1)
    expectNear(positionOf(player) - before, 0, 0, 0, 0.02)
  end)

  it("leaves alone what lacks its tag", function()
    local player = spawnRoom { tag = "magnetic" }
    hold("moveY", 1, 2)
    expectNear(positionOf(player), 0, STANDING, -4.59, 0.02)
  end)
end)
