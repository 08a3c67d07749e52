-- Textures and models that are saved, broken or missing. Shaders and sounds have files of their own.
local files, gltf, support = require("./files"), require("./gltf"), require("./support")
local errors, save, seen, trySave = support.errors, support.save, support.seen, support.trySave
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local MAGENTA, v = support.MAGENTA, vector.create

local PAINTED = 'unlit = true\ncolor = "#ffffff"\nlayers.a.texture = "paint"'

beforeEach(support.stage)

-- The errors of a tick and a frame.
local function errorsOfPlay()
  support.shoot()
  sim.step()
  return errors()
end

describe("a texture", function()
  it("changes at its save on materials, particles and the HUD", function()
    save { ["assets/paint.png"] = files.plain(RED), ["materials/it.toml"] = PAINTED }
    support.wall("it", { translation = v(-4, 4, 0), scale = 4 })
    local still = { burst = 1, speed = 0, size = 4, opacity = 1, texture = "paint" }
    scene.spawn { translation = v(4, 4, 0), particles = { a = still } }
    for _, color in { GREEN, BLUE } do
      save { ["assets/paint.png"] = files.plain(color) }
      hud.image("paint", { anchor = "bottomLeft", width = 480, height = 480 })
      expect(support.quarters()).toEqual { color, color, color, BLACK }
    end
  end)

  it("that is broken or too large is reported by name, keeps its last good version, and can be mended", function()
    save { ["assets/paint.png"] = files.plain(RED), ["materials/it.toml"] = PAINTED }
    support.wall("it")
    for bytes, text in
      {
        words = "not a whole PNG or JPEG",
        [string.sub(files.plain(GREEN), 1, 45)] = "not a whole PNG or JPEG",
        [files.rawPng(8193, 1, 8, 0, string.rep("\0", 8194))] = "over 8192 pixels",
      }
    do
      local reported = trySave { ["assets/paint.png"] = bytes }
      expect(reported).toContain("looks/assets/paint.png")
      expect(reported).toContain(text)
      expect(seen(0, 0)).toBe(RED)
    end
    save { ["assets/paint.png"] = files.rawPng(8192, 1, 8, 0, "\0" .. string.rep("\255", 8192)) }
    expect(seen(0, 0)).toBe(WHITE)
  end)

  it("that is missing is reported once, at the line that names it, and is checks until it is there", function()
    local reported = trySave { ["materials/it.toml"] = PAINTED }
    support.wall("it")
    reported ..= errorsOfPlay()
    expect(reported).toContain("looks/materials/it.toml:3")
    expect(reported).toContain("paint")
    expect({ seen(-6, 6), seen(-2, 6), errorsOfPlay() }).toEqual { MAGENTA, BLACK, "" }
    save { ["assets/paint.png"] = files.plain(GREEN) }
    expect(seen(0, 0)).toBe(GREEN)
  end)

  for _, ending in { "webp", "tga", "bmp", "gif" } do
    it(`may be a .{ending}`, function()
      save { [`assets/paint.{ending}`] = files[ending], ["materials/it.toml"] = PAINTED }
      support.wall("it")
      expect(support.quarters()).toEqual(support.QUARTERS)
    end)
  end

  it("that is HDR keeps its brightness in a sky", function()
    -- 4 in linear light is 1.88 in sRGB, and the shader halves that.
    save {
      ["assets/sky.hdr"] = files.hdr(v(128, 0, 0), 3),
      ["assets/dim.glsl"] = "vec3 sky(vec3 d, vec3 c) { return c * 0.5; }",
    }
    support.sky { images = "sky", shader = "dim.glsl" }
    expect(seen(0, 0)).toBeNear(v(239, 0, 0), 2)
  end)

  it("of a kind that is not read is named as that", function()
    sim.save("assets/paint.psd", "8BPS")
    sim.step()
    for name, file in { paint = "paint.psd", ["other.tiff"] = "other.tiff" } do
      hud.image(name)
      expect(errorsOfPlay()).toContain(`looks/assets/{file} is a kind of file that Orrery does not read`)
    end
  end)

  it("that was missing is found when it comes as a JPEG", function()
    trySave { ["materials/it.toml"] = PAINTED }
    support.wall("it")
    expect(errorsOfPlay() .. trySave { ["assets/paint.jpg"] = files.jpeg }).never.toContain("paint.jpg")
    expect(support.quarters()).toBeNear(support.QUARTERS, 6)
  end)
end)

describe("a sound", function()
  for name, bytes in
    { ["it.mp3"] = files.mp3, ["it.flac"] = files.flac, ["it.wav"] = files.adpcm, ["ima.wav"] = files.ima }
  do
    it(`may be {name}`, function()
      save { [`assets/{name}`] = bytes }
      sound.play((string.gsub(name, "%..*", "")))
      sim.step()
      expect(sim.takeSounds()).toEqual { `looks:assets/{name}` }
    end)
  end
end)

