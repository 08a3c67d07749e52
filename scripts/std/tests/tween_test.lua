local probe = require("./probe")
local tween = require("tween")

local function ownerSource(scale)
  return `local Owner = \{ state = \{ ends = 0 } }\n`
    .. `function Owner:setSize(size) self.size = size * {scale} end\n`
    .. "function Owner:finish() self.ends += 1 end\n"
    .. "return Owner"
end

describe("tween", function()
  local owner

  beforeEach(function()
    probe.define("owner", ownerSource(1))
    owner = object.addBehaviour(scene.spawn {}, "owner")
  end)

  it("mixes numbers and vectors, exactly at the ends", function()
    expect(tween.mix(2, 10, 0.25)).toBe(4)
    expect(tween.mix(0.1, 0.7, 1)).toBe(0.7)
    expect(tween.mix(vector.zero, vector.create(2, 4, 8), 0.5)).toBe(vector.create(1, 2, 4))
  end)

  it("mixes rotations as the runtime's rotateTo does", function()
    local mixed, turned = scene.spawn {}, scene.spawn {}
    for _, ends in
      {
        { vector.create(0, 170, 0), vector.create(0, -150, 0) },
        { vector.create(30, 40, 50), vector.create(-60, 200, 10) },
        { vector.create(90, 40, 10), vector.create(90, 40, 10) },
        { vector.create(-90, 40, 10), vector.create(-90, 80, 10) },
      }
    do
      object.setRotation(mixed, tween.mixRotation(ends[1], ends[2], 0.3))
      object.setRotation(turned, ends[1])
      object.rotateTo(turned, ends[2], object.kGlobalSpace, 0.3)
      for _, getAxis in { object.getXAxis, object.getYAxis } do
        expect(vector.create(getAxis(mixed))).toBeNear(vector.create(getAxis(turned)), 1e-3)
      end
    end
  end)

  it("eases a field, ends exactly on time and says so once", function()
    local running = tween.start(owner, { from = 2, to = 10, duration = 1, easing = "quadIn", onDone = "finish" }, "x")
    expect(owner.x).toBe(2)
    sim.step(30)
    expect(owner.x).toBeNear(4, 1e-6)
    sim.step(29)
    expect(running.done).toBe(false)
    sim.step()
    expect({ owner.x, running.value, running.done }).toEqual({ 10, 10, true })
    sim.step(5)
    expect(owner.ends).toBe(1)
  end)

  it("turns the short way round", function()
    local from, to = vector.create(0, 170, 0), vector.create(0, -150, 0)
    tween.start(owner, { from = from, to = to, duration = 1, rotation = true }, "angles")
    sim.step(30)
    expect(owner.angles.y).toBeNear(-170, 1e-3)
  end)

  it("stops while paused, when cancelled, and with its owner", function()
    local seen
    local cancelled = tween.start(owner, { from = 0, to = 60, duration = 1, onDone = "finish" }, "x")
    tween.start(owner, { from = 0, to = 60, duration = 1 }, function(value)
      seen = value
    end)
    sim.step(10)
    tween.cancel(cancelled)
    application.setPaused(true)
    sim.step(10)
    application.setPaused(false)
    sim.step(10)
    scene.destroy(owner.object)
    sim.step(60)
    expect(owner.x).toBeNear(10)
    expect(owner.ends).toBe(0)
    expect(seen).toBeNear(20)
  end)

  it("runs on through a reload, in the new code", function()
    tween.start(owner, { from = 0, to = 6, duration = 1 }, "setSize")
    sim.step(10)
    sim.save("behaviours/owner.lua", ownerSource(100))
    probe.touch("lib/tween.lua")
    sim.step(20)
    expect(owner.size).toBeNear(300)
  end)

  it("says what is wrong with its arguments", function()
    local function refuses(text, ...)
      local _, message = pcall(tween.start, ...)
      expect(message).toContain(text)
    end
    refuses("a behaviour's self", owner.object, {}, "x")
    refuses("must be a table", owner, 1, "x")
    refuses("apply (argument 3)", owner, {})
    refuses('no option "time"', owner, { time = 1 }, "x")
    refuses("not number and vector", owner, { from = 0, to = vector.one, duration = 1 }, "x")
    refuses("Euler angles", owner, { from = 0, to = 1, duration = 1, rotation = true }, "x")
    refuses("0 or more seconds, not nil", owner, { from = 0, to = 1 }, "x")
    refuses('no easing "fast"', owner, { from = 0, to = 1, duration = 1, easing = "fast" }, "x")
    refuses("onDone must name a method", owner, { from = 0, to = 1, duration = 1, onDone = "stop" }, "x")
  end)
end)
