-- The habits of Lua libraries that are written for other engines.

local support = require("./support")

local function save(files)
  expect(support.save(files)).toBe("")
end

describe("libraries:", function()
  it("a module gets its name as it was required, and again after a save", function()
    save { ["lib/kit/part.lua"] = "return { name = ... }" }
    save { ["lib/kit/part.lua"] = "return { name = ..., version = 2 }" }
    expect(require("kit.part").name).toBe("kit.part")
  end)

  it("a folder stands for its init file, which finds its parts by its own name", function()
    save {
      ["lib/kit/part.lua"] = "return { sibling = (...):gsub('part$', '') .. 'other' }",
      ["lib/kit/init.lua"] = "return { name = ..., part = require(... .. '.part') }",
    }
    expect(require("kit")).toEqual { name = "kit", part = { sibling = "kit.other" } }
    expect(require("kit/init")).toBe(require("kit"))
    expect(require("../lib/kit")).toBe(require("kit"))
  end)

  it("a file comes before a folder of its name", function()
    save { ["lib/kit/init.lua"] = "return 'folder'", ["lib/kit.lua"] = "return 'file'" }
    expect(require("kit")).toBe("file")
  end)

  it("_G is the file's own globals, with the API behind them", function()
    save {
      ["lib/first.lua"] = [[
        plain = 1
        _G.exported = _G.plain + 1
        _G.tostring = function() return "mine" end
        return { exported, tostring(1), _G.math == math, rawget(_G, "love") == nil }]],
      ["lib/second.lua"] = "require('first') return { _G.exported == nil, tostring(1) }",
    }
    expect(require("first")).toEqual { 2, "mine", true, true }
    expect(require("second")).toEqual { true, "1" }
  end)

  it("loadstring shares the calling file's globals, as they change", function()
    save {
      ["lib/filters.lua"] = [[
        count = 1
        local read = loadstring("return count, ...", "=filter")
        loadstring("count += 1")()
        return { count, read("given") }]],
    }
    expect(require("filters")).toEqual { 2, 2, "given" }
  end)

  it("loadstring returns a mistake, and what it made names the file when it fails", function()
    local made, problem = loadstring("return return")
    expect(made).toBe(nil)
    expect(problem).toContain("libraries_test.lua (loadstring):1: ")
    expect(loadstring("\nerror('boom')")).toThrow("libraries_test.lua (loadstring):2: boom")
    expect(function()
      -- selene: allow(incorrect_standard_library_use)
      loadstring({})
    end).toThrow("text (argument 1) must be a string")
  end)

  it("a proxy takes a metatable, and is a key that keeps its place", function()
    local proxy = newproxy(true)
    getmetatable(proxy).__len = function()
      return 7
    end
    expect({ #proxy, type(proxy), getmetatable(newproxy()) }).toEqual { 7, "userdata" }
    expect(function()
      object.getName(proxy)
    end).toThrow("must be an object")
  end)
end)
