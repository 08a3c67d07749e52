local t = require("./support")

local A, SHIP, MAIN = "behaviours/a.lua", "prefabs/ship.toml", "scenes/main.toml"
local v = vector.create

-- Three values of each type as Lua writes them; then as TOML does and as `self` holds them, where those differ.
local TYPES = {
  { type = "number", lua = { "0.1", "0.2", "0.3" }, held = { 0.1, 0.2, 0.3 } },
  { type = "string", lua = { '"x"', '""', '"z"' }, held = { "x", "", "z" } },
  {
    type = "vector",
    lua = { "vector.create(0.1, 0, 0)", "vector.create(0, 0.2, 0)", "vector.one" },
    toml = { "[0.1, 0, 0]", "[0, 0.2, 0]", "[1, 1, 1]" },
    held = { v(0.1, 0, 0), v(0, 0.2, 0), v(1, 1, 1) },
  },
  { type = "color", lua = { '"#ff0000"', '"#00ff00"', '"#0000ff"' }, held = { v(1, 0, 0), v(0, 1, 0), v(0, 0, 1) } },
  { type = "object", lua = { '"x"', '"y"', '"z"' } },
  { type = "prefab", lua = { '"x"', '"y"', '"z"' }, held = { "reload:x", "reload:y", "reload:z" } },
  { type = "material", lua = { '"x"', '"y"', '"z"' }, held = { "reload:x", "reload:y", "reload:z" } },
  { type = "action", lua = { '"x"', '"y"', '"z"' }, held = { "reload:x", "reload:y", "reload:z" } },
  {
    type = "list",
    lua = { "{ 1, 2 }", "{ 1 }", "{ 1, 2, 3 }" },
    of = '"number"',
    toml = { "[1, 2]", "[1]", "[1, 2, 3]" },
    held = { { 1, 2 }, { 1 }, { 1, 2, 3 } },
  },
  {
    type = "map",
    lua = { "{ k = { n = 1 } }", "{ k = { n = 2 } }", "{ k = { n = 3 } }" },
    of = "{ n = 0, lit = true }",
    held = { { k = { n = 1, lit = true } }, { k = { n = 2, lit = true } }, { k = { n = 3, lit = true } } },
  },
}

for _, case in TYPES do
  local kind, lua = case.type, case.lua
  local toml = case.toml or lua

  describe(`a changed {kind}`, function()
    local held

    local function declare(default)
      t.behaviour("a", `M.properties = \{ p = \{ type = "{kind}", of = {case.of}, default = {default} } }`)
    end

    -- The first instance is to follow, and a script changes the second.
    local function expectToFollow(first, second, change)
      expect(first.p).toEqual(held[1])
      second.p = held[3]
      change()
      expect({ first.p, second.p }).toEqual({ held[2], held[3] })
    end

    beforeEach(function()
      local files = { ["pack.toml"] = t.manifest('input = { x = ["x"], y = ["y"], z = ["z"] }') }
      for _, name in { "x", "y", "z" } do
        files[`prefabs/{name}.toml`], files[`materials/{name}.toml`] = "scale = 1", "unlit = true"
      end
      t.saveAll(files)
      t.play("[objects.x]\n[objects.y]\n[objects.z]")
      held = case.held or { scene.find("x"), scene.find("y"), scene.find("z") }
    end)

    it("default reaches just those that hold the old one", function()
      declare(lua[1])
      expectToFollow(t.spawn("a"), t.spawn("a"), function()
        declare(lua[2])
      end)
    end)

    it("in a prefab reaches just those that hold the old one", function()
      declare(nil)
      t.save(SHIP, `behaviours.a.p = {toml[1]}`)
      expectToFollow(t.selfOf(scene.spawn("ship"), "a"), t.selfOf(scene.spawn("ship"), "a"), function()
        t.save(SHIP, `behaviours.a.p = {toml[2]}`)
      end)
    end)

    it("in a scene reaches just those that hold the old one", function()
      local text = "[objects]\nx = {}\ny = {}\nz = {}\none.behaviours.a.p = @\ntwo.behaviours.a.p = @"
      declare(nil)
      t.save(MAIN, (text:gsub("@", toml[1])))
      expectToFollow(t.selfOf("one", "a"), t.selfOf("two", "a"), function()
        t.save(MAIN, (text:gsub("@", toml[2])))
      end)
    end)
  end)
end

