local base = require("@api-base/caller")
local support = require("./support")
local at, rejects, spawn = support.at, support.rejects, support.spawn
local v = vector.create

local function typed(h)
  return object.getBehaviour(h, "typed")
end

describe("names:", function()
  it("a bare one is in the pack of the code that calls the API", function()
    expect(object.hasTag(spawn("crate"), "own")).toBe(true)
    expect(object.hasTag(base.spawn("crate"), "base")).toBe(true)
    expect(object.hasTag(base.spawn { prefab = "crate" }, "base")).toBe(true)
  end)

  it("a qualified one is the same from any pack", function()
    expect(object.hasTag(spawn("api-base:crate"), "base")).toBe(true)
    expect(object.hasTag(base.spawn("api:crate"), "own")).toBe(true)
    local h, self = support.traced("a")
    expect(object.getBehaviour(h, "api:probe")).toBe(self)
  end)

  it("a bare one does not fall back on a dependency, but the advice names it", function()
    rejects("api-base:keeper", "scene.spawn", "keeper")
    rejects("api-base:zulu", "scene.spawn", { behaviours = { zulu = {} } })
  end)

  it("a bare one in a file is in that file's pack, and a property holds it qualified", function()
    expect(object.getBehaviour(spawn("api-base:crate"), "api-base:zulu").drops).toBe("api-base:keeper")
    expect(object.addBehaviour(spawn(), "api-base:zulu").drops).toBe("api-base:crate")
    sim.load("api-base:yard")
    expect(object.hasTag(scene.find("box"), "base")).toBe(true)
  end)

  it("are qualified before merging", function()
    local h = spawn { prefab = "api-base:crate", behaviours = { ["api-base:zulu"] = { drops = "crate" } } }
    expect(object.getBehaviour(h, "api-base:zulu").drops).toBe("api:crate")
    local self = typed(spawn { prefab = "ship", behaviours = { ["api:typed"] = { title = "x" } } })
    expect({ self.speed, self.title }).toEqual({ 10, "x" })
  end)

  it("may have folders, and a script may end in .luau", function()
    expect(object.addBehaviour(spawn(), "deep/nested").found).toBe(true)
  end)

  it("of a pack that is not loaded are an error that suggests one", function()
    rejects({ "api-bsae", "api-base" }, "scene.spawn", "api-bsae:crate")
  end)

  it("of tags and events are common to all packs", function()
    local crates = { spawn { tags = { "base" } }, base.spawn("crate") }
    expect(scene.findTagged("base")).toEqual(crates)
    scene.broadcast("onPing")
    sim.step()
    expect(require("@api-base/trace").who("onPing")).toBe("crate.zulu")
  end)
end)

describe("autoloads", function()
  it("are spawned under their own names, dependencies first, before the first scene", function()
    sim.load("main")
    expect(support.names(scene.findTagged("autoloaded"))).toBe("keeper director")
    expect(require("@api-base/trace").who("onInit")).toBe("director.probe moon.probe planet.probe")
  end)

  it("outlive scenes with their children, and are spawned once", function()
    sim.load("main")
    local before = { scene.findTagged("autoloaded"), scene.find("aide") }
    sim.load("hangar")
    expect({ scene.findTagged("autoloaded"), scene.find("aide") }).toEqual(before)
    expect(object.isAlive(before[2])).toBe(true)
  end)
end)

