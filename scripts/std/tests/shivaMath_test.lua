local shivaMath = require("@std/shivaMath")

describe("shivaMath", function()
  it("takes degrees", function()
    expect(shivaMath.sin(30)).toBeNear(0.5, 1e-12)
    expect(shivaMath.cos(120)).toBeNear(-0.5, 1e-12)
    expect(shivaMath.tan(-45)).toBeNear(-1, 1e-12)
  end)

  it("gives degrees", function()
    expect(shivaMath.asin(0.5)).toBeNear(30, 1e-9)
    expect(shivaMath.acos(0.5)).toBeNear(60, 1e-9)
    expect(shivaMath.atan(1)).toBeNear(45, 1e-9)
    expect(shivaMath.atan2(1, -1)).toBeNear(135, 1e-9)
  end)

  it("clamps the arguments of asin and acos", function()
    expect({ shivaMath.asin(1.001), shivaMath.asin(-7) }).toEqual({ 90, -90 })
    expect({ shivaMath.acos(1.001), shivaMath.acos(-7) }).toEqual({ 0, 180 })
  end)

  it("keeps the sign in mod", function()
    expect(shivaMath.mod(7.5, 2)).toBe(1.5)
    expect(shivaMath.mod(-7, 3)).toBe(-1)
  end)

  it("cuts toward zero in trunc", function()
    expect(shivaMath.trunc(2.9)).toBe(2)
    expect(shivaMath.trunc(-2.9)).toBe(-2)
    expect(shivaMath.trunc(3.14159, 3)).toBe(3.141)
    expect(shivaMath.trunc(0.29, 2)).toBe(0.29)
  end)

  it("passes the rest of math through, and leaves math alone", function()
    for name in math do
      expect(shivaMath[name]).never.toBe(nil)
    end
    expect(shivaMath.vectorLength(3, 4, 0)).toBe(5)
    expect(shivaMath.kPi).toBe(math.pi)
    expect(math.sin(math.pi / 2)).toBe(1)
  end)

  it("is frozen", function()
    expect(function()
      shivaMath.sin = math.sin
    end).toThrow()
  end)
end)

describe("shivaMath.random", function()
  it("gives real numbers that follow the run's seed", function()
    local stream = math.newRandom(application.getSeed())
    for _ = 1, 100 do
      local n = shivaMath.random(-2, 3)
      expect(n).toBe(stream:randomRange(-2, 3))
      assert(n >= -2 and n < 3 and n % 1 ~= 0, `{n} is not a real number from -2 to 3`)
    end
  end)

  it("starts again from resetRandomSeed", function()
    shivaMath.resetRandomSeed(42)
    expect(shivaMath.random(0, 1)).toBe(math.newRandom(42):randomRange(0, 1))
  end)

  it("does not disturb the pack's stream", function()
    math.randomseed(7)
    local undisturbed = math.random()
    math.randomseed(7)
    shivaMath.resetRandomSeed(1)
    shivaMath.random(0, 1)
    expect(math.random()).toBe(undisturbed)
  end)
end)
