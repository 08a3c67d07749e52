local t = require("./support")

local A = "behaviours/a.lua"

-- `onRing` tells its version, its argument, and the ticks since the spawn.
local function ringer()
  t.behaviour(
    "a",
    [[M.whilePaused = false
    local version = "old"
    function M:onInit() self.born = application.getTick() end
    function M:onRing(what) note(`{version} {what} {application.getTick() - self.born}`) end
    function M:waitThenRing(seconds)
      task.spawn(self, function() task.wait(seconds) note(version) self:onRing("task") end)
    end]]
  )
  return t.spawn("a")
end

describe("across a reload", function()
  it("a timer fires once, on time, in the new code", function()
    timer.after(ringer(), 10 / 60, "onRing", "timer")
    sim.step(4)
    t.edit(A, "old", "new")
    sim.step(30)
    t.expectTrace("new timer 10")
  end)

  it("a repeating timer keeps its beat, even when due in the tick of the save, and its id", function()
    local id = timer.every(ringer(), 4 / 60, "onRing", "beat")
    sim.step(7)
    t.edit(A, "old", "new")
    t.edit(A, "new", "newer")
    sim.step(3)
    timer.cancel(id)
    sim.step(9)
    t.expectTrace("old beat 4", "new beat 8", "newer beat 12")
  end)

  it("posted and sent events arrive once, on time, in the new code", function()
    local h = ringer().object
    object.postEvent(h, 10 / 60, "a", "onRing", "posted")
    object.sendEvent(h, "a", "onRing", "sent")
    t.edit(A, "old", "new")
    sim.step(30)
    t.expectTrace("new sent 1", "new posted 10")
  end)

  it("a waiting task finishes its old body on time, and reaches the new code through self", function()
    ringer():waitThenRing(10 / 60)
    t.edit(A, "old", "new")
    sim.step(30)
    t.expectTrace("old", "new task 10")
  end)

  it("all three go on in the old code if the save is bad", function()
    local self = ringer()
    self:waitThenRing(3 / 60)
    object.postEvent(self.object, 3 / 60, "a", "onRing", "posted")
    timer.after(self, 3 / 60, "onRing", "timer")
    t.edit(A, '"old"', '"new')
    t.expectError("reload/behaviours/a.lua:2")
    sim.step(9)
    t.expectTrace("old timer 3", "old posted 3", "old", "old task 3")
  end)

  it("a timer whose method was renamed is an error that suggests the new name", function()
    timer.after(ringer(), 2 / 60, "onRing")
    t.edit(A, "M:onRing", "M:onRings")
    sim.step()
    t.expectError("reload/behaviours/a.lua", "`onRing`", "onRings")
  end)

  it("timers and tasks keep the time that they have left when whilePaused is set", function()
    local self = ringer()
    timer.after(self, 10 / 60, "onRing", "timer")
    self:waitThenRing(10 / 60)
    sim.step(4)
    application.setPaused(true)
    sim.step(20)
    t.edit(A, "false", "true")
    sim.step(30)
    t.expectTrace("old timer 30", "old", "old task 30")
  end)

  it("timers keep the time that they have left when whilePaused is cleared", function()
    local self = ringer()
    t.edit(A, "false", "true")
    application.setPaused(true)
    timer.after(self, 10 / 60, "onRing", "timer")
    sim.step(4)
    t.edit(A, "true", "false")
    sim.step(19)
    application.setPaused(false)
    sim.step(30)
    t.expectTrace("old timer 31")
  end)

  it("timers and tasks end with a behaviour that data takes out", function()
    ringer()
    t.play("objects.one.behaviours.a = {}")
    timer.after(t.selfOf("one", "a"), 1 / 60, "onRing", "timer")
    t.selfOf("one", "a"):waitThenRing(1 / 60)
    t.save("scenes/main.toml", "objects.one = {}")
    sim.step(5)
    t.expectTrace()
  end)
end)
