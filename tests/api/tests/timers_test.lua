local support = require("./support")
local trace = require("@api-base/trace")
local rejects = support.rejects

local h, self
beforeEach(function()
  h, self = support.traced("a")
end)

describe("a timer", function()
  it("fires once, at the nearest tick, and takes at least one", function()
    for _, seconds in { 1, 0.1, 2.6 / 60, 2.4 / 60, 0 } do
      timer.after(self, seconds, "ring")
    end
    sim.advance(3)
    expect(trace.when("ring")).toBe("1 2 3 6 60")
  end)

  it("counts from the tick that set it", function()
    sim.step(4)
    support.inTick(function()
      timer.after(self, 0, "ring")
    end)
    sim.step(2)
    expect(trace.when("ring")).toBe("6")
  end)

  it("calls the method on its owner with its arguments, in the order of setting", function()
    local calls = {}
    trace.on.ring = function(owner, ...)
      table.insert(calls, table.pack(owner == self, ...))
    end
    timer.every(self, 0.1, "ring", "first", nil)
    timer.after(self, 0.1, "ring", "second")
    sim.advance(0.2)
    expect(calls).toEqual({ table.pack(true, "first", nil), table.pack(true, "second"), table.pack(true, "first", nil) })
  end)

  it("from every repeats until it is cancelled, from its own call too", function()
    local id = timer.every(self, 0.05, "ring")
    trace.on.ring = function()
      if application.getTick() == 9 then
        timer.cancel(id)
      end
    end
    sim.advance(1)
    expect(trace.when("ring")).toBe("3 6 9")
  end)

  for period, calls in { [0.04] = 1500, [1 / 7] = 420, [0.025] = 2400, [0.11] = 545 } do
    it(`from every {period} s fires {calls} times a minute`, function()
      local count = 0
      trace.on.ring = function()
        count += 1
      end
      timer.every(self, period, "ring")
      sim.advance(60)
      expect(count).toBe(calls)
    end)
  end

  it("from every fires at most once a tick", function()
    timer.every(self, 0, "ring")
    sim.step(3)
    expect(trace.when("ring")).toBe("1 2 3")
  end)

  it("can be cancelled by another that is due in the same tick", function()
    timer.after(self, 0, "chime")
    local id = timer.after(self, 0, "ring")
    trace.on.chime = function()
      timer.cancel(id)
    end
    sim.step(2)
    expect(trace.when("ring")).toBe("")
  end)

  it("is not cancelled by nil, or by the id of one that has ended", function()
    local ended = timer.after(self, 0, "chime")
    sim.step()
    timer.after(self, 0, "ring")
    timer.cancel(ended)
    timer.cancel(nil)
    sim.step()
    expect(trace.when("ring")).toBe("2")
  end)

  it("with a huge delay does not wrap around", function()
    sim.step()
    timer.after(self, 1e30, "ring")
    timer.every(self, 2 ^ 64 / 60, "ring")
    object.postEvent(h, 1e30, "probe", "ring")
    sim.step(3)
    expect(trace.when("ring")).toBe("")
  end)

  it("needs a self, a time and the name of a method", function()
    rejects("self", "timer.after", h, 1, "ring")
    rejects("self", "timer.every", {}, 1, "ring")
    rejects("finite", "timer.after", self, support.NAN, "ring")
    rejects("name", "timer.after", self, 1, print)
    rejects({ "rnig", "`ring`" }, "timer.after", self, 1, "rnig")
  end)
end)

describe("a task", function()
  it("starts at once, with its arguments", function()
    local given
    task.spawn(self, function(...)
      given = table.pack(...)
    end, 1, nil)
    expect(given).toEqual(table.pack(1, nil))
  end)

  it("waits to the nearest tick, and for at least one", function()
    task.spawn(self, function()
      for _, seconds in { 0, 2.4 / 60, 2.6 / 60, 0.5 } do
        task.wait(seconds)
        self:ring()
      end
      task.wait()
      self:ring()
    end)
    sim.advance(1)
    expect(trace.when("ring")).toBe("1 3 6 36 37")
  end)

  it("may wait inside pcall, and start others that wait on their own", function()
    task.spawn(self, function()
      task.spawn(self, function()
        task.wait(5 / 60)
        self:ring()
      end)
      pcall(task.wait, 2 / 60)
      self:ring()
    end)
    sim.step(10)
    expect(trace.when("ring")).toBe("2 5")
  end)

  it("is the only place to wait: not a handler that it calls, nor a plain coroutine", function()
    trace.on.onPing = function()
      task.wait(1)
    end
    task.spawn(self, object.sendEventImmediate, h, "probe", "onPing")
    support.explains(table.concat(sim.takeErrors()), "api/tests/timers_test.lua:", "task.spawn")
    coroutine.wrap(rejects)("task.spawn", "task.wait", 1)
  end)

  it("needs a self and a function", function()
    rejects("self", "task.spawn", h, print)
    rejects("a function", "task.spawn", self, "ring")
  end)
end)

describe("timers and tasks end with their owner:", function()
  local endings = {
    ["a destroyed object"] = scene.destroy,
    ["a behaviour that is removed, even if it is added again"] = function()
      object.removeBehaviour(h, "probe")
      object.addBehaviour(h, "probe")
    end,
  }
  for name, ending in endings do
    it(name, function()
      timer.every(self, 2 / 60, "ring")
      task.spawn(self, function()
        while true do
          task.wait(2 / 60)
          self:ring()
        end
      end)
      sim.step(3)
      ending(h)
      sim.step(5)
      expect(trace.when("ring")).toBe("2 2")
    end)
  end
end)
