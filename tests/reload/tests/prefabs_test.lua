local t = require("./support")

local SHIP = "prefabs/ship.toml"
local v = vector.create

local function ship(text)
  t.save(SHIP, text)
  local handle = scene.spawn("ship")
  t.clearTrace()
  return handle
end

local function scaleOf(handle)
  return (object.getScale(handle))
end

describe("a saved prefab", function()
  it("applies each changed key outright, over what a script did", function()
    local h = ship("translation = [1, 0, 0]\nrotation = [0, 10, 0]\nscale = 2")
    object.setTranslation(h, 9, 9, 9)
    object.setRotation(h, 9, 9, 9)
    object.setUniformScale(h, 9)
    t.save(SHIP, "translation = [2, 0, 0]\nrotation = [0, 20, 0]\nscale = [1, 2, 3]\nvisible = false")
    expect(t.position(h)).toBe(v(2, 0, 0))
    expect({ object.getRotation(h) }).toBeNear({ 0, 20, 0 })
    expect({ object.getScale(h) }).toEqual({ 1, 2, 3 })
    expect(object.isVisible(h)).toBe(false)
  end)

  it("touches nothing whose key is unchanged, however it is spelled", function()
    local h = ship("translation = [1, 0, 0]\nrotation = [0, 10, 0]\nscale = 2\ntags = ['foe']\nbehaviours.probe = {}")
    object.setTranslation(h, 9, 9, 9)
    object.setRotation(h, 9, 9, 9)
    object.setUniformScale(h, 9)
    object.setVisible(h, false)
    object.removeTag(h, "foe")
    t.save(
      SHIP,
      [[tags = ["foe", "new"]
      scale = [2, 2, 2]
      rotation = [0.0, 10.0, 0.0]
      translation = [1.0, 0, 0]
      [behaviours."reload:probe"] ]]
    )
    expect({ t.position(h), v(object.getRotation(h)), scaleOf(h) }).toBeNear({ v(9, 9, 9), v(9, 9, 9), 9 })
    expect({ object.isVisible(h), object.hasTag(h, "foe"), object.hasTag(h, "new") }).toEqual({ false, false, true })
    t.expectTrace()
  end)

  it("returns a key that is taken out to its default", function()
    local h = ship("translation = [1, 0, 0]\nscale = 2\nvisible = false\ncamera = {}")
    t.save(SHIP, "# nothing left")
    expect({ t.position(h), scaleOf(h), object.isVisible(h) }).toEqual({ vector.zero, 1, true })
    expect(camera.getActive()).toBe(nil)
  end)

  it("swaps its own tags, and leaves those that a script added", function()
    local h = ship("tags = ['old']")
    object.addTag(h, "mine")
    t.edit(SHIP, "old", "new")
    expect({ scene.findTagged("old"), scene.findTagged("new"), scene.findTagged("mine") }).toEqual({ {}, { h }, { h } })
  end)

  it("applies a changed name", function()
    local h = ship("name = 'old'")
    t.edit(SHIP, "old", "new")
    expect({ object.getName(h), scene.find("new"), scene.find("old") }).toEqual({ "new", h })
  end)

  it("applies a changed mesh", function()
    local h = ship("shape.mesh = 'sphere'")
    t.edit(SHIP, "sphere", "cube")
    expect(object.getBoundingSphereRadius(h)).toBeNear(math.sqrt(3) / 2)
  end)

  it("is what later spawns are made from", function()
    ship("scale = 2")
    t.edit(SHIP, "2", "3")
    expect({ scaleOf(scene.spawn("ship")), scaleOf(scene.spawn { prefab = "ship" }) }).toEqual({ 3, 3 })
  end)

  it("reaches scene objects, autoloads and children that start from it", function()
    t.save(SHIP, "scale = 2")
    t.save("prefabs/director.toml", "prefab = 'ship'")
    t.play("objects.one.prefab = 'ship'\nobjects.dock.children.two.prefab = 'ship'")
    scene.spawn { children = { three = { prefab = "ship" } } }
    t.edit(SHIP, "2", "3")
    for _, name in { "director", "one", "two", "three" } do
      expect(scaleOf(scene.find(name))).toBe(3)
    end
  end)

  it("reaches its heirs at any remove, but for what they override or remove", function()
    t.save(SHIP, "scale = 2\ntranslation = [1, 0, 0]\nbehaviours.probe.speed = 2")
    t.save("prefabs/fighter.toml", "prefab = 'ship'\nscale = 5")
    t.save("prefabs/ace.toml", "prefab = 'fighter'\nremove = ['translation']")
    local ace = scene.spawn("ace")
    t.save(SHIP, "scale = 3\ntranslation = [2, 0, 0]\nbehaviours.probe.speed = 3")
    expect({ scaleOf(ace), t.position(ace), t.selfOf(ace).speed }).toEqual({ 5, vector.zero, 3 })
  end)

  it("follows the prefab that it now starts from", function()
    t.saveAll { ["prefabs/small.toml"] = "scale = 2", ["prefabs/big.toml"] = "scale = 5" }
    local h = ship("prefab = 'small'")
    t.edit(SHIP, "small", "big")
    expect(scaleOf(h)).toBe(5)
    t.edit("prefabs/big.toml", "5", "6")
    expect(scaleOf(h)).toBe(6)
  end)

  it("yields to the keys given at spawn, as they were then", function()
    t.save(SHIP, "scale = 2\ntranslation = [1, 0, 0]")
    local description = { prefab = "ship", translation = v(1, 0, 0) }
    local h = scene.spawn(description)
    description.translation = v(7, 7, 7)
    t.save(SHIP, "scale = 3\ntranslation = [2, 0, 0]")
    expect({ scaleOf(h), t.position(h) }).toEqual({ 3, v(1, 0, 0) })
  end)

  it("reaches an object that was spawned with the handle of one since destroyed", function()
    t.save(SHIP, "behaviours.probe.speed = 2")
    local target = scene.spawn {}
    local h = scene.spawn { prefab = "ship", orbit = { center = target }, behaviours = { probe = { target = target } } }
    scene.destroy(target)
    sim.step()
    t.edit(SHIP, "2", "3")
    expect(t.selfOf(h).speed).toBe(3)
  end)
end)

