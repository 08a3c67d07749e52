local files, gltf, support = require("./files"), require("./gltf"), require("./support")
local quarters, save, seen, trySave = support.quarters, support.save, support.seen, support.trySave
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local QUARTERS, place, show, v = support.QUARTERS, support.place, support.show, vector.create

beforeEach(support.stage)

describe("a model's nodes", function()
  local HALF = math.sqrt(0.5)

  local function arm()
    return gltf {
      {
        name = "arm",
        translation = { 1, 0, 0 },
        rotation = { 0, 0, HALF, HALF },
        scale = { 2, 2, 2 },
        children = { 1 },
      },
      { name = "hand", translation = { 2, 0, 0 }, scale = { 0.125, 0.0625, 1 }, mesh = 0 },
    }
  end

  it("are children that keep their hierarchy, and that a script can move", function()
    local h = show(arm(), { translation = v(2, 0, 0) })
    expect(object.getParent(object.findChild(h, "hand"))).toBe(object.getChildAt(h, 0))
    expect({ support.blot() }).toBeNear({ v(3, 4, 0), v(2, 4, 0) }, 0.25)
    object.rotate(object.findChild(h, "arm"), 0, 0, 90)
    expect({ support.blot() }).toBeNear({ v(-1, 0, 0), v(4, 2, 0) }, 0.25)
  end)

  it("may have a matrix, and get names of their own where those lack or clash", function()
    local h = show(gltf {
      { name = "fin", children = { 1, 2 }, matrix = { 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1 } },
      { name = "fin", translation = { 1, 0, 0 } },
      { translation = { 0, 1, 0 } },
    })
    expect({ place(h, "fin"), place(h, "fin1"), place(h, "node2") }).toBeNear { v(1, 2, 3), v(3, 2, 3), v(1, 4, 3) }
  end)

  it("take the object's own `children` over them", function()
    local h = show(arm(), { children = { arm = { children = { hand = { tint = v(1, 0, 0), tags = { "grip" } } } } } })
    expect(scene.findTagged("grip")).toEqual { object.findChild(h, "hand") }
    expect(seen(1, 4)).toBe(RED)
  end)

  it("draw each primitive of a mesh, and many copies in as many calls as one", function()
    local model = gltf()
    local points = model:floats("VEC3", { 0, 0, 0.1, 8, 0, 0.1, 8, 8, 0.1, 0, 8, 0.1 })
    model.doc.accessors[points + 1].min, model.doc.accessors[points + 1].max = { 0, 0, 0.1 }, { 8, 8, 0.1 }
    model.doc.materials[2] =
      support.with(model.material, { pbrMetallicRoughness = { baseColorFactor = { 0, 0, 1, 1 } } })
    model.doc.meshes[1].primitives[2] =
      support.with(model.primitive, { attributes = { POSITION = points }, material = 1 })
    show(model)
    expect(quarters()).toEqual { WHITE, BLUE, WHITE, WHITE }
    local calls = support.shoot().drawCalls
    for index = 1, 20 do
      scene.spawn { model = "it", translation = v(0, 0, -index), scale = 0.1 }
    end
    expect(support.shoot().drawCalls).toBe(calls)
  end)
end)

