local t = require("./support")

local A = "behaviours/a.lua"

describe("a saved behaviour", function()
  it("takes effect at the next tick, before its frames, on every instance", function()
    t.behaviour("a", "function M:word() return 'old' end function M:onEnterFrame() note('old') end")
    local first = t.spawn("a")
    t.spawn("a")
    sim.save(A, t.lua("function M:word() return 'new' end function M:onEnterFrame() note('new') end"))
    expect(first:word()).toBe("old")
    sim.step()
    expect(first:word()).toBe("new")
    t.expectTrace("new", "new")
  end)

  it("keeps self and all that is in it", function()
    t.behaviour("a", "M.properties = { speed = 1 } M.state = { count = 0 }")
    local self, bag = t.spawn("a"), {}
    self.speed, self.count, self.bag = 2, 3, bag
    t.behaviour("a", "M.properties = { speed = 1 } M.state = { count = 9, bag = {} }")
    expect(t.selfOf("a", "a")).toBe(self)
    expect({ self.speed, self.count }).toEqual({ 2, 3 })
    expect(self.bag).toBe(bag)
  end)

  it("gives each self its own copy of the properties and state that it lacks", function()
    t.behaviour("a", "")
    local first, second = t.spawn("a"), t.spawn("a")
    first.lit, first.speed = false, 7
    t.behaviour("a", "M.properties = { speed = 2 } M.state = { lit = true, bag = { inner = { 1 } } }")
    expect({ first.lit, first.speed, second.lit, second.speed }).toEqual({ false, 7, true, 2 })
    first.bag.inner[1] = 5
    expect(second.bag).toEqual({ inner = { 1 } })
  end)

  it("leaves the state that self has, though its start has changed", function()
    t.behaviour("a", "M.state = { lives = 3 }")
    local self = t.spawn("a")
    t.edit(A, "3", "5")
    expect({ self.lives, t.spawn("a").lives }).toEqual({ 3, 5 })
  end)

  it("runs the new onReload once, on a filled self, before the frame, and not onInit", function()
    t.behaviour("a", "function M:onReload() note('old') end")
    t.spawn("a")
    t.behaviour(
      "a",
      [[M.state = { word = "reload" }
      function M:onInit() note("init") end
      function M:onReload() note(self.word) end
      function M:onEnterFrame() note("frame") end]]
    )
    sim.step()
    t.expectTrace("reload", "frame", "frame")
  end)

  it("runs onReload on neither other behaviours nor destroyed objects", function()
    t.behaviour("a", "function M:onReload() note('a') end")
    t.spawn("probe")
    t.spawn("a")
    scene.destroy(t.spawn("a").object)
    t.clearTrace()
    t.edit(A, "'a'", "'new'")
    t.expectTrace("new")
  end)

  it("gives what onReload spawns an onInit and no onReload", function()
    t.behaviour("a", "function M:onInit() note('init') end")
    t.spawn("a")
    t.edit(A, "return", "function M:onReload() note('reload') scene.spawn { behaviours = { a = {} } } end return")
    t.expectTrace("init", "reload", "init")
  end)

  it("loses the handlers and methods that were taken out, and gains new ones", function()
    t.behaviour("a", "function M:onEnterFrame() note('frame') end function M:onPing() note('ping') end")
    local self = t.spawn("a")
    t.behaviour("a", "function M:onLateFrame() note('late') end")
    scene.broadcast("onPing")
    sim.step()
    t.expectTrace("late", "late")
    expect(self.onPing).toBe(nil)
  end)

  it("counts only as its last save of a tick", function()
    t.behaviour("a", "")
    t.spawn("a")
    sim.save(A, "half a th")
    sim.save(A, t.lua("note('second')"))
    t.behaviour("a", "note('last')")
    t.expectTrace("last")
  end)

  it("may come with a BOM and CRLF", function()
    t.behaviour("a", "")
    local self = t.spawn("a")
    t.save(A, "\239\187\191return {\r\n  state = { word = 'é' },\r\n}\r\n")
    expect(self.word).toBe("é")
  end)

  it("takes effect while the game is paused", function()
    t.behaviour("a", "")
    t.spawn("a")
    application.setPaused(true)
    t.behaviour("a", "function M:onReload() note('reload') end function M:onEnterFrame() note('frame') end")
    t.expectTrace("reload")
  end)

  it("runs in its new order from that tick, instances in theirs", function()
    local body = "M.order = %d M.properties = { id = '' } function M:onEnterFrame() note(self.id) end"
    t.behaviour("a", body:format(0))
    t.behaviour("b", body:format(0))
    t.spawn("a", { id = "a1" })
    t.spawn("b", { id = "b" })
    t.spawn("a", { id = "a2" })
    sim.step()
    t.expectTrace("a1", "a2", "b")
    t.behaviour("a", body:format(1))
    t.expectTrace("b", "a1", "a2")
  end)

  it("starts and stops getting frames in a pause as whilePaused changes", function()
    t.behaviour("a", "M.whilePaused = false function M:onEnterFrame() note('frame') end")
    t.spawn("a")
    application.setPaused(true)
    t.edit(A, "false", "true")
    t.expectTrace("frame")
    t.edit(A, "true", "false")
    t.expectTrace()
  end)

  it("starts its file-level locals and its globals afresh", function()
    t.behaviour("a", "local n = 0 function M:bump() n += 1 g = (g or 0) + 1 return { n, g } end -- one")
    local self = t.spawn("a")
    self:bump()
    expect(self:bump()).toEqual({ 2, 2 })
    t.edit(A, "one", "two")
    expect(self:bump()).toEqual({ 1, 1 })
  end)
end)

describe("script.keep", function()
  local function keeper(name, initial)
    t.save(`lib/{name}.lua`, `return script.keep("memo", {initial})`)
    return require(name)
  end

  it("gives the same table after a save, with the fields that it lacks filled in", function()
    local kept = keeper("m", "{ count = 0, lit = true }")
    kept.count, kept.lit = 4, false
    expect(keeper("m", "{ count = 1, lit = true, best = 2 }")).toBe(kept)
    expect(kept).toEqual({ count = 4, lit = false, best = 2 })
  end)

  it("does not refill a list that was used up", function()
    table.clear(keeper("m", "{ 1, 2 }"))
    expect(keeper("m", "{ 1, 2, 3 }")).toEqual({})
  end)

  it("has names of its own in each file", function()
    expect(keeper("m", "{}")).never.toBe(keeper("n", "{}"))
  end)

  it("keeps a requirer's table when its module is saved", function()
    t.save("lib/m.lua", "return 1")
    t.behaviour("a", "local kept = script.keep('sum', { n = 0 }) kept.n += require('m') note(kept.n)")
    t.save("lib/m.lua", "return 10")
    t.expectTrace(1, 11)
  end)

  it("keeps nothing from a bad save", function()
    local kept = keeper("m", "{ count = 0 }")
    t.save("lib/m.lua", "script.keep('memo', { best = 1 }) script.keep('more', { n = 1 }) error('unfinished')")
    t.expectError("unfinished")
    expect(kept).toEqual({ count = 0 })
    t.save("lib/m.lua", "return script.keep('more', { n = 2 })")
    expect(require("m")).toEqual({ n = 2 })
  end)
end)
