local support = require("./support")
local track = require("@std/track")

local CLOSED_INSIDE = '{ side = "inside", width = 360, height = 8 }'

-- An object's offset from the centre line, so many metres ahead of the car.
local function getOffset(game, thing, ahead)
  return support.getPosition(thing) - track.getNode(game.course.track, game.car.distance + (ahead or 0)).position
end

local function getUp(game)
  return vector.create(object.getYAxis(game.car.object))
end

describe("the car", function()
  it("stands on the inside, jumps to the outside, and back", function()
    local game = support.startWith(nil)
    sim.advance(4)
    expect(getOffset(game, game.car.object)).toBeNear(getUp(game) * -7.2, 1e-3)
    sim.tap("jump")
    sim.tap("jump") -- in the air, which does nothing
    sim.advance(1)
    expect(getOffset(game, game.car.object)).toBeNear(getUp(game) * 8.8, 1e-3)
    expect(vector.magnitude(getOffset(game, scene.find("eye"), -8.5)), "the camera is outside too").toBeGreaterThan(9)
    sim.tap("jump")
    sim.advance(1)
    expect(getOffset(game, game.car.object)).toBeNear(getUp(game) * -7.2, 1e-3)
  end)

  it("steers to its own right on either wall", function()
    local game = support.startWith(nil, 'course.remove = ["pieces"]')
    for _ = 1, 2 do
      local from, right = getOffset(game, game.car.object), vector.create(object.getXAxis(game.car.object))
      sim.setInput("steer", 1)
      sim.step(12)
      sim.setInput("steer", 0)
      expect(vector.dot(getOffset(game, game.car.object) - from, right), "it did not go right").toBeGreaterThan(2)
      sim.tap("jump")
      sim.advance(1)
    end
  end)

  it("turns no faster by the mouse than by the keys", function()
    local game = support.startWith(nil)
    for _ = 1, 120 do
      sim.movePointer(500, 0)
      sim.step()
    end
    expect(game.car.roll).toBeNear(-160 * (2 - 0.09), 3)
  end)

  it("gets faster, and says so", function()
    local game = support.startWith(nil)
    sim.step()
    expect(sim.getHudText()).toContain("182 km/h")
    sim.advance(60)
    expect(game.car.speed, "it is still slow").toBeGreaterThan(70)
  end)

  it("loses a shield to each row that it hits, and is then wrecked", function()
    local game = support.startWith(CLOSED_INSIDE)
    game.hull.graceTime = 0
    for hits = 1, 3 do
      expect(game.car.wrecked).toBe(false)
      local row = game.hazards.ahead[1].row
      sim.advanceUntil(10, function()
        return game.hull.hits == hits
      end)
      expect(game.car.distance).toBeNear(row.distance, 3)
      expect(game.hull.shields).toBe(math.max(2 - hits, 0))
    end
    expect(game.car.wrecked).toBe(true)
    expect(sim.takeSounds()).toContain("std:assets/sounds/crash.wav")
  end)

  it("is told to jump before a closed side, and passes on the other", function()
    local game = support.startWith(CLOSED_INSIDE)
    sim.step()
    expect(sim.getHudText()).toContain("JUMP OUT")
    sim.tap("jump")
    sim.advance(15)
    expect(sim.getHudText()).never.toContain("JUMP OUT")
    expect(game.hull.hits).toBe(0)
  end)

  it("looks back along the way that it came", function()
    local game = support.startWith(nil)
    sim.setInput("lookBack", true)
    sim.step(2)
    local view = vector.create(object.getDirection(scene.find("eye")))
    expect(vector.dot(view, vector.create(object.getDirection(game.car.object))), "the camera faces forward").toBeLessThan(
      -0.9
    )
  end)
end)

describe("a power-up", function()
  -- Drives into one of that kind, which is the only one taken.
  local function take(kind, blocks)
    local only = `powerUps.remove = ["kinds"]\npowerUps.kinds.only.prefab = "{kind}"`
    local game = support.startWith(blocks, `{only}\npowerUps.chance = 1\npowerUps.reach = 180`)
    local pickup
    repeat
      pickup = game.powerUps.ahead[1]
      game.hull.safeLeft = 100
      sim.advanceUntil(10, function()
        return pickup.distance - game.car.distance < 3
      end)
      game.hull.safeLeft = 0
      sim.step(4)
      expect(object.isAlive(pickup.object)).toBe(pickup.side == "outside")
    until pickup.side == "inside"
    game.powerUps.reach = 0
    return game
  end

  it("gives a shield", function()
    expect(take("shield", '{ side = "outside" }').hull.shields).toBe(3)
    expect(sim.getHudText()).toContain("SHIELD")
  end)

  it("slows the car for a time", function()
    local game = take("slow", '{ side = "outside" }')
    sim.advance(3)
    expect(game.car.speed / game.car:getSpeedAt(game.car.distance)).toBeNear(0.7, 0.01)
    sim.advance(5)
    expect(game.car.pace).toBeNear(1, 0.01)
  end)

  it("boosts the car through barriers, until it has slowed again", function()
    local game = take("boost", CLOSED_INSIDE)
    local row = game.hazards.ahead[1]
    sim.advance(3)
    expect(game.car.pace).toBeNear(1.7, 0.01)
    expect(object.isVisible(row.object)).toBe(false)
    sim.advanceUntil(10, function()
      return game.hull.hits > 0
    end)
    expect(game.car.pace).toBeNear(1, 0.01)
  end)
end)