describe("a prefab's behaviours", function()
  it("appear with onInit and go with onDestroy, neither with onReload", function()
    local h = ship("scale = 1")
    t.save(SHIP, "behaviours.probe.speed = 2")
    expect(t.selfOf(h).speed).toBe(2)
    t.save(SHIP, "scale = 1")
    expect(t.selfOf(h)).toBe(nil)
    t.expectTrace("ship init", "ship destroy")
  end)

  it("stay removed if a script removed them", function()
    local h = ship("behaviours.probe.speed = 2")
    object.removeBehaviour(h, "probe")
    t.edit(SHIP, "2", "3")
    expect(t.selfOf(h)).toBe(nil)
  end)

  it("leave one that a script added, and do not double it", function()
    local h = ship("scale = 1")
    local self = object.addBehaviour(h, "probe")
    t.edit(SHIP, "1", "2")
    t.save(SHIP, "behaviours.probe = {}")
    expect(t.selfOf(h)).toBe(self)
    t.expectTrace("ship init")
  end)
end)

describe("a prefab's children", function()
  it("appear on each of its objects, relative to it", function()
    local first, second = ship("scale = 1"), scene.spawn { prefab = "ship", translation = v(5, 0, 0) }
    t.save(SHIP, "children.flag = { translation = [0, 1, 0], behaviours.probe = {} }")
    expect(t.position(object.findChild(first, "flag"))).toBe(v(0, 1, 0))
    expect(t.position(object.findChild(second, "flag"))).toBe(v(5, 1, 0))
    t.expectTrace("flag init", "flag init")
  end)

  it("change in place at any depth", function()
    local tip = object.findChild(ship("children.flag.children.tip.behaviours.probe.speed = 2"), "tip")
    t.edit(SHIP, "2", "3")
    expect(t.selfOf(tip).speed).toBe(3)
    t.expectTrace("tip reload")
  end)

  it("go with their descendants and onDestroy, and leave those that a script hung there", function()
    local h, cargo = ship("children.flag.children.tip.behaviours.probe = {}"), scene.spawn {}
    object.setParent(cargo, h)
    t.save(SHIP, "scale = 1")
    expect({ object.getChildCount(h), object.getChildAt(h, 0) }).toEqual({ 1, cargo })
    t.expectTrace("tip destroy")
  end)

  it("stay destroyed if a script destroyed them", function()
    local h = ship("children.flag.scale = 2")
    scene.destroy(object.findChild(h, "flag"))
    t.edit(SHIP, "2", "3")
    expect(object.getChildCount(h)).toBe(0)
  end)

  it("are found by name within their own object", function()
    local first, second = ship("behaviours.probe = {}"), scene.spawn("ship")
    t.save(SHIP, "behaviours.probe.target = 'flag'\nchildren.flag = {}")
    expect(object.getParent(t.selfOf(first).target)).toBe(first)
    expect(object.getParent(t.selfOf(second).target)).toBe(second)
  end)
end)
