-- The parts of glTF beyond nodes and base colours, and models as things in the world.
local files, gltf, support = require("./files"), require("./gltf"), require("./support")
local quarters, save, seen, show = support.quarters, support.save, support.seen, support.show
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local QUARTERS, YELLOW, v = support.QUARTERS, support.YELLOW, vector.create
local SQUARE = { vector.zero, v(16, 16, 0) }

beforeEach(support.stage)

-- What `read` gives while a model alone is shown.
local function withShown(model, read)
  local h = show(model)
  local found = { read() }
  scene.destroy(h)
  return table.unpack(found)
end

local function middle()
  return seen(0, 0)
end

local function lit(nodes)
  local model = gltf(nodes)
  model.material.extensions, model.material.pbrMetallicRoughness.metallicFactor = nil, 0
  return model
end

describe("a primitive", function()
  local function drawn(mode, corners)
    local model = gltf()
    model.primitive.mode = mode
    model.doc.accessors[3].bufferView, model.doc.accessors[3].count = model:view(corners), #corners
    return model
  end

  it("may be a strip or a fan, whose triangles all face the front", function()
    for _, model in { drawn(5, "\0\1\3\2"), drawn(6, "\0\1\2\3") } do
      expect(support.find(withShown(model, support.shoot)).count).toBe(64 * 64)
    end
  end)

  it("may be points, lines, a strip of them or a loop", function()
    local counts = {}
    for mode = 0, 3 do
      counts[mode + 1] = support.find(withShown(drawn(mode, "\0\1\2\3"), support.shoot)).count
    end
    expect(counts).toBeNear({ 4 * 4, 2 * 64, 4 * 64, 3 * 64 }, 3)
  end)

  it("may be compressed by Draco or by meshopt", function()
    for _, model in { gltf():draco(), gltf():meshopt() } do
      expect({ withShown(model, support.blot) }).toBeNear(SQUARE, 0.01)
    end
  end)

  it("may be quantised, with a stride", function()
    local model = gltf { { mesh = 0, scale = { 8, 8, 8 } } }
    local view = model:view(string.pack("bbxxbbxxbbxxbbxx", -127, -127, 127, -127, 127, 127, -127, 127))
    model.doc.bufferViews[view + 1].byteStride = 4
    model.doc.accessors[1] = { bufferView = view, componentType = 5120, normalized = true, type = "VEC3", count = 4 }
    expect({ withShown(model, support.blot) }).toBeNear(SQUARE, 0.01)
  end)

  it("may have an accessor with no buffer view, under sparse values", function()
    local model = gltf()
    local values = model:view(string.pack("<fffffffff", 8, 0, 0, 8, 8, 0, 0, 8, 0))
    local indices = { bufferView = model:view("\1\2\3"), componentType = 5121 }
    model.doc.accessors[1].bufferView = nil
    model.doc.accessors[1].sparse = { count = 3, indices = indices, values = { bufferView = values } }
    expect(withShown(model, quarters)).toEqual { BLACK, WHITE, BLACK, BLACK }
  end)

  it("is drawn at each of its node's instances", function()
    local model = gltf()
    local places, sizes = model:floats("VEC3", { -4, 4, 0, 4, -4, 0 }), model:floats("VEC3", table.create(6, 0.25))
    model.doc.nodes[1].extensions =
      { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = places, SCALE = sizes } } }
    expect(withShown(model, quarters)).toEqual { WHITE, BLACK, BLACK, WHITE }
  end)
end)

describe("a model's texture", function()
  local function textured(sampler, transform)
    local model = gltf()
    local info = model:picture(files.quarters(QUARTERS), sampler)
    info.extensions = transform and { KHR_texture_transform = transform }
    model.material.pbrMetallicRoughness.baseColorTexture = info
    return model, info
  end

  it("is scaled, then turned, then shifted", function()
    local model = textured(nil, { scale = { 1, 0.5 }, rotation = math.pi / 2, offset = { 0, 1 } })
    expect(withShown(model, quarters)).toEqual { BLUE, RED, BLUE, RED }
  end)

  it("repeats, is clamped or is mirrored", function()
    for wrap, wanted in { [10497] = { RED, GREEN }, [33071] = { GREEN, GREEN }, [33648] = { GREEN, RED } } do
      local found = withShown(textured({ wrapS = wrap }, { offset = { 1, 0 } }), quarters)
      expect({ found[1], found[2] }).toEqual(wanted)
    end
  end)

  it("has sharp pixels with a nearest filter", function()
    local function nearEdge()
      return seen(-0.2, 4)
    end
    expect(withShown(textured { magFilter = 9728 }, nearEdge)).toBe(RED)
    expect(withShown(textured { magFilter = 9729 }, nearEdge)).never.toBe(RED)
  end)

  it("may use the second UVs, and may be a WebP", function()
    local model, info = textured()
    model.primitive.attributes.TEXCOORD_1, info.texCoord = model:floats("VEC2", table.create(8, 0.75)), 1
    expect(withShown(model, quarters)).toEqual(table.create(4, YELLOW))
    model.doc.images[1].bufferView, info.texCoord = model:view(files.webp), 0
    model.doc.textures[1] = { extensions = { EXT_texture_webp = { source = 0 } } }
    expect(withShown(model, quarters)).toEqual(QUARTERS)
  end)
end)

