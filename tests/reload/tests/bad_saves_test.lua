local t = require("./support")

local A, BASE = "behaviours/a.lua", "lib/base.lua"
local SHIP, MAIN, ROCK = "prefabs/ship.toml", "scenes/main.toml", "materials/rock.toml"

-- Each case is a name, a text, the line at fault if there is one, and parts of the message.
local ANY_FILE = {
  { "is empty", "" },
  { "is only white space", " \r\n\t\n" },
  { "is not UTF-8", "caf\233", nil, "UTF-8" },
  { "is UTF-16", "\255\254a\0", nil, "UTF-8" },
}

local ANY_SCRIPT = {
  { "has a syntax error", "local M = {}\nlocal = 1\nreturn M", 2 },
  { "is cut short", "local M = {}\nfunction M.f()", 2 },
  { "has Lua 5.2 syntax", "local M = {}\ngoto done\nreturn M", 2, "continue" },
  { "throws", "local M = {}\nerror('not yet')\nreturn M", 2, "not yet" },
  { "requires a missing module", "local M = {}\nrequire('trcae')\nreturn M", 2, "trace" },
  { "yields", "local M = {}\ncoroutine.yield()\nreturn M", 2 },
  { "recurses for ever", "local M = {}\nlocal function f() return 1 + f() end f()\nreturn M", 2, "overflow" },
}

local BEHAVIOUR = {
  { "returns nothing", "local M = {}", 1, "return" },
  { "returns a function", "return function() end", 1, "table" },
  { "has an unknown property type", "return { properties = {\nspeed = { type = 'numbr' } } }", 2, "number" },
  { "has a default out of range", "return { properties = {\nn = { type = 'number', default = 2, max = 1 } } }", 2 },
  { "has a default that is not finite", "return { properties = {\nspeed = 1 / 0 } }", 2, "speed" },
  { "has a default that names no prefab", "return { properties = {\np = { type = 'prefab', default = 'x' } } }", 2 },
  { "has an order that is no number", "return {\norder = 'last' }", 2, "order" },
  { "has a state that is no table", "return {\nstate = 1 }", 2, "state" },
}

-- Each follows a good change, on line 1, that must not be applied either.
local OBJECT = {
  { "is not TOML", "visible = ", 2 },
  { "has a key twice", "scale = 4", 2, "scale" },
  { "has an unknown key", "translaton = [0, 0, 0]", 2, "translation" },
  { "has a short vector", "translation = [1, 2]", 2, "translation" },
  { "has a NaN", "translation = [nan, 0, 0]", 2 },
  { "has a number too large", "translation = [1e39, 0, 0]", 2 },
  { "has an unknown behaviour", "behaviours.prob = {}", 2, "probe" },
  { "has an undeclared property", "behaviours.probe.sped = 2", 2, "speed" },
  { "has a property of the wrong type", "behaviours.probe.speed = 'fast'", 2, "number" },
  { "has an unknown prefab", "prefab = 'directr'", 2, "director" },
  { "has an unknown mesh", "shape.mesh = 'cub'", 2, "cube" },
  { "has an unknown material", "shape = { mesh = 'cube', material = 'rok' }", 2, "rock" },
  { "has both a ratio and an eccentricity", "orbit = { ratio = 2, eccentricity = 0.5 }", 2, "ratio" },
  { "has a bad child", "children.flag.scael = 1", 2, "scale" },
  { "has a cycle of orbits", "children = { x.orbit.center = 'y', y.orbit.center = 'x' }", 2 },
}

local function expectRefused(path, case, text)
  t.save(path, text or case[2])
  t.expectError(`reload/{path}{if case[3] then `:{case[3]}` else ""}`, case[4])
end

local function each(lists, declare)
  for _, list in lists do
    for _, case in list do
      declare(case)
    end
  end
end

-- A game that uses one file of each kind.
local function play()
  t.saveAll {
    [BASE] = "return { word = 'good' }",
    [A] = t.lua([[local word = require("base").word
      function M:onEnterFrame() note(word) end
      function M:onReload() note("reload") end]]),
    [ROCK] = "unlit = true",
    [SHIP] = "scale = 2\nshape = { mesh = 'cube', material = 'rock' }",
  }
  t.play("objects.one = { prefab = 'ship', behaviours.a = {} }")
  return scene.find("one"), scene.spawn("ship")
end

-- Expects the last good versions to play on, and to be what new objects are made from.
local function expectNoChange(one, spawned)
  t.expectTrace("good")
  for _, h in { one, spawned, scene.spawn("ship") } do
    expect({ (object.getScale(h)), object.getChildCount(h) }).toEqual({ 2, 0 })
  end
  sim.load("main")
  sim.step()
  t.expectTrace("good")
  expect({ (object.getScale(scene.find("one"))), input.isDown("fire") }).toEqual({ 2, false })
end

local function refuses(noun, path, lists, wrap)
  each(lists, function(case)
    it(`{noun} that {case[1]}`, function()
      local one, spawned = play()
      expectRefused(path, case, wrap and wrap(case[2]))
      expectNoChange(one, spawned)
    end)
  end)
end

