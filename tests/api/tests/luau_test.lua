-- Scripts are plain Luau: their text is compiled as it was saved, and the library gives its own results and errors.
-- These tests pass what the linter would refuse, such as a string for a number.
--# selene: allow(incorrect_standard_library_use)

local function failureOf(...)
  local succeeded, message = pcall(...)
  assert(not succeeded, "it did not fail")
  return message
end

describe("the library", function()
  it("takes numerals, and ignores spare arguments", function()
    for _, name in { "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log10" } do
      expect(math[name]("0.5", "a key", {})).toBe(math[name](0.5))
    end
    expect({ math.pow("2", "3"), math.log("8", "2"), math.atan2("0", "1"), math.random("3", "3") }).toEqual { 8, 3, 0, 3 }
    expect(table.move({ 7 }, 1.5, 2e6, 1, {})[1]).toBe(7)
  end)

  it("gives its own errors", function()
    expect(failureOf(math.sin, {})).toBe("invalid argument #1 to 'sin' (number expected, got table)")
    expect(failureOf(math.pow, 2)).toBe("missing argument #2 to 'pow' (number expected)")
    expect(failureOf(math.random, {})).toBe("invalid argument #1 to 'random' (number expected, got table)")
    expect(failureOf(math.random, 1, 2, 3)).toBe("wrong number of arguments")
    expect(failureOf(table.sort, { 1, "a", 2 })).never.toContain("[orrery]")
  end)

  it("raises to a power alike by `^` and by math.pow", function()
    local random = math.newRandom(1)
    for _ = 1, 1000 do
      local base, power = random:randomRange(0, 100), random:randomRange(-5, 5)
      expect(base ^ power).toBe(math.pow(base, power))
    end
  end)
end)

describe("a script's text", function()
  it("keeps its strings as they were written", function()
    -- The formatter cannot read this line, so it is saved as a module.
    sim.save("lib/strings.lua", "local _, text = `x\\z`, `vector.one * dt + 1` --`\nreturn text")
    sim.step()
    expect(require("strings")).toBe("vector.one *" .. " dt + 1")
  end)

  it("may give the API's names to tables of its own", function()
    sim.save("lib/own.lua", "local math = { vectorScale = unpack } return vector.create(math.vectorScale({ 1, 2, 3 }))")
    sim.save("lib/global.lua", "math = { vectorScale = unpack } return vector.create(math.vectorScale({ 4, 5, 6 }))")
    sim.step()
    expect({ require("own"), require("global") }).toEqual { vector.create(1, 2, 3), vector.create(4, 5, 6) }
  end)

  it("fails at the line of a call within a call", function()
    local line = debug.info(1, "l")
    expect(function()
      return vector.create(
        -- The call is on the next line.
        object.getTranslation("thing")
      )
    end).toThrow(`luau_test.lua:{line + 4}: object.getTranslation: object (argument 1) must be an object`)
  end)
end)