describe("a model's material", function()
  it("takes its vertices' alpha as `alphaMode` says, and masks by the factor too", function()
    local model = gltf()
    model.primitive.attributes.COLOR_0 =
      model:floats("VEC4", { 1, 0, 0, 0.6, 1, 0, 0, 0.6, 1, 0, 0, 0.6, 1, 0, 0, 0.6 })
    for mode, wanted in { OPAQUE = RED, MASK = RED, BLEND = RED * 0.6 } do
      model.material.alphaMode = mode
      expect(withShown(model, middle)).toBeNear(wanted, 1)
    end
    model.material.alphaMode, model.material.pbrMetallicRoughness.baseColorFactor = "MASK", { 1, 1, 1, 0.8 }
    expect(withShown(model, middle)).toBe(BLACK)
  end)

  it("emits its own colour whatever its vertices' are, by its strength", function()
    local model = lit()
    model.primitive.attributes.COLOR_0 = model:floats("VEC3", table.create(12, 0))
    model.material.emissiveFactor = { 0, 0.054, 0 }
    model.material.extensions = { KHR_materials_emissive_strength = { emissiveStrength = 4 } }
    expect(withShown(model, middle)).toBeNear(v(0, 127, 0), 2)
  end)

  it("falls back to its base without an extension, and is refused without one that holds its shape", function()
    local model = gltf()
    model.doc.extensionsRequired, model.material.extensions.KHR_materials_sheen = { "KHR_materials_sheen" }, {}
    expect(withShown(model, middle)).toBe(WHITE)
    model.doc.extensionsRequired = { "EXT_unheard_of" }
    expect(support.trySave { ["assets/it.glb"] = model:glb() }).toContain("EXT_unheard_of")
  end)

  it("tilts its normals by a map whose green is up, with tangents or without", function()
    for _, hasTangents in { false, true } do
      local model = lit()
      model.primitive.attributes.NORMAL = model:floats("VEC3", { 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1 })
      local tangents = model:floats("VEC4", { 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1 })
      model.primitive.attributes.TANGENT = if hasTangents then tangents else nil
      model.material.normalTexture =
        model:picture(files.quarters { v(218, 128, 218), v(38, 128, 218), v(128, 218, 218), v(128, 38, 218) })
      for index, direction in { v(1, 0, 0), v(-1, 0, 0), v(0, 1, 0), v(0, -1, 0) } do
        support.sky { sun = { color = "#ffffff", direction = direction, shadowRange = 0 } }
        for quarter, color in withShown(model, quarters) do
          expect({ index, quarter, color.x > 128 }).toEqual { index, quarter, quarter == index }
        end
      end
    end
  end)

  it("has roughness in a map's green and metalness in its blue", function()
    support.sky { sun = { color = "#808080", direction = v(0.5, 0, 1), shadowRange = 0 } }
    local plain, mapped = lit(), lit()
    plain.material.pbrMetallicRoughness = { roughnessFactor = 0.4, metallicFactor = 0.8 }
    mapped.material.pbrMetallicRoughness = { metallicRoughnessTexture = mapped:picture(files.plain(v(0, 102, 204))) }
    expect(withShown(mapped, quarters)).toBeNear(withShown(plain, quarters), 1)
    expect(withShown(mapped, quarters)).never.toBeNear(withShown(lit(), quarters), 20)
  end)

  it("has occlusion in a map's red, which dims only the light from all round", function()
    local model = lit()
    model.material.occlusionTexture = model:picture(files.plain(GREEN))
    support.sky { ambient = "#ff0000", sun = { color = "#0000ff", direction = v(0, 0, 1), shadowRange = 0 } }
    expect(withShown(model, middle)).toBeNear(BLUE, 2)
  end)
end)