describe("a model's texture", function()
  local PNG = files.quarters(QUARTERS)

  it("is upright, from within a GLB", function()
    local model = gltf()
    model:texture { bufferView = model:view(PNG), mimeType = "image/png" }
    show(model)
    expect(quarters()).toEqual(QUARTERS)
  end)

  it("may be a data URI, as its buffer may", function()
    local model = gltf()
    model:texture { uri = "data:image/jpeg;base64," .. files.base64(files.jpeg) }
    save { ["assets/it.gltf"] = model:gltf() }
    scene.spawn { model = "it.gltf" }
    expect(quarters()).toBeNear(QUARTERS, 6)
  end)

  it("may be another asset, as its buffer may, and the saves of both are followed", function()
    local model = gltf()
    model:texture { uri = "../paint/two%20words.png" }
    save { ["assets/paint/two words.png"] = PNG, ["assets/ships/it.bin"] = model.bin }
    save { ["assets/ships/it.gltf"] = model:gltf("it.bin") }
    scene.spawn { model = "ships/it" }
    expect(quarters()).toEqual(QUARTERS)
    save { ["assets/paint/two words.png"] = files.plain(BLUE) }
    save { ["assets/ships/it.bin"] = string.pack("<ffffff", -8, 0, 0, 8, 0, 0) .. string.sub(model.bin, 25) }
    expect(quarters()).toEqual { BLUE, BLUE, BLACK, BLACK }
  end)

  it("cuts out or blends as `alphaMode` says", function()
    local model = gltf()
    model:texture { bufferView = model:view(files.plain(RED, 102)), mimeType = "image/png" }
    support.sky { color = "#0000ff" }
    show(model)
    for mode, wanted in { OPAQUE = RED, MASK = BLUE, BLEND = RED * 0.4 + BLUE * 0.6 } do
      model.material.alphaMode = mode
      save { ["assets/it.glb"] = model:glb() }
      expect({ mode, seen(0, 0) }).toBeNear({ mode, wanted }, 1)
    end
  end)
end)

describe("a model's colours", function()
  it("are linear in the file, for a material and for vertices", function()
    local model = gltf()
    model.material.pbrMetallicRoughness.baseColorFactor = { 1, 0.216, 1, 1 }
    model.primitive.attributes.COLOR_0 = model:floats("VEC3", { 0.216, 1, 1, 0.216, 1, 1, 0.216, 1, 1, 0.216, 1, 1 })
    show(model)
    expect(seen(0, 0)).toBeNear(v(128, 128, 255), 2)
  end)

  it("are lit from the front with no normals given, and may be emitted", function()
    local model = gltf()
    model.doc.materials[1] = {
      pbrMetallicRoughness = { baseColorFactor = { 1, 0, 0, 1 }, metallicFactor = 0 },
      emissiveFactor = { 0, 1, 0 },
    }
    show(model)
    expect(seen(0, 0)).toBe(GREEN)
    support.sky { sun = { color = "#ff0000", direction = v(0, 0, 1), shadowRange = 0 } }
    expect(seen(0, 0)).toBeNear(RED + GREEN, 4)
  end)
end)

describe("a model's animation", function()
  local function rising(interpolation, values)
    local model = gltf()
    model:animate("rise", 0, "translation", { 0, 1 }, values or { 0, 0, 0, 0, 6, 0 }, interpolation)
    return model
  end

  local function heightAfter(h, seconds)
    sim.advance(seconds)
    return place(h, "sail").y
  end

  it("plays from data at its speed, and loops", function()
    local h = show(rising(), { model = { file = "it", animation = "rise", speed = 0.5 } })
    expect({ heightAfter(h, 1), heightAfter(h, 1.5) }).toBeNear { 3, 1.5 }
  end)

  it("plays once and holds its end, plays backward, and stops where it is", function()
    local h = show(rising())
    expect(heightAfter(h, 0.5)).toBe(0)
    object.playAnimation(h, "rise", { loop = false })
    expect(heightAfter(h, 1.5)).toBeNear(6)
    object.playAnimation(h, "rise", { speed = -1 })
    expect(heightAfter(h, 0.25)).toBeNear(4.5)
    object.stopAnimation(h)
    expect(heightAfter(h, 0.25)).toBeNear(4.5)
  end)

  it("belongs to each copy, and stands still while the game is paused", function()
    local h, idle = show(rising()), scene.spawn { model = "it" }
    object.playAnimation(h, "rise")
    sim.advance(0.5)
    application.setPaused(true)
    expect({ heightAfter(h, 0.25), place(idle, "sail").y }).toBeNear { 3, 0 }
  end)

  it("goes by steps, or along a spline", function()
    local spline = { 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0 }
    -- Hermite's basis, a quarter of the way, is 5/32 for the end and 9/64 for the tangent out.
    for model, wanted in { [rising("STEP")] = 0, [rising("CUBICSPLINE", spline)] = 6 * 5 / 32 + 8 * 9 / 64 } do
      local h = show(model)
      object.playAnimation(h, "rise")
      expect(heightAfter(h, 0.25)).toBeNear(wanted)
    end
  end)

  it("turns and scales, each by its name", function()
    local model = gltf()
    model:animate("turn", 0, "rotation", { 0, 1 }, { 0, 0, 0, 1, 0, math.sqrt(0.75), 0, 0.5 })
    model:animate("grow", 0, "scale", { 0, 1 }, { 1, 1, 1, 5, 1, 1 })
    local h = show(model)
    expect(object.getAnimations(h)).toEqual { "turn", "grow" }
    for _, name in object.getAnimations(h) do
      object.playAnimation(h, name)
      sim.advance(0.25)
    end
    local sail = object.findChild(h, "sail")
    expect({ v(object.getRotation(sail)), v(object.getScale(sail)) }).toBeNear({ v(0, 30, 0), v(2, 1, 1) }, 1e-2)
  end)

  it("that is misspelt gets a suggestion", function()
    support.refuses("`rise`", object.playAnimation, show(rising()), "rose")
    support.refuses("`rise`", scene.spawn, { model = { file = "it", animation = "rose" } })
  end)

  it("plays on when one of its nodes is destroyed", function()
    local model = gltf { { name = "sail", children = { 1 } }, { name = "flag" } }
    model:animate("wave", 1, "translation", { 0, 1 }, { 0, 0, 0, 1, 0, 0 })
    model:animate("rise", 0, "translation", { 0, 1 }, { 0, 0, 0, 0, 6, 0 })
    local wave, rise = table.unpack(model.doc.animations)
    rise.samplers[2], rise.channels[2] = wave.samplers[1], support.with(wave.channels[1], { sampler = 1 })
    local h = show(model, { model = { file = "it", animation = "rise" } })
    scene.destroy(object.findChild(h, "flag"))
    expect(heightAfter(h, 0.5)).toBeNear(3)
  end)
end)

