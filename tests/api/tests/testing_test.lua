local support = require("./support")
local v = vector.create

local function throws()
  error("out of fuel")
end

describe("expect:", function()
  local list, loop, otherLoop = { 1 }, {}, {}
  loop.next, otherLoop.next = loop, otherLoop

  -- For each matcher, cases of whether it holds, the actual value, and its arguments.
  for matcher, cases in
    {
      toBe = {
        { true, 1, 1 },
        { true, list, list },
        { true },
        { false, 1, "1" },
        { false, list, { 1 } },
        { false, false },
      },
      toEqual = {
        { true, { 1, { a = v(1, 2, 3) } }, { 1, { a = v(1, 2, 3) } } },
        { true, loop, otherLoop },
        { false, { 1, { a = 1 } }, { 1, { a = 2 } } },
        { false, { 1 }, { 1, 2 } },
        { false, { 1, 2 }, { 1 } },
        { false, { a = false }, {} },
      },
      toBeNear = {
        { true, 1, 1.00005 },
        { true, 1, 1.5, 0.5 },
        { true, { v(1, 2, 3) }, { v(1, 2, 3.05) }, 0.1 },
        { false, 1, 1.001 },
        { false, v(1, 2, 3), v(1, 2, 4), 0.5 },
        { false, { 1 }, { 1, 2 } },
        { false, support.NAN, 0, math.huge },
      },
      toThrow = {
        { true, throws },
        { true, throws, "of fuel" },
        { false, throws, "of.fuel" },
        { false, application.getTick },
      },
      toContain = {
        { true, "a.b", "." },
        { true, { 1, { 2 } }, { 2 } },
        { false, "abc", "." },
        { false, { 5, 6 }, 1 },
      },
    }
  do
    it(`{matcher} passes or fails as it should, and the other way under never`, function()
      for index, case in cases do
        local passes = pcall(expect(case[2])[matcher], case[3], case[4])
        local passesNever = pcall(expect(case[2]).never[matcher], case[3], case[4])
        assert(passes == case[1] and passesNever ~= case[1], `case {index} went the wrong way`)
      end
    end)
  end

  it("a failure shows the line and both values", function()
    local line = debug.info(1, "l") + 2
    local _, message = pcall(function()
      expect({ fuel = 1 }).toEqual({ fuel = "full" })
    end)
    for _, part in { `api/tests/testing_test.lua:{line}:`, "fuel = 1", 'fuel = "full"' } do
      expect(message).toContain(part)
    end
  end)

  it("a value of the wrong kind fails under never too", function()
    expect((pcall(expect(nil).never.toBeNear, 1))).toBe(false)
    expect((pcall(expect(5).never.toThrow))).toBe(false)
    expect((pcall(expect(nil).never.toContain, 1))).toBe(false)
  end)

  it("an unknown matcher, or a colon, gets advice", function()
    expect(function()
      expect(1).toEquals(1)
    end).toThrow("toEqual,")
    expect(function()
      expect(1):toBe(1)
    end).toThrow("with a dot")
  end)
end)

describe("hooks", function()
  local order = {}
  local function noting(word)
    return function()
      table.insert(order, word)
    end
  end

  describe("of another group", function()
    beforeEach(noting("stranger"))
    afterEach(noting("stranger"))
  end)

  describe("run around a test,", function()
    beforeEach(noting("inner"))
    afterEach(noting("after"))
    it("outer ones first before it, and last after it", noting("test"))
  end)

  beforeEach(noting("outer"))
  afterEach(function()
    expect(order).toEqual({ "outer", "inner", "test", "after" })
  end)
end)

