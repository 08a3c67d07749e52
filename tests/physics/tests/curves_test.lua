-- Each family's In curve at a quarter of the way, from Penner's equations.
local AT_A_QUARTER = {
  quad = 1 / 16,
  cubic = 1 / 64,
  quart = 1 / 256,
  quint = 1 / 1024,
  sine = 1 - math.cos(math.pi / 8),
  expo = 2 ^ -7.5,
  circ = 1 - math.sqrt(15 / 16),
  back = 2.70158 / 64 - 1.70158 / 16,
  elastic = -(2 ^ -7.5) * math.sin(-8.25 * 2 * math.pi / 3),
  bounce = 1 - (7.5625 * (0.75 - 2.25 / 2.75) ^ 2 + 0.9375),
}

local t = require("./support")

describe("math.ease", function()
  for family, value in AT_A_QUARTER do
    it(`has {family} curves from exactly 0 to exactly 1, with Out the mirror of In`, function()
      expect(math.ease(`{family}In`, 0.25)).toBeNear(value, 1e-3)
      expect(math.ease(`{family}Out`, 0.75)).toBeNear(1 - value, 1e-3)
      expect(math.ease(`{family}InOut`, 0.5)).toBeNear(0.5, 1e-6)
      expect(math.ease(`{family}InOut`, 0.2) + math.ease(`{family}InOut`, 0.8)).toBeNear(1, 1e-6)
      for _, way in { "In", "Out", "InOut" } do
        local name = family .. way
        expect({ math.ease(name, -3), math.ease(name, 0), math.ease(name, 1), math.ease(name, 3) }).toEqual({
          0,
          0,
          1,
          1,
        })
      end
    end)
  end

  it("is linear by name, and In at double speed for the first half of InOut", function()
    expect(math.ease("linear", 0.375)).toBe(0.375)
    expect(math.ease("cubicInOut", 0.25)).toBeNear(1 / 16, 1e-6)
  end)

  it("suggests the nearest name", function()
    t.rejects("quadOut", math.ease, "quadout", 0.5)
  end)
end)

describe("math.simplexNoise", function()
  it("is smooth, even about 0, within -1 to 1, and varies along each axis", function()
    for _, axis in { t.X, t.Y, t.Z } do
      local sum, low, high = 0, 0, 0
      for step = 1, 2000 do
        local point = vector.create(0.3, 0.6, 0.1) + axis * step * 0.137
        local value = math.simplexNoise(point)
        expect(math.simplexNoise(point + axis * 1e-3)).toBeNear(value, 0.02)
        sum, low, high = sum + value, math.min(low, value), math.max(high, value)
      end
      expect(sum / 2000).toBeNear(0, 0.1)
      t.between(low, -1, -0.4)
      t.between(high, 0.4, 1)
    end
  end)

  it("depends on its seed, by default 0, and not on the random streams", function()
    local value = math.simplexNoise(0.5, 1.25, 2.125)
    math.randomseed(99)
    expect(math.simplexNoise(vector.create(0.5, 1.25, 2.125), 0)).toBe(value)
    expect(math.simplexNoise(0.5, 1.25, 2.125, 1)).never.toBe(value)
  end)

  it("stays in range far from the origin, and is refused past its end", function()
    for power = 3, 7 do
      t.between(math.simplexNoise(3 * 10 ^ power, -(10 ^ power), 0.3), -1, 1)
    end
    t.rejects("too far out", math.simplexNoise, 1e9, 0, 0)
  end)

  it("refuses a seed that is not whole", function()
    t.rejects("whole", math.simplexNoise, 0, 0, 0, 0.5)
  end)
end)
