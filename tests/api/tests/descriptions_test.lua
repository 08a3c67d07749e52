local support = require("./support")
local trace = require("@api-base/trace")
local at, names, rejects, spawn = support.at, support.names, support.rejects, support.spawn
local v = vector.create

local function targetOf(h)
  return object.getBehaviour(h, "typed").target
end

local function aimingAt(target)
  return { behaviours = { typed = { target = target } } }
end

describe("a description", function()
  it("that is empty makes a plain visible object at the origin", function()
    local h = spawn {}
    expect({ at(h), v(object.getRotation(h)), v(object.getScale(h)) }).toBeNear({ vector.zero, vector.zero, vector.one })
    expect({ object.getName(h), object.isVisible(h), object.getChildCount(h) }).toEqual({ "", true, 0 })
  end)

  it("has one shape as a prefab, a scene's entry, a child and a Lua table", function()
    local keys = 'translation = [1, 2, 3]\nrotation = [0, 45, 0]\nscale = [4, 5, 6]\nvisible = false\ntags = ["t"]\n'
    support.save {
      ["prefabs/whole.toml"] = `{keys}[children.c]\n{keys}`,
      ["scenes/whole.toml"] = `[objects.o]\n{keys}`,
    }
    sim.load("whole")
    spawn("whole")
    spawn { translation = v(1, 2, 3), rotation = v(0, 45, 0), scale = v(4, 5, 6), visible = false, tags = { "t" } }
    expect(#scene.findTagged("t")).toBe(4)
    for _, h in scene.findTagged("t") do
      expect({ at(h, "parent"), v(object.getRotation(h, "parent")) }).toBeNear({ v(1, 2, 3), v(0, 45, 0) })
      expect({ v(object.getScale(h)), object.isVisible(h) }).toEqual({ v(4, 5, 6), false })
    end
  end)

  it("places children relative to the parent", function()
    expect(at(object.findChild(spawn { prefab = "ship", rotation = { 0, 90, 0 } }, "wing"))).toBeNear(v(1, 2, 1))
  end)

  it("names an object by its key, else its name, else its prefab", function()
    local h = spawn { prefab = "fighter", name = "ace", children = { mate = { prefab = "ship" } } }
    expect(names { object.findChild(h, "mate"), h, spawn("fighter") }).toBe("mate ace fighter")
  end)

  it("takes every mesh, a material and a light", function()
    for _, mesh in { "cube", "sphere", "cylinder", "cone", "icosahedron" } do
      local light = { color = "#ffeedd", intensity = 2, range = 10 }
      local radius = object.getBoundingSphereRadius(spawn { shape = { mesh = mesh, material = "rock" }, light = light })
      expect(radius > 0.499 and radius < 0.867).toBe(true)
    end
  end)

  it("makes objects in file order, parents first", function()
    sim.load("main")
    expect(names(scene.findTagged("listed"))).toBe("moon flag planet eye backup")
    spawn("ship")
    expect(names(scene.findTagged("part"))).toBe("wing gun")
  end)

  it("makes a Lua table's children by name", function()
    local part = { tags = { "part" } }
    spawn { children = { wing = part, aft = part, nose = part, gun = part } }
    expect(names(scene.findTagged("part"))).toBe("aft gun nose wing")
  end)

  it("with an error makes nothing, and runs no onInit", function()
    local description = { tags = { "made" }, behaviours = { probe = {} }, children = { z = aimingAt("nobody") } }
    rejects("nobody", "scene.spawn", description)
    expect({ scene.findTagged("made"), trace.what(), scene.find("z") }).toEqual({ {}, "" })
  end)
end)

describe("an object's name", function()
  it("is looked up within the prefab first, and then in the scene", function()
    sim.load("hangar")
    local first, second = scene.find("first"), scene.find("second")
    expect(targetOf(first)).toBe(object.findChild(first, "gun"))
    expect(targetOf(second)).toBe(object.findChild(second, "gun"))
    expect(object.getBehaviour(second, "typed").friends).toEqual({ first, scene.find("dock") })
    expect(object.getParent(targetOf(spawn(aimingAt("gun"))))).toBe(nil)
  end)

  it("finds a sibling, or the prefab's own root, before a namesake in the scene", function()
    spawn { name = "hull" }
    spawn { name = "mast" }
    local h = spawn { name = "hull", children = { a = aimingAt("mast"), b = aimingAt("hull"), mast = {} } }
    expect(targetOf(object.findChild(h, "a"))).toBe(object.findChild(h, "mast"))
    expect(targetOf(object.findChild(h, "b"))).toBe(h)
  end)

  it("stays within each of two nested prefabs", function()
    local h = spawn { children = { gun = {}, left = { prefab = "ship" }, right = { prefab = "ship" } } }
    for _, side in { "left", "right" } do
      expect(object.getParent(targetOf(object.findChild(h, side)))).toBe(object.findChild(h, side))
    end
  end)

  it("may be a handle in Lua, unless that was removed", function()
    local h = spawn()
    expect(targetOf(spawn(aimingAt(h)))).toBe(h)
    rejects("was destroyed", "scene.spawn", aimingAt(support.removed()))
  end)

  it("that is missing, or destroyed, is an error that suggests the nearest", function()
    local planet = spawn { name = "planet" }
    rejects({ "plnet", "`planet`" }, "scene.spawn", { orbit = { center = "plnet" } })
    scene.destroy(planet)
    rejects("planet", "scene.spawn", aimingAt("planet"))
  end)
end)

describe("a file's error has its path, its line and what would work:", function()
  for _, case in
    {
      { "transaltion = [0, 0, 0]", "`translation`" },
      { "position = [0, 0, 0]", "`translation`" },
      { "orbit = { sped = 1 }", "`speed`" },
      { "sphereLock = { raduis = 1 }", "`radius`" },
      { "camera = { fow = 1 }", "`fov`" },
      { "light = { colour = [1, 1, 1] }", "`color`" },
      { "children.a.tag = []", "`tags`" },
      { 'shape = { mesh = "spere" }', "`sphere`" },
      { 'shape = { mesh = "cube", material = "rok" }', "rock" },
      { 'prefab = "shp"', "ship" },
      { "behaviours.prob = {}", "probe" },
      { "behaviours.typed = { sped = 1 }", "`speed`" },
      { "behaviours.typed = { limit = 11 }", "0 to 10" },
      { 'behaviours.typed = { target = "nobody" }', "nobody" },
      { "translation = [1, 2]", "[x, y, z]" },
      { "translation = [nan, 0, 0]", "finite" },
      { "rotation = [0, inf, 0]", "finite" },
      { "scale = 1e39", "finite" },
      { 'visible = "yes"', "true or false" },
      { 'tags = "one"', "list" },
      { "scale = = 2", "" },
    }
  do
    it(case[1], function()
      local message = support.save { ["prefabs/bad.toml"] = `# The error is on line 2.\n{case[1]}` }
      message ..= support.try("scene.spawn", "bad") or ""
      support.explains(message, "api/prefabs/bad.toml:2", case[2])
    end)
  end

  it("in a scene and in a material", function()
    support.explains(support.save { ["scenes/bad.toml"] = "\n[objcts.a]" }, "api/scenes/bad.toml:2", "`objects`")
    support.explains(support.save { ["materials/bad.toml"] = '\ncolor = "red"' }, "api/materials/bad.toml:2", "#rrggbb")
  end)

  it("a file that has one is not said to be missing", function()
    support.save { ["prefabs/bad.toml"] = "scael = 2" }
    expect(support.try("scene.spawn", "bad")).never.toContain("there is no file")
  end)
end)

describe("a description is refused", function()
  it("for a value out of range, or of the wrong kind", function()
    for _, case in
      {
        { "translation", { translation = v(0, support.NAN, 0) } },
        { "translation", { translation = { x = 1, y = 2, z = 3 } } },
        { "translation", { translation = { 1e30, 0, 0 } } },
        { "scale", { scale = math.huge } },
        { "name", { name = 5 } },
        { "tags", { tags = { 1 } } },
        { "fov", { camera = { fov = 180 } } },
        { "near", { camera = { near = 0 } } },
        { "far", { camera = { near = 10, far = 1 } } },
        { "range", { light = { range = -1 } } },
        { "mesh", { shape = {} } },
        { "behaviours", { behaviours = { "probe" } } },
        { "children", { children = { {} } } },
        { "visible", { visible = print } },
      }
    do
      rejects(case[1], "scene.spawn", case[2])
    end
  end)

  for name, text in { ["starts from"] = 'prefab = "%s"', contains = 'children.c.prefab = "%s"' } do
    it(`for a prefab that {name} itself`, function()
      support.save { ["prefabs/hen.toml"] = "scale = 1", ["prefabs/egg.toml"] = string.format(text, "hen") }
      local message = support.save { ["prefabs/hen.toml"] = string.format(text, "egg") }
      support.explains(message, ".toml:1", "api:hen", "api:egg")
    end)
  end

  it("when nested over 64 deep, or within itself", function()
    local function nested(depth)
      return if depth == 1 then {} else { children = { c = nested(depth - 1) } }
    end
    expect(object.isAlive(spawn(nested(64)))).toBe(true)
    rejects("64", "scene.spawn", nested(66))
    local loop = { children = {} }
    loop.children.c = loop
    rejects("itself", "scene.spawn", loop)
  end)
end)
