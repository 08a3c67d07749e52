local function positionOf(asteroid)
  return vector.create(object.getTranslation(object.findChild(asteroid, "rock")))
end

-- The angle between two vectors, in degrees.
local function angleBetween(a, b)
  return math.deg(math.atan2(vector.magnitude(vector.cross(a, b)), vector.dot(a, b)))
end

local function bankBetween(before, after)
  return angleBetween(vector.cross(before, after), vector.create(0, 1, 0))
end

describe("an asteroid", function()
  it("rises by its bank in a quarter turn", function()
    local asteroid = scene.spawn {
      prefab = "asteroid",
      behaviours = { asteroid = { radius = 80, bank = 30, speed = 90 } },
    }
    sim.advance(1)
    local position = positionOf(asteroid)
    expect(position.x).toBeNear(0, 0.01)
    expect(math.abs(position.y)).toBeNear(40, 0.01)
    expect(position.z).toBeNear(-69.28, 0.01)
  end)
end)

describe("the belt", function()
  it("has 10,000 rocks from 66 to 96 m out, banked up to 3 degrees, the outer ones slower", function()
    sim.load("main")
    local asteroids = scene.findTagged("asteroid")
    expect(#asteroids).toBe(10000)
    local starts = {}
    for index, asteroid in asteroids do
      starts[index] = positionOf(asteroid)
    end
    sim.advance(1)

    local nearest, farthest, steepest = math.huge, 0, 0
    for index, asteroid in asteroids do
      local before, after = starts[index], positionOf(asteroid)
      local radius = vector.magnitude(after)
      expect(radius).toBeNear(vector.magnitude(before), 0.01)
      expect(angleBetween(before, after)).toBeNear(5 * (66 / radius) ^ 1.5, 0.01)
      nearest, farthest = math.min(nearest, radius), math.max(farthest, radius)
      steepest = math.max(steepest, bankBetween(before, after))
    end
    expect(nearest).toBeNear(66.5, 0.5)
    expect(farthest).toBeNear(95.5, 0.5)
    expect(steepest).toBeNear(3, 0.02)
  end)

  it("turns on when one of its asteroids is destroyed, and follows slow motion", function()
    local belt = scene.spawn { behaviours = { belt = { count = 40, innerRadius = 66, outerRadius = 66 } } }
    local last = object.getChildAt(belt, 39)
    sim.step()
    scene.destroy(object.getChildAt(belt, 3))
    application.setTimeScale(0.5)
    sim.step(2)
    local before = positionOf(last)
    sim.step(60)
    expect(angleBetween(before, positionOf(last))).toBeNear(2.5, 0.01)
  end)

  it("is rebuilt when a save changes it", function()
    sim.save("scenes/main.toml", "[objects.belt.behaviours.belt]\ncount = 20")
    sim.step()
    sim.load("main")
    expect(#scene.findTagged("asteroid")).toBe(20)

    sim.save("scenes/main.toml", "[objects.belt.behaviours.belt]\ncount = 7\ninnerRadius = 40\nouterRadius = 40")
    sim.step()
    local asteroids = scene.findTagged("asteroid")
    expect(#asteroids).toBe(7)
    for _, asteroid in asteroids do
      expect(vector.magnitude(positionOf(asteroid))).toBeNear(40, 0.01)
    end
  end)
end)
