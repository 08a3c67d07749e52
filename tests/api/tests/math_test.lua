local support = require("./support")
local v = vector.create

describe("math", function()
  for _, case in
    {
      { "vectorAdd", { 1, 2, 3, 10, 20, 30 }, { 11, 22, 33 } },
      { "vectorSubtract", { v(1, 2, 3), 10, 20, 30 }, { -9, -18, -27 } },
      { "vectorDotProduct", { 1, 2, 3, v(4, -5, 6) }, { 12 } },
      { "vectorCrossProduct", { v(1, 2, 3), v(4, 5, 6) }, { -3, 6, -3 } },
      { "vectorReflect", { 1, -2, 3, 0, 5, 0 }, { 1, 2, 3 } },
      { "vectorReflect", { 1, -2, 3, 0, 0, 0 }, { 1, -2, 3 } },
      { "vectorInterpolate", { 0, 10, 2, 4, 20, 2, 0.25 }, { 1, 12.5, 2 } },
      { "vectorInterpolate", { 0, 0, 0, 1, 2, 3, 2 }, { 2, 4, 6 } },
      { "vectorLength", { 2, -3, 6 }, { 7 } },
      { "vectorNormalize", { 3, 0, -4 }, { 0.6, 0, -0.8 } },
      { "vectorNormalize", { 3e30, 0, -4e30 }, { 0.6, 0, -0.8 } },
      { "vectorNormalize", { 0, 0, 0 }, { 0, 0, 0 } },
      { "vectorScale", { 1, 2, 3, -2 }, { -2, -4, -6 } },
      { "vectorSetLength", { 3, 0, 4, 10 }, { 6, 0, 8 } },
      { "vectorSetLength", { 0, 0, 0, 10 }, { 0, 0, 0 } },
      { "interpolate", { 10, 20, 0.3 }, { 13 } },
      { "interpolate", { 10, 20, -1 }, { 0 } },
      { "roundToNearestInteger", { 2.4 }, { 2 } },
      { "roundToNearestInteger", { 2.5 }, { 3 } },
      { "roundToNearestInteger", { -2.5 }, { -3 } },
      { "quaternionFromTo", { 2, 0, 0, 0, 5, 0 }, { 0, 0, math.sqrt(0.5), math.sqrt(0.5) } },
      { "quaternionFromTo", { 1, 2, 3, 2, 4, 6 }, { 0, 0, 0, 1 } },
      { "quaternionFromTo", { 0, 0, 0, 1, 0, 0 }, { 0, 0, 0, 1 } },
    }
  do
    local name, arguments, results = table.unpack(case)
    it(`{name} gives {table.concat(results, ", ")}`, function()
      expect({ math[name](table.unpack(arguments)) }).toBeNear(results, 1e-6)
    end)
  end

  -- The weights of a, b, c and d at t = 0, 1/4 and 1.
  for name, weights in
    {
      evaluateBezier = { { 1, 0, 0, 0 }, { 27 / 64, 27 / 64, 9 / 64, 1 / 64 }, { 0, 0, 0, 1 } },
      evaluateCatmullRom = { { 0, 1, 0, 0 }, { -9 / 128, 111 / 128, 29 / 128, -3 / 128 }, { 0, 0, 1, 0 } },
      evaluateBSpline = {
        { 1 / 6, 4 / 6, 1 / 6, 0 },
        { 27 / 384, 235 / 384, 121 / 384, 1 / 384 },
        { 0, 1 / 6, 4 / 6, 1 / 6 },
      },
    }
  do
    it(`{name} weighs its four points by the curve's basis`, function()
      local curve = math[name]
      for index, t in { 0, 0.25, 1 } do
        local found = { curve(1, 0, 0, 0, t), curve(0, 1, 0, 0, t), curve(0, 0, 1, 0, t), curve(0, 0, 0, 1, t) }
        expect(found).toBeNear(weights[index], 1e-9)
      end
    end)
  end

  it("quaternionFromTo turns a onto b when they are opposite, nearly so, or nearly the same", function()
    for _, a in { v(1, 0, 0), v(0, 1, 0), v(0, 0, -1), v(1, 2, 3) } do
      for _, b in { -a, -a + v(1e-4, 2e-4, -1e-4), a + v(1e-4, 2e-4, -1e-4) } do
        local h = scene.spawn {}
        object.setRotationQuaternion(h, math.quaternionFromTo(a, b))
        local turned = v(object.transformVector(h, vector.normalize(a), "local", "global"))
        expect(turned).toBeNear(vector.normalize(b), 1e-5)
      end
    end
  end)

  it("has its constants", function()
    expect({ math.kPi, math.kInfinity }).toEqual({ math.pi, math.huge })
    expect(math.kEpsilon > 0 and math.kEpsilon < 1e-3).toBe(true)
  end)
end)

describe("random:", function()
  local function draws(draw, ...)
    local numbers = {}
    for index = 1, 600 do
      numbers[index] = draw(...)
    end
    return numbers
  end

  local function setOf(numbers)
    local set = {}
    for _, number in numbers do
      set[number] = true
    end
    return set
  end

  local function fills(numbers, low, high)
    table.sort(numbers)
    expect(numbers[1] >= low and numbers[600] < high).toBe(true)
    expect({ numbers[1], numbers[300], numbers[600] }).toBeNear({ low, (low + high) / 2, high }, (high - low) / 10)
  end

  it("math.random is as Lua's", function()
    fills(draws(math.random), 0, 1)
    expect(setOf(draws(math.random, 3))).toEqual(setOf { 1, 2, 3 })
    expect(setOf(draws(math.random, -1, 1))).toEqual(setOf { -1, 0, 1 })
    expect(math.random(7, 7)).toBe(7)
  end)

  it("an empty interval is an error", function()
    expect(support.try("math.random", 0)).toContain("invalid argument #1 to 'random' (interval is empty)")
    expect(support.try("math.random", 2, 1)).toContain("invalid argument #2 to 'random' (interval is empty)")
  end)

  it("randomRange gives real numbers", function()
    fills(draws(math.randomRange, -0.25, 0.5), -0.25, 0.5)
  end)

  it("randomseed starts the pack's stream again", function()
    math.randomseed(1)
    local first = draws(math.random)
    math.randomseed(2)
    expect(draws(math.random)).never.toEqual(first)
    math.randomseed(1)
    expect(draws(math.random)).toEqual(first)
  end)

  it("newRandom gives the same numbers for the same seed, whatever else is drawn", function()
    local a, b, c = math.newRandom(7), math.newRandom(7), math.newRandom(8)
    local first = draws(a.random, a)
    expect(draws(math.random)).never.toEqual(first)
    expect(draws(c.random, c)).never.toEqual(first)
    expect(draws(b.random, b)).toEqual(first)
    expect(setOf(draws(a.random, a, 4, 5))).toEqual(setOf { 4, 5 })
    fills(draws(a.randomRange, a, 2, 3), 2, 3)
  end)

  it("a stream's method called with a dot gets advice", function()
    local _, message = pcall(math.newRandom(1).random, 1, 6)
    support.explains(message, ":random")
  end)
end)
