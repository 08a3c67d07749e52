local t = require("./support")

local BASE = "lib/base.lua"

-- `a` requires `left` and `right`, which both require `base`.
local function diamond()
  t.save(BASE, t.lua("note('base') M.n = 1"))
  t.save("lib/left.lua", t.lua("M.n = require('base').n * 10 note('left')"))
  t.save("lib/right.lua", t.lua("M.n = require('./base').n * 100 assert(M.n < 900, 'too much') note('right')"))
  t.behaviour(
    "a",
    [[local sum = require("left").n + require("right").n
    note("a")
    function M:sum() return sum end
    function M:onReload() note("reload") end]]
  )
  local self = t.spawn("a")
  t.clearTrace()
  return self
end

describe("a living instance of a saved module's class runs the new methods, where the class is", function()
  for name, text in
    {
      ["the module"] = "M.__index = M function M.new() return setmetatable({}, M) end function M:speed() return 1 end",
      ["behind a metatable of its own"] = [[function M.new() return setmetatable({}, { __index = M }) end
        function M:speed() return 1 end]],
      ["a local of the module"] = [[local Dog = {} Dog.__index = Dog function Dog:speed() return 1 end
        function M.new() return setmetatable({}, Dog) end]],
      ["a base class"] = [[local Base = {} Base.__index = Base function Base:speed() return 1 end
        M.__index = M setmetatable(M, Base) function M.new() return setmetatable({}, M) end]],
    }
  do
    it(name, function()
      t.save("lib/dog.lua", t.lua(text))
      t.behaviour("a", [[local Dog = require("dog") function M:onInit() self.pack = { [Dog.new()] = true } end]])
      local dog = next(t.spawn("a").pack)
      for speed = 2, 3 do
        t.edit("lib/dog.lua", `return {speed - 1}`, `return {speed}`)
        expect(dog:speed()).toBe(speed)
      end
      t.edit("lib/dog.lua", "return 3", "return 4 +")
      t.expectError("lib/dog.lua")
      expect(dog:speed()).toBe(3)
    end)
  end
end)

describe("a saved module", function()
  it("is run again, then each of its requirers at any remove, once", function()
    local self = diamond()
    t.edit(BASE, "n = 1", "n = 2")
    t.expectTrace("base", "left", "right", "a", "reload")
    expect(self:sum()).toBe(220)
  end)

  it("does not run what it requires, nor their other requirers", function()
    local self = diamond()
    t.edit("lib/left.lua", "* 10", "* 20")
    t.expectTrace("left", "a", "reload")
    expect(self:sum()).toBe(120)
  end)

  it("runs each file once when its requirers are saved in the same tick", function()
    diamond()
    t.saveAll {
      [BASE] = t.lua("note('base') M.n = 2"),
      ["behaviours/a.lua"] = t.lua("require('left') require('right') note('a')"),
    }
    t.expectTrace("base", "left", "right", "a")
  end)

  it("reaches its requirers at every save, not just the first", function()
    local self = diamond()
    for n = 2, 4 do
      t.edit(BASE, `n = {n - 1}`, `n = {n}`)
      expect(self:sum()).toBe(110 * n)
    end
  end)

  it("leaves alone a file that no longer requires it", function()
    diamond()
    t.behaviour("a", "function M:onReload() note('reload') end")
    t.clearTrace()
    t.edit("lib/left.lua", "* 10", "* 20")
    t.expectTrace("left")
  end)

  it("reaches a handler that requires it as it runs", function()
    t.save(BASE, "return 'old'")
    t.behaviour("a", "function M:onEnterFrame() note(require('base')) end")
    t.spawn("a")
    sim.step()
    t.save(BASE, "return 'new'")
    t.expectTrace("old", "new")
  end)

  it("changes the defaults that are worked out from it", function()
    t.save(BASE, "return 1")
    t.behaviour("a", "M.properties = { speed = require('base') }")
    local self = t.spawn("a")
    t.save(BASE, "return 2")
    expect(self.speed).toBe(2)
  end)

  it("may be a behaviour that another inherits from", function()
    t.behaviour("a", "M.properties = { speed = 1 } function M:word() return 'old' end")
    t.behaviour("heir", "setmetatable(M, { __index = require('./a') })")
    local heir = t.spawn("heir")
    t.behaviour("a", "M.properties = { speed = 2 } function M:word() return 'new' end")
    expect({ heir.speed, heir:word() }).toEqual({ 2, "new" })
  end)

  it("may go on returning nothing", function()
    t.save(BASE, "require('trace').note(1)")
    t.edit(BASE, "1", "2")
    t.expectTrace(1, 2)
  end)
end)

describe("a module that makes a requirer throw", function()
  it("is a bad save, and every file keeps its last good value", function()
    local self = diamond()
    local base, left = require("base"), require("left")
    t.edit(BASE, "n = 1", "n = 9")
    t.expectError("reload/lib/right.lua:1", "too much")
    expect(t.clearTrace()).never.toContain("reload")
    expect(require("base")).toBe(base)
    expect(require("left")).toBe(left)
    expect(self:sum()).toBe(110)
  end)

  it("still reaches all its requirers when it is mended", function()
    local self = diamond()
    t.edit(BASE, "n = 1", "n = 9")
    t.expectError("too much")
    t.clearTrace()
    t.edit(BASE, "n = 9", "n = 3")
    t.expectTrace("base", "left", "right", "a", "reload")
    expect(self:sum()).toBe(330)
  end)

  it("leaves the behaviours that took it well in their old code too", function()
    t.save(BASE, "return 1")
    t.behaviour("a", "M.properties = { n = require('base') } M.copy = require('base')")
    t.behaviour("b", "M.copy = require('base') + 1")
    local self = t.spawn("a")
    t.spawn("b")
    t.save(BASE, "return true")
    t.expectError("reload/behaviours/b.lua:1")
    expect({ self.n, self.copy, t.spawn("a").n }).toEqual({ 1, 1, 1 })
  end)

  it("is a bad save if it closes a circle of requires", function()
    local self = diamond()
    t.edit(BASE, "M.n = 1", "M.n = 2 require('left')")
    t.expectError("lib/base.lua", "lib/left.lua")
    expect(self:sum()).toBe(110)
  end)
end)
