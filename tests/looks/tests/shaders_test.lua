local files, support = require("./files"), require("./support")
local errors, patch, save, seen, wall = support.errors, support.patch, support.save, support.seen, support.wall
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local v = vector.create

beforeEach(support.stage)

-- Makes the unlit material `name`, with a shader of that name.
local function shaded(name, code, keys)
  save { [`assets/{name}.glsl`] = code }
  save { [`materials/{name}.toml`] = `unlit = true\ncolor = "#ffffff"\nshader = "{name}"\n{keys or ""}` }
  return name
end

local function surface(body)
  return `void surface(inout Surface s) \{\n{body}\n}\n`
end

describe("a material's shader", function()
  it("is given its parameters, and follows a change to them", function()
    local code = surface("s.color = paint * amount + more;")
    wall(shaded("mixer", code, 'parameters = { paint = "#ff0000", amount = 0.4, more = [0, 0, 0.2] }'))
    expect(seen(0, 0)).toBeNear(v(102, 0, 51), 1)
    shaded("mixer", code, 'parameters = { paint = "#00ff00", amount = 1, more = [0, 0, 0] }')
    expect(seen(0, 0)).toBe(GREEN)
  end)

  it("is given the place, the frame, the eye and the time", function()
    local code = surface([[
      vec3 shown[8] = vec3[](s.position / 20.0, s.local / 20.0, s.view, vec3(s.uv, 0.0), eyePosition / 20.0,
        sunDirection, vec3(viewSize / 200.0, time / 4.0), toScreen(s.position) * vec3(1.0, 1.0, 0.05));
      s.color = shown[int(which)] * 0.5 + 0.5;]])
    support.sky { sun = { direction = v(3, 4, 0), intensity = 0 } }
    wall(shaded("probe", code, "parameters.which = 0"), { translation = v(1, 0, 0), rotation = v(0, 0, 90) })
    for which, wanted in
      {
        v(4, 2, 0) / 20,
        v(2, -3, 0) / 20,
        vector.normalize(v(-4, -2, 10)),
        v(0.5 + 2 / 16, 0.5 + 3 / 16, 0),
        v(0, 0, 0.5),
        v(0.6, 0.8, 0),
        v(0.4, 0.4, 0.25),
        v(0.7, 0.6, 0.5),
      }
    do
      save { ["materials/probe.toml"] = (string.gsub(sim.read("materials/probe.toml"), "= %d", `= {which - 1}`)) }
      sim.step(if which == 7 then 60 - application.getTick() else 0)
      expect({ which, seen(4, 2) / 127.5 - vector.one }).toBeNear({ which, wanted }, 0.03)
    end
  end)

  it("moves vertices in world space, even into sight, and their shadow with them", function()
    local code = "void vertex(inout vec3 position, inout vec3 normal) { position.x -= 100.0; }"
    wall("matte", { scale = 40 })
    wall(shaded("mover", code, "castsShadow = true"), { translation = v(100, 0, 4), scale = 2, tint = v(0, 1, 0) })
    expect(seen(0, 0)).toBe(GREEN)
    support.sky { sun = { direction = v(1, 1, 1) } }
    expect({ seen(-4, -4), seen(4, -4).x > 100 }).toEqual { BLACK, true }
  end)

  it("cuts holes", function()
    wall(shaded("cutter", surface("s.opacity = step(0.0, s.local.x);"), "cutout = 0.5"))
    expect({ seen(-4, 0), seen(4, 0) }).toEqual { BLACK, WHITE }
  end)

  it("that is transparent sees the colour and the depth of what is opaque", function()
    local code = "vec2 at = toScreen(s.position).xy; s.color = vec3(sceneDepth(at) / 51.0, sceneColor(at).rg);"
    wall(shaded("lens", surface(code), 'blend = "mix"'))
    patch(RED, v(-20, 0, -5), 40)
    patch(GREEN, v(20, 0, -20), 40)
    expect({ seen(-4, 0), seen(4, 0) }).toBeNear({ v(75, 255, 0), v(150, 0, 255) }, 1)
  end)

  it("has noise from 0 to 1, and a hash that holds throughout a unit cube", function()
    local code = "s.color = vec3(hash(s.position + 0.5), noise(s.position), fractalNoise(s.position)) * 0.8 + 0.1;"
    wall(shaded("noisy", surface(code)), { scale = 30 })
    local picture = support.shoot()
    expect(support.find(picture, function(color)
      return vector.clamp(color, vector.one * 25, vector.one * 230) ~= color
    end).count).toBe(0)
    expect(seen(-2.3, 1.3, picture).x).toBe(seen(-1.7, 0.7, picture).x)
    local apart = vector.abs(seen(-2, 1, picture) - seen(5, -3, picture))
    expect(apart.x * apart.y * apart.z).never.toBe(0)
  end)

  it("that gives NaN or infinity spoils no other pixel, even with bloom", function()
    local code = surface("s.color = s.local.y > 0.0 ? vec3(zero / zero) : vec3(-1.0 / zero);")
    wall(shaded("wild", code, "parameters.zero = 0"), { scale = 4 })
    support.sky { color = "#0000c0" }
    scene.setPost { bloom = 1 }
    expect(support.quarters()).toEqual(table.create(4, v(0, 0, 0xc0)))
  end)
end)

