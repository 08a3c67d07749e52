local t = require("./support")

local A, BASE, SHIP, MAIN = "behaviours/a.lua", "lib/base.lua", "prefabs/ship.toml", "scenes/main.toml"

-- In each case the files of `after` need each other, and together bring `n` of the object `one` from 1 to 2.
local USES_N = t.lua("M.properties = { n = 1 }")
local CASES = {
  {
    name = "a behaviour and a new module",
    after = { { A, t.lua("M.properties = { n = require('base') }") }, { BASE, "return 2" } },
  },
  {
    name = "a behaviour and a module whose function is renamed",
    before = { [BASE] = "return { old = function() return 1 end }", [A] = t.lua("M.n = require('base').old()") },
    after = { { A, t.lua("M.n = require('base').new()") }, { BASE, "return { new = function() return 2 end }" } },
  },
  {
    name = "a behaviour and a prefab that sets its new property",
    before = { [A] = t.lua("M.n = 1") },
    after = { { A, USES_N }, { SHIP, "behaviours.a.n = 2" } },
  },
  {
    name = "a behaviour and a prefab, as a property is renamed",
    before = { [A] = t.lua("M.n = 1 M.properties = { m = 0 }"), [SHIP] = "behaviours.a.m = 5" },
    after = { { A, USES_N }, { SHIP, "behaviours.a.n = 2" } },
  },
  {
    name = "a behaviour and a prefab, as a property changes its type",
    before = { [A] = t.lua("M.n = 1 M.properties = { m = 0 }"), [SHIP] = "behaviours.a.m = 5" },
    after = { { A, t.lua("M.properties = { m = '', n = 1 }") }, { SHIP, "behaviours.a = { m = 'five', n = 2 }" } },
  },
  {
    name = "a prefab and a new behaviour",
    after = { { SHIP, "behaviours = { a.n = 2, b = {} }" }, { "behaviours/b.lua", "return {}" } },
  },
  {
    name = "a prefab and a new material",
    after = {
      { SHIP, "behaviours.a.n = 2\nshape = { mesh = 'cube', material = 'rock' }" },
      { "materials/rock.toml", "unlit = true" },
    },
  },
  {
    name = "a prefab and a new prefab",
    after = { { SHIP, "prefab = 'hull'" }, { "prefabs/hull.toml", "behaviours.a.n = 2" } },
  },
  {
    name = "a behaviour and the new prefab of its default",
    after = {
      { A, t.lua("M.properties = { n = 2, shot = { type = 'prefab', default = 'bolt' } }") },
      { "prefabs/bolt.toml", "scale = 1" },
    },
  },
  {
    name = "a behaviour that reads a new action as it loads, and pack.toml",
    after = {
      { A, t.lua("input.isDown('jump') M.properties = { n = 2 }") },
      { "pack.toml", t.manifest("input.jump = ['j']") },
    },
  },
  {
    name = "a prefab and a scene, as a child is renamed",
    before = {
      [SHIP] = "behaviours.a = {}\nchildren.old = {}",
      [MAIN] = "objects.one.prefab = 'ship'\nobjects.two.orbit.center = 'old'",
    },
    after = {
      { SHIP, "behaviours.a.n = 2\nchildren.new = {}" },
      { MAIN, "objects.one.prefab = 'ship'\nobjects.two.orbit.center = 'new'" },
    },
  },
}

local function start(before)
  local files = { [A] = USES_N, [SHIP] = "behaviours.a = {}", [MAIN] = "objects.one.prefab = 'ship'" }
  for path, text in before or {} do
    files[path] = text
  end
  t.saveAll(files)
  sim.load("main")
  local self = t.selfOf("one", "a")
  expect(self.n).toBe(1)
  return self
end

