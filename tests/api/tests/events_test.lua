local support = require("./support")
local trace = require("@api-base/trace")
local inTick, rejects, traced = support.inTick, support.rejects, support.traced

describe("a sent event", function()
  it("is delivered after the step that sent it", function()
    local h = traced("a", "probe", "belated")
    local function send(self)
      if self == object.getBehaviour(h, "probe") then
        object.sendEvent(h, "probe", "onPing")
      end
    end
    trace.on.ring, trace.on.onEnterFrame, trace.on.onLateFrame = send, send, send
    timer.after(object.getBehaviour(h, "probe"), 0, "ring")
    timer.after(object.getBehaviour(h, "belated"), 0, "ring")
    trace.clear()
    sim.step()
    expect(trace.what()).toBe("ring ring onPing onEnterFrame onEnterFrame onPing onLateFrame onLateFrame onPing")
  end)

  it("from onDestroy arrives in the same tick", function()
    local a, b = traced("a"), traced("b")
    trace.on.onDestroy = function()
      object.sendEvent(b, "probe", "onPing")
    end
    scene.destroy(a)
    sim.step(2)
    expect(trace.when("onPing")).toBe("1")
  end)

  it("keeps its turn, and those that it sends come after all that wait", function()
    local a, b = traced("a"), traced("b")
    trace.on.onPing = function(self)
      object.sendEvent(self.object, "probe", "onPong")
    end
    trace.on.onLateFrame = function()
      trace.on.onLateFrame = nil
      object.sendEvent(b, "probe", "onPing")
      object.sendEvent(a, "probe", "onPing")
    end
    sim.step()
    expect(trace.what()).toContain("onLateFrame onPing onPing onPong onPong")
    trace.on.onPing = nil
    object.sendEvent(b, "probe", "onPing")
    object.sendEvent(a, "probe", "onPing")
    sim.step()
    expect(trace.who("onPing")).toBe("b.probe a.probe")
  end)

  it('goes to the named behaviour, or with "*" to each of the object\'s that has the handler', function()
    local h = traced("a", "probe", "urgent", "typed")
    traced("b")
    object.sendEvent(h, "probe", "onPing")
    object.sendEvent(h, "*", "onPing")
    sim.step()
    expect(trace.who("onPing")).toBe("a.probe a.urgent a.probe")
  end)

  it("does nothing if the object lacks the behaviour, or the behaviour the handler", function()
    local h = traced("a", "probe", "typed")
    object.sendEvent(h, "alpha", "onPing")
    object.sendEvent(h, "typed", "onPing")
    object.sendEvent(h, "probe", "onUnheardOf")
    sim.step()
    expect(trace.what()).toBe("onInit onEnterFrame onLateFrame")
  end)

  it("to a behaviour that does not exist is an error that suggests the nearest", function()
    rejects({ "prob`", "probe" }, "object.sendEvent", traced("a"), "prob", "onPing")
  end)
end)

describe("events:", function()
  it("every kind carries its arguments as they are, nils too", function()
    local h = traced("a")
    local bag, heard = {}, 0
    trace.on.onPing = function(_, ...)
      expect(table.pack(...)).toEqual(table.pack(bag, nil, h, vector.one, nil))
      expect((...)).toBe(bag)
      heard += 1
    end
    object.sendEvent(h, "probe", "onPing", bag, nil, h, vector.one, nil)
    object.sendEventImmediate(h, "probe", "onPing", bag, nil, h, vector.one, nil)
    object.postEvent(h, 0, "probe", "onPing", bag, nil, h, vector.one, nil)
    scene.broadcast("onPing", bag, nil, h, vector.one, nil)
    sim.step()
    expect(heard).toBe(4)
  end)

  it("an immediate one arrives before the call returns, and a broadcast after the step", function()
    local h = traced("a")
    traced("b", "probe", "typed")
    inTick(function()
      scene.broadcast("onPing")
      object.sendEventImmediate(h, "probe", "onPong")
      expect(trace.what()).toBe("onPong")
    end)
    expect(trace.what()).toBe("onEnterFrame onEnterFrame onPing onPing onLateFrame onLateFrame")
  end)

  it("a posted one arrives at the nearest tick, and takes at least one", function()
    local h = traced("a")
    for _, delay in { 0.5, 2.6 / 60, 2.4 / 60, 0 } do
      object.postEvent(h, delay, "probe", "onPing")
    end
    sim.advance(1)
    expect(trace.when("onPing")).toBe("1 2 3 30")
  end)

  it("a posted one is dropped if its object goes first", function()
    local h = traced("a")
    object.postEvent(h, 0.1, "probe", "onPing")
    scene.destroy(h)
    sim.advance(0.2)
    expect(trace.who("onPing")).toBe("")
  end)

  it("100,000 may be sent in each tick, and one more is the sender's error", function()
    support.save { ["behaviours/tally.lua"] = "return { state = { n = 0 }, onAdd = function(self) self.n += 1 end }" }
    local h, self = traced("a", "tally")
    inTick(function()
      for _ = 1, 100000 do
        object.sendEvent(h, "tally", "onAdd")
      end
      rejects("100,000", "object.sendEvent", h, "tally", "onAdd")
      rejects("100,000", "scene.broadcast", "onAdd")
    end)
    inTick(function()
      object.sendEvent(h, "tally", "onAdd")
    end)
    expect(self.n).toBe(100001)
  end)

  it("handlers that answer each other for ever do not hang the tick", function()
    support.save {
      ["behaviours/echo.lua"] = 'return { onEcho = function(self)\nobject.sendEvent(self.object, "echo", "onEcho") end }',
    }
    object.sendEvent(traced("a", "echo"), "echo", "onEcho")
    sim.step()
    support.explains(table.concat(sim.takeErrors()), "api/behaviours/echo.lua:2", "100,000")
  end)

  it("immediate ones nest 64 deep, and no deeper", function()
    local h, depth, message = traced("a"), 0, nil
    trace.on.onPing = function()
      depth += 1
      message = support.try("object.sendEventImmediate", h, "probe", "onPing") or message
    end
    object.sendEventImmediate(h, "probe", "onPing")
    expect(depth).toBe(64)
    support.explains(message, "object.sendEventImmediate", "64")
  end)
end)