describe("a shader's loops", function()
  it("run as written within 1,024 turns", function()
    wall(shaded(
      "counter",
      surface([[
        int a = 0, before = 0, b = 0; // a for (;;) in a comment
        for (int i = 0; i < 10; i++) for (int j = 0; j < 20; j++) if (j < 5) continue; else a++;
        if (a > 0) while (before < 70) before++; else before = 1;
        do { b += 2; } while (b < (40));
        s.color = vec3(a, before, b) / 255.0;]])
    ))
    expect(seen(0, 0)).toBe(v(150, 70, 40))
  end)

  it("stop if they are endless", function()
    local code = [[float turns = 0.0;
      for (;;) { turns++; } while (true) { turns++; } do { } while (turns > 0.0);
      s.color = vec3(turns / 2048.0, 1.0, 0.0);]]
    wall(shaded("endless", surface(code)), { scale = 1 })
    expect(seen(0, 0)).toBeNear(v(128, 255, 0), 1)
  end)
end)

describe("a broken shader", function()
  local GOOD = surface("s.color = vec3(0.0, 1.0, 0.0);")

  it("is reported at its line, keeps its last good version, and can be mended", function()
    wall(shaded("edited", GOOD))
    expect(seen(0, 0)).toBe(GREEN)
    local reported = support.trySave { ["assets/edited.glsl"] = "/* two\nlines */\n" .. surface("\ns.color = oops;") }
    expect(seen(0, 0)).toBe(GREEN)
    reported ..= errors()
    expect(reported).toContain("looks/assets/edited.glsl:5")
    expect(reported).toContain("oops")
    save { ["assets/edited.glsl"] = surface("s.color = vec3(0.0, 0.0, 1.0);") }
    expect(seen(0, 0)).toBe(BLUE)
  end)

  it("that is missing is reported at the line that names it, and is magenta until it is there", function()
    local reported = support.trySave { ["materials/it.toml"] = 'unlit = true\ncolor = "#ff0000"\nshader = "later"' }
    wall("it")
    expect(seen(0, 0)).toBe(support.MAGENTA)
    expect(reported .. errors()).toContain("looks/materials/it.toml:3")
    save { ["assets/later.glsl"] = GOOD }
    expect(seen(0, 0)).toBe(GREEN)
  end)

  it("keeps its last good version on an object that then fades", function()
    local h = wall(shaded("fading", GOOD))
    expect(seen(0, 0)).toBe(GREEN)
    support.trySave { ["assets/fading.glsl"] = surface("oops") }
    object.setOpacity(h, 0.4)
    expect(seen(0, 0)).toBeNear(GREEN * 0.4, 1)
    expect(errors()).toContain("looks/assets/fading.glsl")
  end)

  it("with a preprocessor line, or too long, is refused as it is saved", function()
    wall(shaded("strict", GOOD))
    expect(support.trySave { ["assets/strict.glsl"] = "\n#define A 1\n" .. GOOD }).toContain("strict.glsl:2")
    expect(support.trySave { ["assets/strict.glsl"] = GOOD .. string.rep(" ", 65536) }).toContain("64 KiB")
    expect(seen(0, 0)).toBe(GREEN)
  end)

  it("that lacks its function says which is wanted, and the frame is drawn without it", function()
    local code = "float unused() { return 1.0; }"
    save { ["assets/aimless.glsl"] = code, ["assets/idle.glsl"] = code }
    support.sky { color = "#0000ff", shader = "aimless" }
    expect(seen(0, 0)).toBe(BLUE)
    expect(errors()).toContain("vec3 sky(")
    support.sky { color = "#0000ff" }
    scene.setPost { shaders = { a = { shader = "idle" } } }
    expect(seen(0, 0)).toBe(BLUE)
    expect(errors()).toContain("vec3 post(")
  end)
end)

