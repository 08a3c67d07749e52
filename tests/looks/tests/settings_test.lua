local support = require("./support")
local v = vector.create

local SWITCHES = { "particles", "shadows", "reflections", "antialias", "blur", "bloom", "outline", "postShaders" }

local function switchesOn()
  local on = {}
  for _, name in SWITCHES do
    table.insert(on, if settings.get(name) then name else nil)
  end
  return on
end

describe("quality", function()
  it("is high at first, and sets every switch, even one that was set alone", function()
    expect({ settings.get("quality"), switchesOn() }).toEqual { "high", SWITCHES }
    settings.set("quality", "low")
    settings.set("outline", true)
    expect(switchesOn()).toEqual { "particles", "outline" }
    settings.set("quality", "medium")
    expect(switchesOn()).toEqual { table.unpack(SWITCHES, 1, 5) }
  end)

  it("when low takes every effect but particles out of the picture, and each switch brings back its own", function()
    support.stage()
    support.save {
      ["assets/dim.glsl"] = "vec3 post(vec2 uv) { return sceneColor(uv) * 0.5; }",
      ["assets/dawn.glsl"] = "vec3 sky(vec3 direction, vec3 color) { return max(direction, 0.0); }",
      ["materials/mirror.toml"] = "roughness = 0\nmetalness = 1",
    }
    support.sky { shader = "dawn", sun = { direction = v(1, 1, 1) } }
    support.wall("matte")
    support.wall("bright", { translation = v(4, 4, 1), scale = 3, rotation = v(0, 0, 20) })
    scene.spawn { shape = { mesh = "sphere", material = "mirror" }, translation = v(0, 0, 3), scale = 4 }
    scene.spawn { translation = v(-4, 4, 2), particles = { a = { burst = 1, size = 3, color = "#ff0000" } } }
    settings.set("quality", "low")
    sim.step()
    local plain = support.pixels()
    scene.setPost { bloom = 1, outline = 1, shaders = { a = { shader = "dim" } } }
    hud.blur(1)
    assert(support.pixels() == plain, "a post effect shows at low quality")
    local pictures = { [plain] = "low" }
    for _, name in SWITCHES do
      settings.set("quality", "low")
      settings.set(name, not settings.get(name))
      local pixels = support.pixels()
      assert(not pictures[pixels], `switching {name} looks like {pictures[pixels]}`)
      pictures[pixels] = name
    end
  end)
end)

describe("a setting", function()
  it("keeps its value when one that it cannot have is refused", function()
    settings.set("musicVolume", 0.25)
    support.refuses("from 0 to 1", settings.set, "musicVolume", 2)
    support.refuses("true or false", settings.set, "bloom", 1)
    support.refuses('"medium"', settings.set, "quality", "ultra")
    support.refuses("`shadows`", settings.get, "shadow")
    expect({ settings.get("musicVolume"), settings.get("bloom") }).toEqual { 0.25, true }
  end)
end)
