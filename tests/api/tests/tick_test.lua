local support = require("./support")
local trace = require("@api-base/trace")
local at, inTick, rejects, spawn, traced = support.at, support.inTick, support.rejects, support.spawn, support.traced
local v = vector.create

local ALL = { "belated", "probe", "alpha", "api-base:zulu", "urgent" }
local RANKED = "a.urgent a.zulu a.alpha a.probe a.belated"

describe("a tick", function()
  it("is 1/60 s", function()
    traced("a")
    local lengths = {}
    local function note(_, dt)
      table.insert(lengths, dt)
    end
    trace.on.onEnterFrame, trace.on.onLateFrame = note, note
    sim.step()
    expect(lengths).toEqual({ 1 / 60, 1 / 60 })
  end)

  it("runs timers, posted events, tasks, frames, late frames, removals and a scene change, in that order", function()
    sim.load("api-base:yard")
    scene.destroy(scene.find("director"))
    scene.destroy(scene.find("box"))
    sim.step()
    local h, self = traced("a")
    scene.load("api-base:yard")
    task.spawn(self, function()
      task.wait(0)
      self:chime()
    end)
    object.postEvent(h, 0, "probe", "onPing")
    timer.after(self, 0, "ring")
    trace.on.onLateFrame = function()
      scene.destroy(h)
    end
    trace.clear()
    sim.step()
    expect(trace.what()).toBe("ring onPing chime onEnterFrame onLateFrame onDestroy onInit onSceneLoaded")
  end)

  it("has its input before its timers", function()
    local _, self = traced("a")
    trace.on.ring = function()
      self.fired = input.wasPressed("fire")
    end
    timer.after(self, 0, "ring")
    sim.setInput("fire", true)
    sim.step()
    expect(self.fired).toBe(true)
  end)

  it("moves orbits between onEnterFrame and onLateFrame", function()
    spawn { translation = { 1, 0, 0 }, orbit = { speed = 90 * 60 }, behaviours = { probe = {} } }
    local seen = {}
    local function note(self)
      table.insert(seen, at(self.object))
    end
    trace.on.onEnterFrame, trace.on.onLateFrame = note, note
    sim.step()
    expect(seen).toBeNear({ v(1, 0, 0), v(0, 0, -1) })
  end)

  for _, handler in { "onInit", "onEnterFrame", "onLateFrame", "onPing", "onDestroy" } do
    it(`runs {handler} by order, then pack load order, then name`, function()
      local h = traced("a", table.unpack(ALL))
      scene.broadcast("onPing")
      sim.step()
      scene.destroy(h)
      sim.step()
      expect(trace.who(handler)).toBe(RANKED)
    end)
  end

  it("runs the instances of one behaviour together, in the order of attachment", function()
    local old = spawn { name = "old" }
    traced("b", "probe", "alpha")
    local c = traced("c")
    object.addBehaviour(old, "probe")
    traced("d", "probe", "alpha")
    sim.step()
    expect(trace.who("onEnterFrame")).toBe("b.alpha d.alpha b.probe c.probe old.probe d.probe")
    scene.destroy(c)
    sim.step()
    traced("e")
    trace.clear()
    sim.step()
    expect(trace.who("onLateFrame")).toBe("b.alpha d.alpha b.probe old.probe d.probe e.probe")
  end)
end)

describe("spawning:", function()
  it("onInit runs before spawn returns, with the properties, children and lock in place", function()
    local seen
    trace.on.onInit = function(self)
      seen = { object.getBehaviour(self.object, "typed").speed, object.getChildCount(self.object), at(self.object) }
    end
    spawn { prefab = "ship", translation = { 0, 1, 0 }, sphereLock = { radius = 5 } }
    expect(seen).toBeNear({ 10, 2, v(0, 5, 0) })
  end)

  it("in a scene, onInit runs once all its objects exist", function()
    local counts = {}
    trace.on.onInit = function(self)
      counts[object.getName(self.object)] = #scene.findTagged("listed")
    end
    sim.load("main")
    expect(counts).toEqual({ director = 0, moon = 5, planet = 5 })
  end)

  for _, handler in { "ring", "onEnterFrame", "onLateFrame" } do
    it(`what {handler} spawns or attaches gets its first onEnterFrame in the next tick`, function()
      local h, self = traced("a", "alpha")
      timer.after(self, 0, "ring")
      trace.on[handler] = function()
        trace.on[handler] = nil
        traced("b", "alpha", "belated")
        object.addBehaviour(h, "probe")
      end
      sim.step(2)
      expect(trace.who("onEnterFrame")).toBe("a.alpha a.alpha b.alpha a.probe b.belated")
    end)
  end

  it("what is spawned during a tick gets no onLateFrame in it", function()
    inTick(function()
      traced("a")
    end)
    expect(trace.what()).toBe("onInit")
  end)

  it("spawns nest 64 deep, and no deeper", function()
    local depth, message = 0, nil
    trace.on.onInit = function()
      depth += 1
      message = support.try("scene.spawn", { behaviours = { probe = {} } }) or message
    end
    traced("a")
    expect(depth).toBe(64)
    support.explains(message, "scene.spawn", "64")
  end)
end)