describe("a material of our own", function()
  local MATTE = 'color = "#ffffff"\n'

  it("takes maps beside four layers, and one of each kind", function()
    local text = MATTE
    for _, into in { "color", "emission", "both", "bump", "normal", "roughness", "metalness", "occlusion" } do
      text ..= `layers.{into} = \{ texture = "{if into == "metalness" then "black" else "white"}", into = "{into}" }\n`
    end
    save {
      ["assets/white.png"] = files.plain(WHITE),
      ["assets/black.png"] = files.plain(BLACK),
      ["materials/it.toml"] = text,
    }
    support.sky { ambient = "#ff0000" }
    support.wall("it")
    expect(seen(0, 0)).toBeNear(RED, 2)
    local again = 'layers.more = { texture = "white", into = "normal" }'
    expect(support.trySave { ["materials/it.toml"] = text .. again }).toContain("second map")
  end)

  it("takes `filter` and `wrap`", function()
    local layer =
      'unlit = true\nlayers.a = { texture = "paint", filter = "nearest", wrap = ["mirror", "clamp"], offset = 1 }'
    save { ["assets/paint.png"] = files.quarters(QUARTERS), ["materials/it.toml"] = MATTE .. layer }
    support.wall("it")
    expect({ seen(-0.2, 4), seen(0.2, -4) }).toEqual { YELLOW, BLUE }
  end)
end)

describe("a light", function()
  local function lamp(light)
    local node = { translation = { 0, 0, 4 }, extensions = { KHR_lights_punctual = { light = 0 } } }
    local model = lit { { mesh = 0, children = { 1 } }, node }
    model.doc.extensions = { KHR_lights_punctual = { lights = { light } } }
    return model
  end

  it("of a model weakens with the square of the distance, unless it is directional", function()
    local grey = WHITE * 0.25 ^ (1 / 2.2)
    expect(withShown(lamp { type = "point", intensity = 4 * math.pi }, middle)).toBeNear(grey, 3)
    expect(withShown(lamp { type = "directional", intensity = math.pi / 4 }, quarters)).toBeNear(
      table.create(4, grey),
      3
    )
  end)

  it("that is a spot shines along its -Z, within its angle", function()
    local h =
      show(lamp { type = "spot", intensity = 200, spot = { innerConeAngle = 0.7, outerConeAngle = math.pi / 4 } })
    expect({ support.blot() }).toBeNear({ vector.zero, v(8, 8, 0) }, 0.3)
    object.setLight(object.findChild(h, "node1"), { type = "spot", angle = math.deg(math.atan(0.5)) })
    expect({ support.blot() }).toBeNear({ vector.zero, v(4, 4, 0) }, 0.3)
    support.refuses("no `angle`", object.setLight, h, { angle = 20 })
  end)
end)

describe("a whole model", function()
  local TURNED = { file = "it", rotation = { 0, 90, 0 }, scale = 0.25, translation = { 3, 0, 0 } }

  it("takes its object's tint and opacity, over its parts' own", function()
    local h = show(gltf(), { tint = "#ffff00", children = { sail = { tint = "#00ffff" } } })
    expect(seen(0, 0)).toBe(GREEN)
    object.setTint(h, 0, 0, 1)
    object.setOpacity(h, 0.4)
    expect(seen(0, 0)).toBeNear(BLUE * 0.4, 1)
  end)

  it("is turned, scaled and moved within its object, even as its top node is animated", function()
    local model = gltf()
    model:animate("go", 0, "translation", { 0, 1 }, { 0, 0, 0, 0, 0, 8 })
    local h = show(model, { model = support.with(TURNED, { animation = "go" }) })
    sim.advance(0.5)
    expect({ support.place(h, "sail"), v(object.getRotation(h)) }).toBeNear { v(4, 0, 0), vector.zero }
  end)

  it("is solid where it is drawn, and follows its saves", function()
    local h = show(gltf(), { model = TURNED, collider = { mesh = "it.glb" } })
    local function cast(y)
      local hit, distance = scene.raycast(10, y, 0.5, -1, 0, 0, 20)
      return { hit, distance }
    end
    expect({ cast(1.9), cast(2.1) }).toBeNear({ { h, 7 }, {} }, 1e-3)
    save { ["assets/it.glb"] = gltf({ { mesh = 0, translation = { 0, 0, 8 } } }):glb() }
    expect(cast(0)).toBeNear({ h, 5 }, 1e-3)
    dynamics.setCollider(h, { mesh = "it" })
    expect(cast(0)).toBeNear({ h, 5 }, 1e-3)
  end)

  it("gives a hull to a body, with no model shown", function()
    save { ["assets/it.glb"] = gltf({ { mesh = 0, children = { 1 } }, { mesh = 0, translation = { 0, 0, 2 } } }):glb() }
    local h = scene.spawn { collider = { hull = "it.glb" }, body = {} }
    local hit, distance = scene.raycast(20, 0, 1, -1, 0, 0, 20)
    expect({ hit, distance }).toBeNear({ h, 12 }, 1e-3)
  end)

  it("keeps its nodes where the inherited children are removed", function()
    save { ["prefabs/base.toml"] = "children.old = {}" }
    local h = show(gltf(), { prefab = "base", remove = { "children" } })
    expect({ object.getChildCount(h), object.getName(object.getChildAt(h, 0)) }).toEqual { 1, "sail" }
  end)
end)