describe("each test has a fresh file, world, modules, clock, input and seed:", function()
  local runs = 0
  for _, name in { "once", "and again" } do
    it(name, function()
      local steer = require("ai/steer")
      runs += 1
      steer.uses += 1
      expect({ runs, steer.uses, script.keep("kept", {}) }).toEqual({ 1, 1, {} })
      expect({ scene.find("director"), scene.find("moon") }).toEqual({})
      expect({ application.getTick(), application.getTotalFrameTime(), application.getSeed() }).toEqual({ 0, 0, 0 })
      expect({ application.isPaused(), (pcall(scene.spawn, "saved")) }).toEqual({ false, false })
      -- The number itself is arbitrary: every run must draw the same one.
      expect(math.random()).toBeNear(0.521716)
      sim.step()
      expect(input.isDown("fire")).toBe(false)

      script.keep("kept", {}).used = true
      sim.load("main")
      sim.setInput("fire", true)
      support.save { ["prefabs/saved.toml"] = "scale = 2" }
      application.setPaused(true)
    end)
  end
end)

describe("expect of several values", function()
  it("takes the first, and refuses to be compared with several", function()
    expect(1, 50, 50).toBeNear(1, 1e-3)
    for _, key in { "toBe", "toEqual", "toBeNear" } do
      expect(function()
        expect(1, 50, 50)[key](1, 2, 3)
      end).toThrow(`{key} would compare only the first value`)
    end
  end)
end)

describe("sim:", function()
  it("tap holds an action for one tick and lets go of it for the next", function()
    local seen = {}
    local watcher = scene.spawn {}
    sim.save("behaviours/watching.lua", "return { onEnterFrame = function(self) self.note() end }")
    sim.step()
    object.addBehaviour(watcher, "watching").note = function()
      table.insert(seen, input.getAxis("fire"))
    end
    sim.tap("fire")
    sim.tap("fire", -0.5)
    expect(seen).toEqual { 1, 0, -0.5, 0 }
    expect(function()
      sim.tap("fire", "hard")
    end).toThrow("value (argument 2) must be true, false or a number")
  end)

  it("advanceUntil stops at the first tick at which it is done, and fails after its seconds", function()
    local function at(tick)
      return function()
        return application.getTick() >= tick and "done"
      end
    end
    sim.advanceUntil(0, at(0))
    expect(application.getTick()).toBe(0)
    sim.advanceUntil(1, at(60))
    expect(application.getTick()).toBe(60)
    expect(function()
      sim.advanceUntil(0.5, at(91))
    end).toThrow("sim.advanceUntil: it had not happened after 0.5 s")
    expect(application.getTick()).toBe(90)
  end)

  it("step runs one tick by default, advance the nearest number, and load none", function()
    local function ticksOf(drive, argument)
      local before = application.getTick()
      drive(argument)
      return application.getTick() - before
    end
    expect({ ticksOf(sim.step), ticksOf(sim.step, 3), ticksOf(sim.step, 0) }).toEqual({ 1, 3, 0 })
    expect({ ticksOf(sim.advance, 0.505), ticksOf(sim.advance, 0.51), ticksOf(sim.advance, 0) }).toEqual({ 30, 31, 0 })
    expect(ticksOf(sim.load, "main")).toBe(0)
  end)

  it("a save takes effect at the next tick", function()
    sim.save("prefabs/crate.toml", "scale = 2")
    expect((object.getScale(scene.spawn("crate")))).toBe(1)
    sim.step()
    expect((object.getScale(scene.spawn("crate")))).toBe(2)
  end)

  it("takeErrors hands each script error over once", function()
    require("@api-base/trace").on.onInit = throws
    support.traced("a")
    local errors = sim.takeErrors()
    expect({ #errors, sim.takeErrors() }).toEqual({ 1, {} })
    expect(errors[1]).toContain("out of fuel")
  end)

  it("refuses a bad count, a path outside the pack, and a call from within a tick", function()
    support.rejects("whole number", "sim.step", 0.5)
    support.rejects("0 or more", "sim.advance", -1)
    support.rejects({}, "sim.save", "../api-base/lib/twin.lua", "return 1")
    support.inTick(function()
      support.rejects("test", "sim.step")
    end)
  end)

  it("a test cannot be declared within a test", function()
    expect(function()
      it("inner", throws)
    end).toThrow("describe")
  end)
end)
