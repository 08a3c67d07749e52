local support = require("./support")

-- The value of a Lua expression in a file that is not a test.
local function evaluate(expression)
  expect(support.save { ["lib/evaluated.lua"] = `return \{ {expression} }` }).toBe("")
  return require("evaluated")[1]
end

-- What is reported when a handler runs this statement, on line 2.
local function reportOf(statement)
  support.save { ["behaviours/trial.lua"] = `return \{ onInit = function(self)\n{statement}\nend }` }
  scene.spawn { behaviours = { trial = {} } }
  return table.concat(sim.takeErrors(), "\n")
end

local function presenceOf(names)
  local fields = string.gsub(names, "[%w_.]+", '["%0"] = %0 ~= nil,')
  return evaluate(`\{ {fields} }`)
end

describe("globals:", function()
  it("scripts have Luau's safe libraries", function()
    local names = [[assert error getmetatable ipairs next pairs pcall print rawequal rawget rawlen rawset require select
      setmetatable tonumber tostring type typeof unpack xpcall bit32 buffer coroutine string table utf8 vector
      _G loadstring newproxy]]
    for name, present in presenceOf(names) do
      expect({ name, present }).toEqual({ name, true })
    end
  end)

  it("scripts have no files, clock, other files' globals, collector or test tools", function()
    local names = [[io os _ENV package dofile loadfile load getfenv setfenv collectgarbage gcinfo
      sim describe it expect beforeEach afterEach]]
    for name, present in presenceOf(names) do
      expect({ name, present }).toEqual({ name, false })
    end
  end)

  it("debug has only traceback and info", function()
    local members = {}
    for name in evaluate("debug") do
      members[name] = true
    end
    expect(members).toEqual({ info = true, traceback = true })
  end)

  it("no API table or library can be written to", function()
    local tables = table.clone(support.modules)
    tables.string, tables.table, tables.vector = string, table, vector
    for name, value in { strings = "", handles = scene.spawn {} } do
      tables[name] = getmetatable(value)
    end
    for _, module in tables do
      for _, key in { "extra", (next(module)) } do
        expect(function()
          module[key] = 1
        end).toThrow("readonly")
      end
      expect((pcall(rawset, module, "extra", 1))).toBe(false)
      expect((pcall(setmetatable, module, {}))).toBe(false)
    end
  end)

  it("one that a file assigns is seen by that file alone", function()
    support.save {
      ["lib/setter.lua"] = "score = 1\nscene = 2\nreturn function() score += 1 return score, scene end",
      ["lib/getter.lua"] = "return function() return score, scene end",
    }
    expect({ require("setter")() }).toEqual({ 2, 2 })
    expect({ require("getter")() }).toEqual({ [2] = scene })
  end)

  it("tostring tells tables apart, with no address that would differ between runs", function()
    local a, b = {}, {}
    expect(tostring(a)).toBe(tostring(a))
    expect(tostring(a)).never.toBe(tostring(b))
    -- The last digits count what the file has made.
    for _, text in { tostring(b), `{b}`, string.format("%*", b) } do
      expect(tonumber(text:sub(-6), 16) - tonumber(tostring(a):sub(-6), 16)).toBeNear(1, 1)
    end
  end)

  for _, case in
    {
      { "local now = os.time()", "application.getTotalFrameTime" },
      { "io.open('save.txt')", "require" },
      { "object.speed = 1", "a table of your own" },
      { "object.getTranslaton(self.object)", "getTranslation" },
      { "local x = self.object.x", "object functions" },
      { "object.getName(self)", "self.object" },
    }
  do
    it(`{case[1]} gets advice`, function()
      support.explains(reportOf(case[1]), "api/behaviours/trial.lua:2", case[2])
    end)
  end
end)

describe("script:", function()
  it("keep gives the first table again, with the fields that it lacks", function()
    local first = { score = 1 }
    expect(script.keep("tally", first)).toBe(first)
    expect(script.keep("tally", { score = 0, lives = 3 })).toBe(first)
    expect(first).toEqual({ score = 1, lives = 3 })
  end)

  it("keep has a table for each name in each file", function()
    script.keep("tally", { score = 1 })
    expect(script.keep("other", {})).toEqual({})
    expect(evaluate('script.keep("tally", {})')).toEqual({})
  end)

  it("keep takes only a table", function()
    support.rejects("a table", "script.keep", "tally", 0)
  end)

  it("hasPack knows the loaded packs", function()
    for name, loaded in { api = true, ["api-base"] = true, std = true, absent = false, [""] = false } do
      expect({ name, script.hasPack(name) }).toEqual({ name, loaded })
    end
  end)
end)