for _, case in CASES do
  describe(case.name, function()
    for order, turns in { ["in that order"] = { 1, 2 }, ["the other way round"] = { 2, 1 } } do
      it(`can be saved {order}`, function()
        local self = start(case.before)
        t.save(unpack(case.after[turns[1]]))
        sim.takeErrors()
        t.save(unpack(case.after[turns[2]]))
        expect(self.n).toBe(2)
      end)
    end

    it("can be saved in one tick, with no error", function()
      local self = start(case.before)
      sim.save(unpack(case.after[1]))
      t.save(unpack(case.after[2]))
      expect(self.n).toBe(2)
    end)

    it("can be saved in one tick with bad saves of other files", function()
      local self = start(case.before)
      sim.save("lib/broken.lua", "error('bad')")
      sim.save("prefabs/broken.toml", "bad = 1")
      sim.save(unpack(case.after[1]))
      t.save(unpack(case.after[2]))
      expect({ self.n, #sim.takeErrors() }).toEqual({ 2, 2 })
    end)
  end)
end

describe("a rejected save", function()
  it("waits for a whole chain of files", function()
    local self = start()
    t.save(SHIP, "behaviours = { a.n = 2, b = {} }")
    t.behaviour("b", "require('base')")
    t.save(BASE, "return require('deep')")
    sim.takeErrors()
    expect(self.n).toBe(1)
    t.save("lib/deep.lua", "return {}")
    expect(self.n).toBe(2)
  end)

  it("is forgotten once its file is saved again, well or not", function()
    local self = start()
    t.save(SHIP, "behaviours = { a.n = 2, b = {} }")
    t.save(SHIP, "")
    expect(#sim.takeErrors()).toBe(2)
    t.behaviour("b", "")
    expect(self.n).toBe(1)
  end)
end)

describe("a script that drops a property which data still sets", function()
  it("is taken, and the data's line is reported once", function()
    local self = start { [A] = t.lua("M.n = 1 M.properties = { m = 0 }"), [SHIP] = "\nbehaviours.a.m = 5" }
    t.behaviour("a", "M.n = 2")
    t.saveUnrelated()
    t.expectError("reload/prefabs/ship.toml:2", "`m`")
    expect(self.n).toBe(2)
  end)
end)

describe("a good save is not held up by", function()
  local HALVE = "return { n = %d, halve = function(x) return x / 2 end }"
  local USES_BASE = { [BASE] = HALVE:format(1), [A] = t.lua("M.n = require('base').n * 1") }

  for name, bad in
    {
      ["a requirer that does not compile"] = "return {",
      ["a requirer that throws"] = "require('base') error('bad')",
      ["a requirer that makes it throw"] = "require('base').halve(nil)",
    }
  do
    it(`{name}, saved in the same tick`, function()
      local self = start(USES_BASE)
      t.saveAll { [A] = bad, [BASE] = HALVE:format(2) }
      t.expectError("reload/behaviours/a.lua:1")
      expect(self.n).toBe(2)
    end)

    it(`{name}, saved before`, function()
      local self = start(USES_BASE)
      t.save(A, bad)
      t.expectError("reload/behaviours/a.lua:1")
      t.save(BASE, HALVE:format(2))
      expect(self.n).toBe(2)
    end)
  end

  it("a bad save of the module that it requires", function()
    local self = start(USES_BASE)
    t.saveAll { [A] = t.lua("M.n = require('base').n + 1"), [BASE] = "return { n = {} }" }
    t.expectError("reload/behaviours/a.lua:1")
    expect(self.n).toBe(2)
  end)

  it("a bad save of the prefab that it uses", function()
    local self = start()
    t.saveAll { [SHIP] = "scael = 2", [MAIN] = "objects.one = { prefab = 'ship', behaviours.a.n = 2 }" }
    t.expectError("reload/prefabs/ship.toml:1")
    expect(self.n).toBe(2)
  end)

  it("a bad save of the scene that uses it", function()
    local self = start()
    t.saveAll { [SHIP] = "behaviours.a.n = 2", [MAIN] = "objects.one.prefab = 'shp'" }
    t.expectError("reload/scenes/main.toml:1")
    expect(self.n).toBe(2)
  end)

  it("a rejected prefab whose error is at one of its lines", function()
    local text = "objects.one = { prefab = 'ship', behaviours.a.n = 1 }\nobjects.two.orbit.center = 'flag'"
    local self = start { [SHIP] = "children.flag = {}", [MAIN] = text }
    t.save(SHIP, "scale = 2")
    t.expectError("`flag`")
    t.edit(MAIN, "n = 1", "n = 2")
    expect(self.n).toBe(2)
  end)
end)

for path, texts in
  {
    ["prefabs/new.toml"] = { "behaviours.probe = {}", "behaviours.probe.speed = 2" },
    ["lib/new.lua"] = { "return { speed = 1 }", "return function(M) M.speed += 1 end" },
  }
do
  describe(`a new {path} and its patch`, function()
    local patch = `patches/reload/{path}`
    local function speed()
      return (if string.find(path, "lua") then require("new") else t.selfOf(scene.spawn("new"))).speed
    end

    it("can be saved in one tick", function()
      t.saveAll { [path] = texts[1], [patch] = texts[2] }
      expect(speed()).toBe(2)
    end)

    it("can be saved patch first", function()
      t.save(patch, texts[2])
      t.expectError(patch)
      t.save(path, texts[1])
      expect(speed()).toBe(2)
    end)
  end)
end