describe("a model", function()
  local function painted(color, nodes)
    local model = gltf(nodes)
    model.material.pbrMetallicRoughness.baseColorFactor = { color.x / 255, color.y / 255, color.z / 255, 1 }
    return model:glb()
  end

  it("changes at its save, with nodes coming and going, on objects that keep their place and handles", function()
    save { ["assets/it.glb"] = painted(RED, { { name = "sail", mesh = 0, children = { 1 } }, { name = "old" } }) }
    local h = scene.spawn { model = "it", scale = 0.25 }
    local sail = object.findChild(h, "sail")
    object.translate(h, 5, 0, 0)
    expect(seen(5, 0)).toBe(RED)
    save { ["assets/it.glb"] = painted(GREEN, { { name = "sail", mesh = 0, children = { 1 } }, { name = "new" } }) }
    expect({ seen(5, 0), object.findChild(h, "old") }).toEqual { GREEN }
    expect(object.getParent(object.findChild(h, "new"))).toBe(sail)
  end)

  it("that is broken is reported by name, keeps its last good version, and can be mended", function()
    save { ["assets/it.glb"] = painted(RED) }
    scene.spawn { model = "it", translation = v(-8, 0, 0) }
    for _, bytes in { "words", string.sub(painted(GREEN), 1, -9) } do
      expect(trySave { ["assets/it.glb"] = bytes }).toContain("looks/assets/it.glb")
    end
    scene.spawn { model = "it", translation = v(8, 0, 0) }
    expect(support.quarters()).toEqual(table.create(4, RED))
    save { ["assets/it.glb"] = painted(BLUE) }
    expect(support.quarters()).toEqual(table.create(4, BLUE))
  end)

  it("that is missing is reported at the line that names it, and is a magenta cube until it is there", function()
    support.sky { ambient = "#ffffff" }
    local reported = trySave { ["prefabs/ship.toml"] = 'scale = 2\nmodel = "it"' }
    scene.spawn("ship")
    reported ..= errorsOfPlay()
    expect(reported).toContain("looks/prefabs/ship.toml:2")
    local cube = seen(0, 0)
    assert(cube.x > 150 and cube.x == cube.z and cube.y < 60, `{cube}`)
    save { ["assets/it.glb"] = painted(GREEN) }
    expect(seen(0, 0)).toBe(GREEN)
  end)

  it("goes on with the animation that a script started, after its save", function()
    local function rising(height)
      local model = gltf()
      model:animate("rise", 0, "translation", { 0, 1 }, { 0, 0, 0, 0, height, 0 })
      return model:glb()
    end
    save { ["assets/it.glb"] = rising(1) }
    local h = scene.spawn { model = "it" }
    object.playAnimation(h, "rise", { loop = false })
    save { ["assets/it.glb"] = rising(6) }
    sim.advance(2)
    expect(v(object.getTranslation(object.findChild(h, "sail")))).toBeNear(v(0, 6, 0))
  end)
end)

describe("a file with a few bytes damaged is taken, or is refused by name", function()
  local model = gltf()
  model:texture { bufferView = model:view(files.plain(RED)), mimeType = "image/png" }
  model:animate("rise", 0, "translation", { 0, 1 }, { 0, 0, 0, 0, 1, 0 })

  local rigged =
    gltf { { children = { 1, 2 } }, { mesh = 0 }, { extensions = { KHR_lights_punctual = { light = 0 } } } }
  rigged.doc.extensions = { KHR_lights_punctual = { lights = { { type = "spot" } } } }
  rigged:skin(1, { 0, 2 }, table.create(16, 1), table.create(16, 0.25), table.create(32, 1))
  rigged.primitive.targets = { { POSITION = 0 } }
  rigged:animate("rise", 1, "weights", { 0, 1 }, { 0, 1 })

  local FILES = {
    ["it.png"] = files.quarters(support.QUARTERS),
    ["it.jpg"] = files.jpeg,
    ["it.hdr"] = files.hdr(WHITE, 1),
    ["it.wav"] = files.beep,
    ["adpcm.wav"] = files.adpcm,
    ["ima.wav"] = files.ima,
    ["it.glb"] = model:glb(),
    ["rigged.glb"] = rigged:glb(),
    ["draco.glb"] = gltf():draco():glb(),
    ["meshopt.glb"] = gltf():meshopt():glb(),
  }
  for _, ending in { "webp", "tga", "bmp", "gif", "ogg", "mp3", "flac", "ttf", "otf" } do
    FILES[`it.{ending}`] = files[ending]
  end

  for name, whole in FILES do
    it(name, function()
      local path, ending, refused = `assets/{name}`, string.match(name, "%w+$"), 0
      save { [path] = whole }
      local h = scene.spawn { model = if ending == "glb" then name else nil }
      for _, clip in object.getAnimations(h) do
        object.playAnimation(h, clip)
      end
      for attempt = 1, 60 do
        local bytes = buffer.fromstring(whole)
        for _ = 1, math.random(3) do
          buffer.writeu8(bytes, math.random(#whole) - 1, math.random(0, 255))
        end
        local damaged = buffer.tostring(bytes)
        -- Every tenth is cut short too.
        damaged = if attempt % 10 == 0 and ending ~= "ogg"
          then string.sub(damaged, 1, #whole * attempt // 700)
          else damaged
        local reported = trySave { [path] = if ending == "ogg" then files.sealOgg(damaged) else damaged }
        expect(reported).never.toContain("Orrery failed")
        assert(reported == "" or string.find(reported, `looks/{path}`, 1, true), reported)
        refused += if reported == "" then 0 else 1
        if reported == "" and (ending == "ttf" or ending == "otf" or name == "rigged.glb") then
          hud.text("A日بب", { font = if ending == "glb" then nil else name, width = 50 })
          sim.screenshot(16, 16)
        end
      end
      expect(refused).never.toBe(0)
    end)
  end
end)