describe("destroying:", function()
  it("at once, the object and its children are not alive, and no query finds them", function()
    local parent = spawn { children = { ship = { prefab = "ship" } } }
    local h, gun = scene.find("ship"), scene.find("gun")
    scene.destroy(h)
    expect({ object.isAlive(h), object.isAlive(gun), object.isAlive(parent) }).toEqual({ false, false, true })
    expect({ scene.find("ship"), scene.find("gun"), object.findChild(parent, "gun") }).toEqual({})
    expect({ scene.findTagged("part"), object.getChildCount(parent) }).toEqual({ {}, 0 })
  end)

  it("at once, its handlers, timers and tasks stop", function()
    local h, self = traced("a")
    timer.every(self, 0, "ring")
    task.spawn(self, function()
      task.wait(2 / 60)
      self:chime()
    end)
    inTick(function()
      object.sendEvent(h, "probe", "onPing")
      scene.destroy(h)
      object.sendEventImmediate(h, "probe", "onPong")
    end)
    sim.step(3)
    expect(trace.what()).toBe("onDestroy")
  end)

  it("its handle works until the removals, and in onDestroy", function()
    local h, seen = spawn("ship"), nil
    trace.on.onDestroy = function(self)
      seen = { at(self.object), object.getName(self.object), object.isAlive(self.object) }
    end
    inTick(function()
      scene.destroy(h)
      object.translate(h, 1, 0, 0)
    end)
    expect(seen).toEqual({ v(2, 2, 3), "ship", false })
  end)

  it("onDestroy runs once for it and for each child, however often it is destroyed", function()
    local h = spawn { name = "a", behaviours = { probe = {} }, children = { b = { behaviours = { probe = {} } } } }
    scene.destroy(scene.find("b"))
    scene.destroy(h)
    scene.destroy(h)
    expect(trace.who("onDestroy")).toBe("")
    sim.step(2)
    local who = string.split(trace.who("onDestroy"), " ")
    table.sort(who)
    expect(who).toEqual({ "a.probe", "b.probe" })
  end)

  it("what onDestroy destroys goes in the same tick, and what it spawns stays", function()
    local a, b = traced("a"), traced("b")
    trace.on.onDestroy = function()
      scene.destroy(b)
      spawn { tags = { "debris" } }
    end
    scene.destroy(a)
    sim.step()
    expect({ trace.when("onDestroy"), #scene.findTagged("debris") }).toEqual({ "1 1", 2 })
  end)

  it("an object may destroy itself in onInit", function()
    trace.on.onInit = function(self)
      scene.destroy(self.object)
    end
    expect(object.isAlive(spawn { behaviours = { probe = {} } })).toBe(false)
    sim.step()
    expect(trace.what()).toBe("onInit onDestroy")
  end)

  it("one that destroys itself in its frame skips nobody else's", function()
    local a = traced("a")
    traced("b")
    trace.on.onEnterFrame = function()
      scene.destroy(a)
    end
    sim.step()
    expect(trace.who("onEnterFrame")).toBe("a.probe b.probe")
  end)

  it("after the removals, destroying and events do nothing, and other use is an error", function()
    local h = support.removed()
    scene.destroy(h)
    object.sendEvent(h, "probe", "onPing")
    object.sendEventImmediate(h, "*", "onPing")
    object.postEvent(h, 0, "probe", "onPing")
    sim.step()
    rejects("was destroyed", "object.getName", h)
  end)
end)

describe("scene.load", function()
  it("waits for the end of the tick, then removes all but the autoloads without onDestroy", function()
    sim.load("main")
    local moon, spawned = scene.find("moon"), traced("spawned")
    inTick(function()
      scene.load("hangar")
      expect({ object.isAlive(moon), scene.find("dock") }).toEqual({ true })
    end)
    expect({ object.isAlive(moon), object.isAlive(spawned), object.isAlive(scene.find("dock")) }).toEqual({
      false,
      false,
      true,
    })
    expect(trace.who("onDestroy")).toBe("")
    rejects("was destroyed", "object.getName", moon)
  end)

  it("broadcasts onSceneLoaded with the qualified name, for the first scene too", function()
    local heard = {}
    trace.on.onSceneLoaded = function(self, name)
      table.insert(heard, `{object.getName(self.object)} {name}`)
    end
    sim.load("api-base:yard")
    scene.load("main")
    sim.step()
    expect(heard).toEqual({
      "box api-base:yard",
      "director api-base:yard",
      "director api:main",
      "moon api:main",
      "planet api:main",
    })
  end)

  it("keeps what hangs under an autoload, and an autoload that hangs under something else", function()
    sim.load("main")
    local director, eye = scene.find("director"), scene.find("eye")
    object.setParent(eye, director)
    object.setParent(director, scene.find("planet"))
    sim.load("hangar")
    expect({ object.isAlive(director), object.isAlive(eye), object.getParent(director) }).toEqual({ true, true })
  end)

  it("ends the old scene's timers, and keeps an autoload's", function()
    sim.load("main")
    for _, name in { "moon", "director" } do
      timer.after(object.getBehaviour(scene.find(name), "probe"), 0.1, "ring")
    end
    scene.load("main")
    sim.advance(0.2)
    expect(trace.who("ring")).toBe("director.probe")
  end)

  it("makes the same scene afresh, and of two in a tick the last", function()
    sim.load("main")
    local moon = scene.find("moon")
    scene.load("hangar")
    scene.load("main")
    sim.step()
    expect(scene.find("moon")).never.toBe(moon)
    expect({ at(scene.find("moon")), scene.find("dock") }).toEqual({ v(120, 0, 0) })
  end)

  it("of an unknown scene is an error that suggests the nearest", function()
    rejects({ "hanger", "hangar" }, "scene.load", "hanger")
  end)

  it("of a scene with an error leaves the old one playing", function()
    sim.load("main")
    local moon = scene.find("moon")
    expect(support.save { ["scenes/bad.toml"] = '[objects.a]\norbit = { center = "aide" }' }).toBe("")
    scene.destroy(scene.find("aide"))
    scene.load("bad")
    sim.step()
    support.explains(table.concat(sim.takeErrors()), "api/scenes/bad.toml:2", "aide")
    expect({ scene.find("moon"), scene.find("a") }).toEqual({ moon })
  end)
end)

describe("while paused,", function()
  it("only behaviours with whilePaused get frames, from that moment", function()
    traced("a", "probe", "menu")
    inTick(function()
      application.setPaused(true)
    end)
    expect({ application.isPaused(), trace.who() }).toEqual({ true, "a.menu a.menu" })
    application.setPaused(false)
    sim.step()
    expect({ application.isPaused(), trace.who("onEnterFrame") }).toEqual({ false, "a.menu a.probe" })
  end)

  for name, due in { probe = "15", menu = "5" } do
    it(`the timers and tasks of {name} are due at tick {due}`, function()
      local _, self = traced("a", name)
      timer.after(self, 5 / 60, "ring")
      task.spawn(self, function()
        task.wait(5 / 60)
        self:ring()
      end)
      sim.step(2)
      application.setPaused(true)
      sim.step(10)
      application.setPaused(false)
      sim.step(10)
      expect(trace.when("ring")).toBe(`{due} {due}`)
    end)
  end

  it("posted events and the time played stop and later resume, but ticks are counted", function()
    object.postEvent(traced("a", "probe", "menu"), 2 / 60, "*", "onPing")
    application.setPaused(true)
    sim.step(10)
    application.setPaused(false)
    sim.step(3)
    expect(trace.when("onPing")).toBe("12 12")
    expect({ application.getTick(), application.getTotalFrameTime() }).toBeNear({ 13, 3 / 60 }, 1e-9)
  end)

  it("orbits and locks stand still, and go on from there", function()
    local moon = spawn { translation = { 1, 0, 0 }, orbit = { speed = 90 } }
    local walker = spawn { sphereLock = { radius = 5 } }
    sim.advance(1)
    application.setPaused(true)
    object.translate(walker, 0, 1, 0)
    sim.advance(0.5)
    expect({ at(moon), at(walker) }).toBeNear({ v(0, 0, -1), v(0, 6, 0) })
    application.setPaused(false)
    sim.advance(1)
    expect({ at(moon), at(walker) }).toBeNear({ v(-1, 0, 0), v(0, 5, 0) })
  end)

  it("a new scene ends the pause, unless it asks for one itself", function()
    support.save {
      ["scenes/paused.toml"] = "objects.a.behaviours.pauser = {}",
      ["behaviours/pauser.lua"] = "return { onInit = function() application.setPaused(true) end }",
    }
    sim.load("main")
    for name, isPaused in { main = false, paused = true } do
      application.setPaused(true)
      scene.load(name)
      sim.step(2)
      expect(application.isPaused()).toBe(isPaused)
    end
  end)

  it("sent events still arrive, and the destroyed are removed", function()
    local a, b = traced("a"), traced("b")
    application.setPaused(true)
    object.sendEvent(a, "probe", "onPing")
    scene.destroy(b)
    trace.clear()
    sim.step()
    expect(trace.what()).toBe("onPing onDestroy")
  end)
end)

it("names the scene that is running", function()
  expect(scene.getName()).toBe(nil)
  sim.save("scenes/named.toml", "gravity = [0, 0, 0]")
  sim.step()
  sim.load("named")
  expect(scene.getName()).toBe("api:named")
end)