describe("precedence", function()
  local selves

  local function expectSpeeds(...)
    local speeds = {}
    for index, self in selves do
      speeds[index] = self.speed
    end
    expect(speeds).toEqual({ ... })
  end

  -- All hold 1, so only where it comes from can tell them apart: default, prefab, scene, spawn, addBehaviour.
  beforeEach(function()
    t.behaviour("a", "M.properties = { speed = 1 } function M:onReload() note(object.getName(self.object)) end")
    t.save(SHIP, "behaviours.a.speed = 1")
    t.play([[
      [objects]
      byDefault.behaviours.a = {}
      byPrefab.prefab = "ship"
      byScene = { prefab = "ship", behaviours.a = { speed = 1 } }]])
    selves = {
      t.selfOf("byDefault", "a"),
      t.selfOf("byPrefab", "a"),
      t.selfOf("byScene", "a"),
      t.selfOf(scene.spawn { prefab = "ship", behaviours = { a = { speed = 1 } } }, "a"),
      object.addBehaviour(scene.spawn {}, "a", { speed = 1 }),
    }
  end)

  it("a default yields to every override, even one of the same value", function()
    t.edit(A, "speed = 1", "speed = 2")
    expectSpeeds(2, 1, 1, 1, 1)
  end)

  it("a prefab yields to a scene and a spawn, and only those that it reaches get onReload", function()
    t.edit(SHIP, "1", "2")
    expectSpeeds(1, 2, 1, 1, 1)
    t.expectTrace("byPrefab")
  end)

  it("a scene reaches its own object alone", function()
    t.edit(MAIN, "speed = 1", "speed = 2")
    expectSpeeds(1, 1, 2, 1, 1)
    t.expectTrace("byScene")
  end)

  it("a value that is taken out falls back on the next in line", function()
    t.edit(A, "speed = 1", "speed = 3")
    t.edit(SHIP, "1", "2")
    t.edit(MAIN, "speed = 1", "")
    expectSpeeds(3, 2, 2, 1, 1)
    t.save(SHIP, "behaviours.a = {}")
    expectSpeeds(3, 3, 3, 1, 1)
  end)

  it("a value that is put in overrides from then on", function()
    t.edit(MAIN, "a = {}", "a.speed = 5")
    t.edit(A, "speed = 1", "speed = 2")
    expectSpeeds(5, 1, 1, 1, 1)
  end)

  it("an instance whose script changed the value gets no onReload", function()
    selves[2].speed = 9
    t.edit(SHIP, "1", "2")
    expectSpeeds(1, 9, 1, 1, 1)
    t.expectTrace()
  end)

  it("spelling out the value that it had is no change", function()
    t.edit(MAIN, "a = {}", "a.speed = 1.0")
    t.expectTrace()
  end)

  it("a script and its data saved in one tick give one onReload, with both changes", function()
    t.saveAll {
      [A] = t.lua("M.properties = { speed = 2 } function M:onReload() note(self.speed) end"),
      [SHIP] = "behaviours.a.speed = 3",
    }
    t.expectTrace(2, 3, 1, 1, 1)
  end)
end)

describe("a property", function()
  it("that is a boolean follows to false and back", function()
    t.behaviour("a", "M.properties = { lit = true }")
    t.save(SHIP, "behaviours.a = {}")
    local self = t.selfOf(scene.spawn("ship"), "a")
    t.edit(A, "true", "false")
    expect(self.lit).toBe(false)
    t.save(SHIP, "behaviours.a.lit = true")
    expect(self.lit).toBe(true)
    self.lit = false
    t.edit(A, "false", "true")
    expect(self.lit).toBe(false)
  end)

  it("that is an object follows from nil and back, also to an object of the same save", function()
    t.play("objects.one.behaviours.probe = {}")
    t.save(MAIN, "objects.one.behaviours.probe.target = 'two'\nobjects.two = {}")
    expect(object.getName(t.selfOf("one").target)).toBe("two")
    t.save(MAIN, "objects.one.behaviours.probe = {}")
    expect(t.selfOf("one").target).toBe(nil)
  end)

  it("that is a list stays if a script changed it in place, and is each instance's own", function()
    t.behaviour("a", "M.properties = { p = { type = 'list', of = 'number', default = { 1 } } }")
    local first, second, third = t.spawn("a"), t.spawn("a"), t.spawn("a")
    table.insert(first.p, 5)
    t.edit(A, "{ 1 }", "{ 2 }")
    table.insert(second.p, 6)
    expect({ first.p, second.p, third.p }).toEqual({ { 1, 5 }, { 2, 6 }, { 2 } })
  end)

  it("that is a list is the same table after a save that leaves it alone", function()
    t.behaviour("a", "M.properties = { p = { type = 'list', of = 'number', default = { 1 } }, speed = 3 }")
    local self = t.spawn("a")
    local list = self.p
    t.edit(A, "3", "4")
    expect(self.p).toBe(list)
  end)

  it("gains a new field in each of its entries", function()
    t.behaviour("a", "M.properties = { waves = { type = 'list', of = { count = 3 } } }")
    local self = t.spawn("a", { waves = { { count = 5 } } })
    t.edit(A, "count = 3", "count = 3, delay = 2")
    expect(self.waves).toEqual({ { count = 5, delay = 2 } })
  end)

  it("follows its default to another type", function()
    t.behaviour("a", "M.properties = { size = 1 }")
    local self = t.spawn("a")
    t.edit(A, "size = 1", "size = vector.one")
    expect(self.size).toBe(vector.one)
  end)

  it("follows while its instance rests", function()
    t.behaviour("a", "M.properties = { speed = 0 } function M:onEnterFrame() assert(self.speed > 0, 'stuck') end")
    t.play("objects.one.behaviours.a.speed = -1")
    sim.step()
    t.expectError("stuck")
    t.edit(MAIN, "-1", "4")
    expect(t.selfOf("one", "a").speed).toBe(4)
  end)
end)