describe("nothing is changed by", function()
  refuses("a behaviour", A, { ANY_FILE, ANY_SCRIPT, BEHAVIOUR })
  refuses("a module", BASE, { ANY_FILE, ANY_SCRIPT, { { "now returns nothing", "local M = {}", 1, "return" } } })
  refuses("a prefab", SHIP, { ANY_FILE })
  refuses("a prefab", SHIP, {
    OBJECT,
    {
      { "starts from itself", "prefab = 'ship'", 2 },
      { "holds itself", "children.twin.prefab = 'ship'", 2 },
      { "names a missing object", "behaviours.probe.target = 'oen'", 2, "`oen`" },
    },
  }, function(line)
    return `scale = 3\n{line}`
  end)
  refuses("a scene", MAIN, { ANY_FILE, { { "has an unknown table", "[object.one]", 1, "objects" } } })
  refuses("a scene", MAIN, {
    OBJECT,
    {
      { "names a missing centre", "orbit.center = 'oen'", 2, "`oen`" },
      { "names a missing object", "behaviours.probe.target = 'oen'", 2, "`oen`" },
    },
  }, function(line)
    return `objects.one.scale = 3\nobjects.one.{line}`
  end)
  refuses("a material", ROCK, {
    ANY_FILE,
    { { "has an unknown key", "colour = '#ffffff'", 1, "color" }, { "has a bad colour", "color = '#ff00'", 1 } },
  })
  refuses("a pack.toml", "pack.toml", {
    ANY_FILE,
    {
      { "has no name", "version = '1.0.0'", nil, "name" },
      { "has an unknown key", "name = 'reload'\n[inputs]", 2, "input" },
      { "has an unknown button", "name = 'reload'\ninput.jump = ['spaec']", 2, "space" },
    },
  })
end)

describe("a file that is yet to be used keeps its last good version, in", function()
  each({ ANY_FILE, ANY_SCRIPT, BEHAVIOUR }, function(case)
    it(`a behaviour that {case[1]}`, function()
      expectRefused("behaviours/probe.lua", case)
      expect(t.spawn("probe").frames).toBe(0)
    end)
  end)

  each({ OBJECT }, function(case)
    it(`a prefab that {case[1]}`, function()
      t.save(ROCK, "unlit = true")
      expectRefused("prefabs/director.toml", case, `scale = 3\n{case[2]}`)
      expect(object.hasTag(scene.spawn("director"), "director")).toBe(true)
    end)
  end)

  it("a behaviour that another once required", function()
    t.behaviour("heir", "require('./probe')")
    t.behaviour("heir", "")
    t.save("behaviours/probe.lua", "return { order = 'last' }")
    t.expectError("order")
    expect(t.spawn("probe").frames).toBe(0)
  end)

  it("a module that throws", function()
    t.save("lib/idle.lua", "error('not yet')")
    t.expectError("reload/lib/idle.lua:1")
    expect(require("idle").word).toBe("good")
  end)

  it("a module that now returns nothing", function()
    t.save("lib/idle.lua", "local M = {}")
    t.expectError("reload/lib/idle.lua:1", "return")
    expect(require("idle").word).toBe("good")
  end)

  it("a scene that names a missing object", function()
    t.save(MAIN, "objects.one = {}")
    t.save(MAIN, "objects.two.orbit.center = 'one'")
    t.expectError("reload/scenes/main.toml:1", "`one`")
    sim.load("main")
    expect(scene.find("one")).never.toBe(nil)
  end)
end)

describe("a bad save", function()
  it("is reported once, whatever else is saved", function()
    play()
    t.save(SHIP, "scael = 3")
    t.save(BASE, "return {")
    expect(#sim.takeErrors()).toBe(2)
    t.saveUnrelated()
    t.edit(ROCK, "true", "false")
    sim.step(5)
    expect(sim.takeErrors()).toEqual({})
  end)

  it("is not what the next good one is compared with", function()
    t.save(SHIP, "scale = 2\nbehaviours.probe.speed = 2")
    local h = scene.spawn("ship")
    object.setUniformScale(h, 9)
    t.save(SHIP, "scale = 3\nbehaviours.probe.speed = 3\noops = 1")
    t.expectError("oops")
    t.save(SHIP, "scale = 2\nbehaviours.probe.speed = 4")
    expect({ (object.getScale(h)), t.selfOf(h).speed }).toEqual({ 9, 4 })
  end)

  it("of a scene is one that takes out an object which the rest still name", function()
    t.play("objects.sun = {}\nobjects.moon.orbit.center = 'sun'")
    t.edit(MAIN, "objects.sun = {}", "")
    t.expectError("reload/scenes/main.toml:2", "`sun`")
    expect(scene.find("sun")).never.toBe(nil)
  end)

  it("of a prefab is one that spoils the running scene", function()
    t.save(SHIP, "children.flag = {}")
    t.play("objects.one.prefab = 'ship'\nobjects.eye.behaviours.probe.target = 'flag'")
    t.save(SHIP, "scale = 2")
    t.expectError("reload/scenes/main.toml:2", "`flag`")
    expect(scene.find("flag")).never.toBe(nil)
  end)

  it("of a prefab that is only spawned is not applied in part", function()
    t.save(SHIP, "scale = 2")
    local h = scene.spawn("ship")
    t.save(SHIP, "scale = 3\nchildren = { x.orbit.center = 'y', y.orbit.center = 'x' }")
    t.expectError("reload/prefabs/ship.toml:2")
    expect({ (object.getScale(h)), object.getChildCount(h) }).toEqual({ 2, 0 })
  end)

  it("of a behaviour in use is one with a default that names no object", function()
    t.behaviour("a", "M.n = 1")
    local self = t.spawn("a")
    t.behaviour("a", "M.n = 2 M.properties = { target = { type = 'object', default = 'nobody' } }")
    t.expectError("reload/behaviours/a.lua", "`nobody`")
    expect({ self.n, t.spawn("a").n }).toEqual({ 1, 1 })
  end)

  it("of a new file makes no such file", function()
    t.save(SHIP, "scael = 2")
    t.expectError("scale")
    expect(function()
      scene.spawn("ship")
    end).toThrow("ship")
  end)
end)
