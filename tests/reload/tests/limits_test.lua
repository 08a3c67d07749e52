-- Each time-out here takes two seconds, so each test checks all that it can.
local t = require("./support")

local A = "behaviours/a.lua"

-- Three instances of `a`, of which each would pass the limit on line 2, and a probe that runs after them.
local function expectStopped(body, reason)
  t.behaviour("a", `function M:onLateFrame() note("late") end function M:run() note("run")\n{body}`)
  for _ = 1, 3 do
    t.spawn("a")
  end
  local probe = t.spawn("probe")
  t.clearTrace()
  sim.step(3)
  t.expectError("reload/behaviours/a.lua:2", reason)
  t.expectTrace("run")
  expect(probe.frames).toBe(3)

  t.behaviour("a", "function M:run() end function M:onLateFrame() note('woken') end")
  t.expectTrace("woken", "woken", "woken")
end

describe("one time-out rests every instance of the behaviour until a good save, for an endless loop", function()
  it("in a handler, under pcall and xpcall", function()
    expectStopped(
      [[local function spin() while true do end end while true do pcall(xpcall, spin, spin) note("held") end end
      M.onEnterFrame = M.run]],
      "2 s"
    )
  end)

  it("in a task", function()
    expectStopped(
      [[repeat until false end
      function M:onInit() task.spawn(self, function() task.wait() self:run() end) end]],
      "2 s"
    )
  end)

  it("in a coroutine that a timer resumes", function()
    expectStopped(
      [[while true do coroutine.resume(coroutine.create(function() while true do end end)) note("held") end end
      function M:onInit() timer.after(self, 0, "run") end]],
      "2 s"
    )
  end)
end)

it("an endless onInit is stopped once and retried after a good save, and its spawner plays on", function()
  t.behaviour("a", "function M:onInit() note('init')\nwhile true do end end")
  t.behaviour(
    "spawner",
    [[function M:onEnterFrame()
      for _ = 1, self.done and 0 or 3 do scene.spawn { behaviours = { a = {} } } end
      self.done = true
      note("spawner")
    end]]
  )
  t.spawn("spawner")
  sim.step(2)
  t.expectError("reload/behaviours/a.lua:2", "2 s")
  t.expectTrace("init", "spawner", "spawner")
  t.edit(A, "while true do end", "")
  t.expectTrace("init", "init", "init", "spawner")
end)

it("an endless loop as a saved file loads is a bad save, which holds up no other and is not run again", function()
  t.behaviour("a", "function M:onEnterFrame() note('old') end")
  t.spawn("a")
  t.saveAll { [A] = t.lua("note('load')\nwhile true do end"), ["lib/idle.lua"] = "return { word = 'new' }" }
  t.expectError("reload/behaviours/a.lua:2", "2 s")
  t.expectTrace("load", "old")
  expect(require("idle").word).toBe("new")
  t.saveUnrelated()
  t.expectTrace("old")
end)

-- One large buffer passes the limit at once: many small ones could run out of time first on a busy machine.
it("filling the script memory, under pcall, rests every instance of the behaviour until a good save", function()
  expectStopped(
    [[local all = {} while true do pcall(function() while true do table.insert(all, buffer.create(2 ^ 30)) end end) end
    end
    M.onEnterFrame = M.run]],
    "memory"
  )
end)
