local t = require("./support")

local A = "behaviours/a.lua"

-- `work` throws on line 1 in an instance that is `faulty`, and line 2 calls it. A test's own lines start at 3.
local function flawed(body)
  t.behaviour("a", [[local function check(self) if self.faulty then error("boom") end end
    function M:work() check(self) note(self.id) end M.properties = { id = "", faulty = false }
    ]] .. body)
end

local function trio()
  return t.spawn("a", { id = "first" }), t.spawn("a", { id = "bad", faulty = true }), t.spawn("a", { id = "last" })
end

local GO = "function M:onGo() self:work() end "

-- Each does its work once by the end of the first tick.
local PLACES = {
  onInit = "function M:onInit() self:work() end",
  onEnterFrame = "function M:onEnterFrame() if application.getTick() == 2 then self:work() end end",
  onLateFrame = "function M:onLateFrame() if application.getTick() == 2 then self:work() end end",
  ["a sent event"] = GO .. "function M:onInit() object.sendEvent(self.object, 'a', 'onGo') end",
  ["a posted event"] = GO .. "function M:onInit() object.postEvent(self.object, 0, 'a', 'onGo') end",
  ["a timer"] = GO .. "function M:onInit() timer.after(self, 0, 'onGo') end",
  ["a task's start"] = "function M:onInit() task.spawn(self, function() self:work() end) end",
  ["a task that waited"] = "function M:onInit() task.spawn(self, function() task.wait() self:work() end) end",
}