describe("merging:", function()
  it("tables merge to any depth, through a chain of prefabs", function()
    local h = spawn {
      prefab = "fighter",
      behaviours = { typed = { prices = { ammo = 5, oil = 6 } } },
      children = { wing = { scale = 3 }, tail = {} },
    }
    expect({ typed(h).speed, typed(h).title, typed(h).limit }).toEqual({ 20, "fighter", 5 })
    expect(typed(h).prices).toEqual({ fuel = 1, ammo = 5, oil = 6 })
    local wing = object.findChild(h, "wing")
    expect({ at(wing, "parent"), v(object.getScale(wing)) }).toEqual({ v(1, 0, 0), v(3, 3, 3) })
    expect(object.getChildCount(h)).toBe(3)
  end)

  it("lists are replaced, by an empty one too", function()
    for _, steps in { { 4 }, {} } do
      expect(typed(spawn { prefab = "ship", behaviours = { typed = { steps = steps } } }).steps).toEqual(steps)
    end
  end)

  it("tags unite", function()
    local h = spawn { prefab = "fighter", tags = { "red", "ship" } }
    expect({ scene.findTagged("ship"), scene.findTagged("fast"), scene.findTagged("red") }).toEqual({
      { h },
      { h },
      { h },
    })
  end)

  it("leaves the prefab and the given table as they were", function()
    local description = { prefab = "ship", remove = { "scale" }, behaviours = { typed = { speed = 1 } } }
    spawn(description)
    expect(description).toEqual({ prefab = "ship", remove = { "scale" }, behaviours = { typed = { speed = 1 } } })
    local h = spawn("ship")
    expect({ typed(h).speed, (object.getScale(h)) }).toEqual({ 10, 2 })
  end)

  it("remove first deletes keys, inherited ones too", function()
    local h = spawn { prefab = "fighter", remove = { "translation", "tags" }, tags = { "red" } }
    expect(at(h)).toBe(vector.zero)
    expect({ object.hasTag(h, "ship"), object.hasTag(h, "fast"), object.hasTag(h, "red") }).toEqual({
      false,
      false,
      true,
    })
  end)

  it("remove works on the table that it stands in", function()
    local h = spawn {
      prefab = "fighter",
      behaviours = { remove = { "probe" }, typed = { remove = { "speed" }, prices = { remove = { "fuel" } } } },
      children = { remove = { "wing" }, gun = { remove = { "translation" } } },
    }
    expect({ object.getBehaviour(h, "probe"), object.findChild(h, "wing") }).toEqual({})
    expect({ typed(h).speed, typed(h).prices }).toEqual({ 30, { ammo = 2 } })
    expect(at(object.findChild(h, "gun"), "parent")).toBe(vector.zero)
  end)

  it("remove reaches what a child has from its own prefab", function()
    support.save {
      ["prefabs/carrier.toml"] = 'children.escort = { prefab = "ship" }',
      ["prefabs/hulk.toml"] = 'prefab = "carrier"\nchildren.escort.remove = ["scale"]',
    }
    expect((object.getScale(object.findChild(spawn("carrier"), "escort")))).toBe(2)
    expect((object.getScale(object.findChild(spawn("hulk"), "escort")))).toBe(1)
  end)

  it("the entries of remove are qualified as keys are", function()
    local description = { prefab = "api:ship", behaviours = { remove = { "probe" } } }
    expect(object.getBehaviour(spawn(description), "probe")).toBe(nil)
    expect(object.getBehaviour(base.spawn(description), "probe")).never.toBe(nil)
    local crate = spawn { prefab = "api-base:crate", behaviours = { remove = { "api-base:zulu" } } }
    expect(object.getBehaviour(crate, "api-base:zulu")).toBe(nil)
  end)

  it("remove of a key that no object has is an error that suggests the nearest", function()
    rejects({ "orbt", "`orbit`" }, "scene.spawn", { prefab = "ship", remove = { "orbt" } })
  end)
end)

describe("require", function()
  it("runs a module once, by whichever form it is named", function()
    local steer = require("ai/steer")
    for _, path in { "ai.steer", "../lib/ai/steer", "@api/ai/steer", "@api/ai.steer" } do
      expect(require(path)).toBe(steer)
    end
  end)

  it("goes from the calling file for ./ and ../", function()
    expect(require("ai/steer").neighbour).toEqual({ name = "aim" })
    expect(require("ai/steer").above).toBe(require("twin"))
  end)

  it("looks in the calling code's pack, or in the one after @", function()
    expect(require("twin").pack).toBe("api")
    expect(base.require("twin").pack).toBe("api-base")
    expect(require("@api-base/twin")).toBe(base.require("./twin"))
  end)

  it("of a missing module or pack suggests the nearest", function()
    for path, nearest in { ["ai/stear"] = "ai/steer", ["@api-bsae/twin"] = "api-base", ["@api-base/twni"] = "twin" } do
      local _, message = pcall(function()
        return require(path)
      end)
      support.explains(message, "api/tests/packs_test.lua:", nearest)
    end
  end)

  it("does not leave the pack by a path", function()
    for _, path in
      { "../../api-base/lib/twin", "ai/../../../api-base/lib/twin", "/twin", "@api/../../api-base/lib/twin" }
    do
      expect(function()
        require(path)
      end).toThrow("require: ")
    end
  end)

  it("reports a cycle with the files in it", function()
    local message =
      support.save { ["lib/hen.lua"] = 'return require("egg")', ["lib/egg.lua"] = 'return require("hen")' }
    message ..= select(2, pcall(require, "hen"))
    support.explains(message, "api/lib/hen.lua", "api/lib/egg.lua")
  end)
end)

describe("random streams:", function()
  it("one pack's draws do not change another's", function()
    math.randomseed(5)
    local alone = { math.random(), math.random() }
    math.randomseed(5)
    local first, other = math.random(), base.random()
    expect({ first, math.random() }).toEqual(alone)
    expect(alone).never.toContain(other)
  end)

  it("two packs do not draw the same numbers", function()
    expect(math.random()).never.toBe(base.random())
  end)
end)

describe("std's shivaMath", function()
  it("does trigonometry in degrees, and clamps for asin and acos", function()
    local m = require("@std/shivaMath")
    expect({ m.sin(30), m.cos(60), m.tan(45) }).toBeNear({ 0.5, 0.5, 1 })
    expect({ m.asin(0.5), m.acos(0.5), m.atan(1), m.atan2(1, -1) }).toBeNear({ 30, 60, 45, 135 })
    expect({ m.asin(2), m.asin(-2), m.acos(1.001), m.acos(-2) }).toBeNear({ 90, -90, 0, 180 })
    expect({ m.floor(1.5), m.vectorLength(3, 4, 0), m.kPi }).toEqual({ 1, 5, math.pi })
  end)

  it("draws real numbers from a stream of its own", function()
    math.randomseed(5)
    local expected = math.random()
    math.randomseed(5)
    local drawn = require("@std/shivaMath").random(3, 4)
    expect(drawn > 3 and drawn < 4).toBe(true)
    expect(math.random()).toBe(expected)
  end)
end)