describe("a model is refused", function()
  local function expectRefused(path, bytes, text)
    local reported = trySave { [path] = bytes }
    expect(reported).toContain(`looks/{path}`)
    expect(reported).toContain(text)
  end

  it("if a URI leaves its pack's assets", function()
    for _, uri in
      {
        "../pack.toml",
        "../../looks/pack.toml",
        "../../std/assets/textures/noise.png",
        "%2e%2e%2fpack.toml",
        "..\\pack.toml",
        "/pack.toml",
        "std:textures/noise.png",
      }
    do
      local model = gltf()
      expectRefused("assets/buffer.gltf", model:gltf(uri), "leads out of the pack's assets")
      model:texture { uri = uri }
      expectRefused("assets/image.glb", model:glb(), "leads out of the pack's assets")
    end
  end)

  it("if its buffer is missing", function()
    expect(trySave { ["assets/it.gltf"] = gltf():gltf("absent.bin") }).toContain("absent.bin")
  end)

  it("if it claims more than it holds", function()
    for count, text in { [5] = "cut off", [2 ^ 30] = "512 MiB" } do
      local model = gltf()
      model.doc.accessors[1].count = count
      expectRefused("assets/it.glb", model:glb(), text)
    end
  end)

  it("if a triangle has no such vertex, or an animation runs back in time", function()
    local model = gltf()
    model.bin = string.gsub(model.bin, "\0\1\2\0\2\3", "\0\1\2\0\2\9")
    expectRefused("assets/it.glb", model:glb(), "damaged mesh")
    model = gltf()
    model:animate("rise", 0, "translation", { 1, 0 }, { 0, 0, 0, 0, 1, 0 })
    expectRefused("assets/it.glb", model:glb(), "damaged animation")
  end)

  it("with over 10,000 nodes, nodes over 32 deep, or a node within itself", function()
    local function chain(length)
      local nodes = {}
      for index = 1, length do
        nodes[index] = { children = if index < length then { index } else nil }
      end
      return gltf(nodes)
    end
    show(chain(32))
    expectRefused("assets/deep.glb", chain(33):glb(), "32 deep")
    expectRefused("assets/loop.glb", gltf({ { children = { 0 } } }):glb(), "32 deep")
    expectRefused("assets/many.glb", gltf(table.create(10001, {})):glb(), "10,000 nodes")
  end)
end)