describe("an error", function()
  for place, body in PLACES do
    it(`in {place} has its line and a traceback, and rests that instance alone`, function()
      flawed(body .. " function M:onPing() note(self.id) end")
      trio()
      sim.step()
      t.expectError("boom", "reload/behaviours/a.lua:1", "reload/behaviours/a.lua:2", "reload/behaviours/a.lua:3")
      t.expectTrace("first", "last")
      scene.broadcast("onPing")
      sim.step()
      t.expectTrace("first", "last")
    end)
  end

  it("in onReload does not undo the save, or hold up the others", function()
    flawed("")
    trio()
    flawed("function M:onReload() self:work() end function M:onEnterFrame() note('frame') end")
    t.expectError("boom")
    t.expectTrace("first", "last", "frame", "frame")
  end)

  it("in onDestroy keeps neither the object nor the others from going", function()
    flawed("function M:onDestroy() self:work() end")
    local first, bad, last = trio()
    for _, self in { first, bad, last } do
      scene.destroy(self.object)
    end
    sim.step()
    t.expectError("boom")
    t.expectTrace("first", "last")
    expect(function()
      object.getTranslation(bad.object)
    end).toThrow("was destroyed")
  end)

  it("in an immediate event is the receiver's, and the sender goes on", function()
    flawed(GO)
    t.behaviour("b", "function M:onEnterFrame() object.sendEventImmediate(scene.find('a'), 'a', 'onGo') note('b') end")
    t.spawn("a", { faulty = true })
    t.spawn("b")
    sim.step(2)
    t.expectError("boom")
    t.expectTrace("b", "b")
  end)

  it("in a method that is called directly is the caller's", function()
    flawed("function M:onLateFrame() note('a') end")
    t.behaviour("b", "function M:onEnterFrame() note('b') object.getBehaviour(scene.find('a'), 'a'):work() end")
    t.spawn("a", { faulty = true })
    t.spawn("b")
    sim.step(2)
    t.expectError("boom", "reload/behaviours/b.lua:1")
    t.expectTrace("b", "a", "a")
  end)

  it("is reported once for a crowd, and a different one is reported too", function()
    flawed("function M:onEnterFrame() self:work() error('other') end")
    for index = 1, 20 do
      t.spawn("a", { faulty = index < 20 })
    end
    sim.step(3)
    local errors = sim.takeErrors()
    expect(#errors).toBe(2)
    expect(errors[1]).toContain("boom")
    expect(errors[2]).toContain("other")
  end)

  it("that pcall catches is no error", function()
    flawed("function M:onEnterFrame() note((pcall(self.work, self))) end")
    t.spawn("a", { faulty = true })
    sim.step(2)
    t.expectTrace(false, false)
  end)

  -- What line 2 of a handler does, and parts of the message.
  for _, case in
    {
      { "of the VM's", "local x = self.missing.field", "field" },
      { "of the API's", "object.setTranslation(self.object, 1, 'two', 3)", "object.setTranslation" },
      { "with no position", "error('bare', 0)", "bare" },
      { "of nil", "error()", "nil" },
      { "of a number", "error(42)", "42" },
      { "of a boolean", "error(false)", "false" },
      { "of a table", "error({ code = 1 })", "table" },
      {
        "of a table with __tostring",
        "error(setmetatable({}, { __tostring = function() return 'mine' end }))",
        "mine",
      },
      { "of a table whose __tostring throws", "error(setmetatable({}, { __tostring = function() error({}) end }))" },
      { "of bytes that are not UTF-8", "error('bad \\xff byte')", "byte" },
      { "from a yield outside a task", "coroutine.yield()", "task" },
      { "from a wait outside a task", "task.wait(1)", "task.spawn" },
      { "from endless recursion", "local function f() return 1 + f() end f()", "overflow" },
      {
        "from endless recursion in a metamethod",
        "local _ = setmetatable({}, { __index = function(s, k) return s[k] end }).x",
        "overflow",
      },
      { "from endless recursion in coroutines", "local function f() coroutine.wrap(f)() end f()", "overflow" },
      { "from tasks that start tasks for ever", "local function f() task.spawn(self, f) end f()" },
      { "from immediate events without end", "object.sendEventImmediate(self.object, 'a', 'onEnterFrame')", "64" },
    }
  do
    it(`{case[1]} is told briefly at its line, and the game plays on`, function()
      t.behaviour("a", `function M:onEnterFrame()\n{case[2]}\nend`)
      t.spawn("a")
      local probe = t.spawn("probe")
      sim.step(3)
      local message = t.expectError("reload/behaviours/a.lua:2", case[3])
      assert(#message < 1500 and not message:find("0x") and not message:find("%.rs"), message)
      expect(probe.frames).toBe(3)
    end)
  end

  it("from a dot for a colon has advice about that, and about nothing else", function()
    t.behaviour("a", "function M.onEnterFrame(dt) note(self.object) end")
    t.spawn("a")
    sim.step()
    local help = string.match(t.expectError("reload/behaviours/a.lua:1"), "\nhelp: ([^\n]*)")
    expect(help).toContain(":onEnterFrame")
  end)

  it("from an onInit that spawns its own kind ends at 64 deep", function()
    t.behaviour("a", "function M:onInit() scene.spawn { behaviours = { a = {} } } end")
    t.spawn("a")
    t.expectError("reload/behaviours/a.lua:1", "64")
  end)
end)

describe("a resting instance", function()
  local bad

  beforeEach(function()
    flawed(GO .. "function M:onEnterFrame() self:work() end function M:onReload() note('reload') end")
    bad = t.spawn("a", { id = "bad", faulty = true })
    sim.step()
    t.expectError("boom")
    bad.faulty = false
  end)

  it("gets no frames or events, while its object and the other behaviours there play on", function()
    local probe = object.addBehaviour(bad.object, "probe")
    object.sendEvent(bad.object, "a", "onGo")
    object.sendEventImmediate(bad.object, "*", "onGo")
    sim.step(2)
    t.expectTrace("a init")
    expect(probe.frames).toBe(2)
  end)

  it("wakes in the tick of a good save of its script, with onReload", function()
    t.edit(A, "boom", "bang")
    t.expectTrace("reload", "bad")
  end)

  for path, text in
    {
      ["lib/other.lua"] = "return {}",
      ["prefabs/other.toml"] = "scale = 1",
      ["scenes/other.toml"] = "[objects]",
      ["materials/other.toml"] = "unlit = true",
      ["pack.toml"] = t.manifest(""),
    }
  do
    it(`wakes at a good save of {path}, without onReload`, function()
      t.save(path, text)
      t.expectTrace("bad")
    end)
  end

  it("rests on through a bad save", function()
    t.save(A, "return {")
    t.expectError("reload/behaviours/a.lua:1")
    t.expectTrace()
  end)

  it("is reported again if it fails again after waking", function()
    bad.faulty = true
    t.saveUnrelated()
    t.saveUnrelated()
    expect(#sim.takeErrors()).toBe(2)
  end)

  it("is not woken if it was destroyed meanwhile", function()
    scene.destroy(bad.object)
    t.edit(A, "boom", "bang")
    t.expectTrace()
  end)
end)

it("timers and tasks wait while their owner rests, and then run once each", function()
  flawed(GO .. "function M:tell(word) note(word) end")
  local self = t.spawn("a", { faulty = true })
  timer.after(self, 2 / 60, "tell", "after")
  timer.every(self, 3 / 60, "tell", "every")
  task.spawn(self, function()
    task.wait(2 / 60)
    self:tell("task")
  end)
  object.sendEventImmediate(self.object, "a", "onGo")
  t.expectError("boom")
  sim.step(30)
  t.expectTrace()
  t.saveUnrelated()
  t.expectTrace("after", "every", "task")
  sim.step(3)
  t.expectTrace("every")
end)

describe("an onInit that failed", function()
  local INIT = [[function M:onInit() timer.after(self, 3 / 60, "tell") self:work() end
    function M:tell() note("timer") end
    function M:onReload() note(`reload {self.id}`) end]]

  it("leaves the spawner its object", function()
    flawed(INIT)
    expect(object.isAlive(t.spawn("a", { faulty = true }).object)).toBe(true)
    t.expectError("boom")
  end)

  it("is retried in place of onReload, until it succeeds and no more", function()
    flawed(INIT)
    t.spawn("a", { id = "bad", faulty = true })
    t.expectError("boom")
    t.edit(A, "boom", "bang")
    t.expectError("bang")
    t.edit(A, 'error("bang")', "")
    t.expectTrace("bad")
    t.edit(A, "reload {", "again {")
    t.expectTrace("again bad")
  end)

  it("does not leave its timers doubled", function()
    flawed(INIT)
    t.spawn("a", { id = "bad", faulty = true })
    t.expectError("boom")
    t.edit(A, 'error("boom")', "")
    sim.step(9)
    t.expectTrace("bad", "timer")
  end)

  it("in a scene holds up no other, and is retried with the data that mends it", function()
    flawed(INIT)
    t.save(
      "scenes/main.toml",
      "[objects]\none.behaviours.a = { id = 'one', faulty = true }\ntwo.behaviours.a.id = 'two'"
    )
    sim.load("main")
    t.expectError("boom")
    t.expectTrace("two")
    t.edit("scenes/main.toml", "true", "false")
    t.expectTrace("one")
  end)
end)