describe("a sky's shader", function()
  it("is given the direction and what the images show there, and is what fog and `skyColor` show", function()
    save {
      ["assets/half.png"] = files.plain(BLUE),
      ["assets/dawn.glsl"] = "vec3 sky(vec3 d, vec3 color) { return d.x > 0.0 ? color : warm; }",
    }
    local keys = { images = { "half" }, shader = "dawn", parameters = { warm = "#ff0000" } }
    support.sky(keys)
    expect(support.quarters()).toEqual { RED, BLUE, RED, BLUE }
    wall(shaded("mirror", surface("s.color = skyColor(vec3(-sign(s.local.x), 0.0, 0.0), 0.0);")))
    expect(support.quarters()).toEqual { BLUE, RED, BLUE, RED }
    support.sky(support.with(keys, { fog = { near = 1, far = 2 } }))
    expect(support.quarters()).toBeNear({ RED, BLUE, RED, BLUE }, 1)
  end)
end)

describe("post shaders", function()
  it("run in order, see the frame with Y up and its depth, leave the HUD alone and have a switch", function()
    save {
      ["assets/flip.glsl"] = "vec3 post(vec2 uv) { return sceneColor(vec2(uv.x, 1.0 - uv.y)); }",
      ["assets/mark.glsl"] = [[vec3 post(vec2 uv) {
        return sceneColor(uv) + (uv.y > 0.5 ? vec3(0.0, amount, min(sceneDepth(uv), 51.0) / 51.0) : vec3(0.0)); }]],
      ["scenes/filtered.toml"] = [[
        sky = { color = "#000000", sun.shadowRange = 0 }
        post.shaders.z.shader = "flip"
        post.shaders.a = { shader = "mark", parameters.amount = 0.4 }
        objects.eye = { translation = [0, 0, 10], camera.fov = 90 }]],
    }
    sim.load("filtered")
    patch(RED, v(-4, 4, 0), 4)
    hud.panel { anchor = "topRight", width = 480, height = 480, color = "#ffffff" }
    expect(support.quarters()).toBeNear({ v(0, 102, 50), WHITE, RED, BLACK }, 1)
    settings.set("postShaders", false)
    expect(support.quarters()).toEqual { RED, WHITE, BLACK, BLACK }
  end)

  it("are eight at most, with 16 parameters each", function()
    local shaders, parameters = {}, {}
    for index = 1, 17 do
      shaders[`s{index % 9}`], parameters[`p{index}`] = { shader = "sum" }, index / 255
    end
    save { ["assets/sum.glsl"] = "vec3 post(vec2 uv) { return vec3(p1, p9, p16); }" }
    support.refuses("8", scene.setPost, { shaders = shaders })
    local post = { shaders = { a = { shader = "sum", parameters = parameters } } }
    support.refuses("16", scene.setPost, post)
    parameters.p17 = nil
    scene.setPost(post)
    expect(seen(0, 0)).toBe(v(1, 9, 16))
  end)
end)

describe("plain words that the manual does not reserve are free for", function()
  it("a post effect's parameters", function()
    save { ["assets/dim.glsl"] = "vec3 post(vec2 uv) { return vec3(brightness, peak, 0.0); }" }
    scene.setPost { shaders = { a = { shader = "dim", parameters = { brightness = 1, peak = 0 } } } }
    expect({ seen(0, 0), errors() }).toEqual { RED, "" }
  end)

  it("a material's parameters", function()
    wall(shaded("toon", surface("s.color = highlight * shade;"), 'parameters = { highlight = "#ff0000", shade = 1 }'))
    expect({ seen(0, 0), errors() }).toEqual { RED, "" }
  end)

  it("a sky's functions", function()
    save {
      ["assets/boxy.glsl"] = [[vec3 box(vec3 d) { return vec3(1.0, 0.0, 0.0); }
        vec3 sky(vec3 d, vec3 color) { return box(d); }]],
    }
    support.sky { shader = "boxy" }
    expect({ seen(0, 0), errors() }).toEqual { RED, "" }
  end)
end)
