-- `vector.create` of an API call is compiled as one call. These check that a script cannot tell.

local function pack(x, y, z)
  return vector.create(x, y, z)
end

describe("vector.create of a call", function()
  it("gives one vector, with the same bits as its three numbers do", function()
    local thing = scene.spawn { translation = { 0.1, -0, 1e11 }, rotation = { 10, 20, 30 } }
    expect({ vector.create(object.getTranslation(thing)) }).toEqual { pack(object.getTranslation(thing)) }
    expect(vector.create(object.getRotation(thing))).toBe(pack(object.getRotation(thing)))
    local extreme = vector.create(math.vectorScale(0, 1 / 3, 1e30, -1e30))
    expect(tostring(extreme)).toBe(tostring(pack(math.vectorScale(0, 1 / 3, 1e30, -1e30))))
  end)

  it("fails with the function's name, at the line of the call", function()
    local line = debug.info(1, "l")
    expect(function()
      return vector.create(
        -- The call is on the next line.
        object.getTranslation("thing")
      )
    end).toThrow(`packing_test.lua:{line + 4}: object.getTranslation: object (argument 1) must be an object`)
  end)

  it("may stand as a statement, and calls a table of the script's own that has the API's name", function()
    sim.save("lib/statement.lua", "if true then vector.create(math.vectorScale(1, 2, 3, 2)) end return 'ran'")
    sim.save("lib/own.lua", "local math = { vectorScale = unpack } return vector.create(math.vectorScale({ 1, 2, 3 }))")
    sim.save("lib/global.lua", "math = { vectorScale = unpack } return vector.create(math.vectorScale({ 4, 5, 6 }))")
    sim.step()
    expect({ require("statement"), require("own"), require("global") }).toEqual { "ran", pack(1, 2, 3), pack(4, 5, 6) }
  end)
end)
