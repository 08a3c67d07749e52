local support = require("./support")
local trace = require("@api-base/trace")
local rejects, spawn, traced = support.rejects, support.spawn, support.traced

describe("object:", function()
  it("isAlive is false for nil", function()
    expect({ object.isAlive(nil), object.isAlive(spawn()) }).toEqual({ false, true })
  end)

  it("children count from 0, in the order in which they joined", function()
    local late, h = spawn { name = "late" }, spawn("ship")
    object.setParent(late, h)
    expect(support.names { object.getChildAt(h, 0), object.getChildAt(h, 1), object.getChildAt(h, 2) }).toBe(
      "wing gun late"
    )
    expect({ object.getChildCount(h), object.getParent(late), object.getParent(h) }).toEqual({ 3, h })
    scene.destroy(object.getChildAt(h, 0))
    expect({ object.getChildCount(h), object.getChildAt(h, 1) }).toEqual({ 2, late })
  end)

  it("getChildAt refuses an index that has no child", function()
    for _, index in { 2, -1, 0.5, 2 ^ 32 } do
      rejects("0", "object.getChildAt", spawn("ship"), index)
    end
  end)

  it("findChild gives the nearest descendant, and never the object itself", function()
    local h = spawn { name = "top", children = { a = { children = { x = {}, y = {} } }, x = {} } }
    expect(object.getParent(object.findChild(h, "x"))).toBe(h)
    expect(object.getParent(object.findChild(h, "y"))).toBe(object.findChild(h, "a"))
    expect(object.findChild(h, "top")).toBe(nil)
  end)

  it("isVisible is the object's own setting", function()
    local h = spawn("ship")
    object.setVisible(h, false)
    expect({ object.isVisible(h), object.isVisible(object.getChildAt(h, 0)) }).toEqual({ false, true })
    object.setVisible(h, true)
    expect(object.isVisible(h)).toBe(true)
  end)

  it("tags are a set, of each object's own", function()
    local h, other = spawn("ship"), spawn("ship")
    object.addTag(h, "red")
    object.addTag(h, "red")
    expect({ object.hasTag(h, "red"), object.hasTag(other, "red"), scene.findTagged("red") }).toEqual({
      true,
      false,
      { h },
    })
    for _, tag in { "red", "ship", "never had" } do
      object.removeTag(h, tag)
      expect(object.hasTag(h, tag)).toBe(false)
    end
    expect(scene.findTagged("ship")).toEqual({ other })
  end)

  it("addBehaviour sets the properties, runs onInit and returns the self", function()
    local h = spawn { name = "a" }
    local self = object.addBehaviour(h, "api-base:zulu", { drops = "ship" })
    expect({ self.object, self.drops, trace.who("onInit") }).toEqual({ h, "api:ship", "a.zulu" })
    expect(object.getBehaviour(h, "api-base:zulu")).toBe(self)
  end)

  it("addBehaviour refuses one that the object has, or that does not exist", function()
    local h, self = traced("a")
    rejects("probe", "object.addBehaviour", h, "probe")
    rejects("alpha", "object.addBehaviour", h, "alpah")
    expect(object.getBehaviour(h, "probe")).toBe(self)
  end)

  it("removeBehaviour runs onDestroy once, and leaves the object and its other behaviours", function()
    local h = traced("a", "probe", "alpha")
    object.removeBehaviour(h, "probe")
    object.removeBehaviour(h, "probe")
    expect({ trace.who("onDestroy"), object.getBehaviour(h, "probe") }).toEqual({ "a.probe" })
    sim.step()
    expect(trace.who()).toBe("a.alpha a.alpha")
  end)

  it("a behaviour may remove itself in its onDestroy", function()
    local h = traced("a")
    trace.on.onDestroy = function()
      object.removeBehaviour(h, "probe")
    end
    scene.destroy(h)
    sim.step()
    expect(trace.who("onDestroy")).toBe("a.probe")
  end)
end)

describe("scene:", function()
  it("find gives the oldest living object of a name, preferring one made without a parent", function()
    local ship = spawn("ship")
    local old, young = spawn { name = "gun" }, spawn { name = "gun" }
    for _, expected in { old, young, object.findChild(ship, "gun") } do
      expect(scene.find("gun")).toBe(expected)
      scene.destroy(expected)
    end
    expect({ scene.find("gun"), scene.find("") }).toEqual({})
  end)

  it("findTagged gives a list of its own, oldest first, whenever the tags were added", function()
    local gone, old = spawn(), spawn()
    scene.destroy(gone)
    sim.step()
    local young = spawn { tags = { "t" } }
    object.addTag(old, "t")
    table.clear(scene.findTagged("t"))
    expect({ scene.findTagged("t"), scene.findTagged("other") }).toEqual({ { old, young }, {} })
  end)

  it("spawn takes the name of a prefab or a table", function()
    rejects({ "shpi", "ship" }, "scene.spawn", "shpi")
    rejects("prefab", "scene.spawn", 5)
  end)
end)
