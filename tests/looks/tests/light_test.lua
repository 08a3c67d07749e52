local files, support = require("./files"), require("./support")
local patch, quarters, save, seen, sky = support.patch, support.quarters, support.save, support.seen, support.sky
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local wall, YELLOW, v = support.wall, support.YELLOW, vector.create

beforeEach(support.stage)

local function isLit(x, y, picture)
  return seen(x, y, picture).x > 60
end

describe("the sun", function()
  it("lights a surface in its colour by the cosine of its angle", function()
    wall("matte")
    for _, angle in { 0, 60, 80, 100 } do
      local toward = v(math.sin(math.rad(angle)), 0, math.cos(math.rad(angle)))
      sky { sun = { color = "#ff0000", intensity = 0.5, direction = toward * 7, shadowRange = 0 } }
      expect(seen(0, 0)).toBeNear(RED * math.max(0.5 * toward.z, 0) ^ (1 / 2.2), 4)
    end
  end)

  it("lights a mirrored or flattened shape on the side that faces it", function()
    sky { sun = { direction = v(1, 0, 0.2), shadowRange = 0 } }
    local ball = scene.spawn { shape = { mesh = "sphere", material = "matte" } }
    for _, scale in { v(10, 10, 10), v(-10, 10, 10), v(-10, -10, 10), v(10, 20, -5) } do
      object.setScale(ball, scale)
      expect({ isLit(-4, 0), isLit(4, 0) }).toEqual { false, true }
    end
  end)

  it("makes a highlight on what is smooth", function()
    save { ["materials/gloss.toml"] = 'color = "#202020"\nroughness = 0.2' }
    sky { sun = { direction = v(-4, 0, 10), shadowRange = 0 } }
    wall("gloss")
    expect({ seen(-4, 0).x > 200, seen(4, 0).x < 60 }).toEqual { true, true }
  end)
end)

describe("a shadow", function()
  -- It hangs 4 m before the wall, so the sun puts its shadow at [-4, -4].
  local function caster(material)
    sky { sun = { direction = v(1, 1, 1) } }
    wall("matte", { scale = 40 })
    return wall(material, { translation = v(0, 0, 4), scale = 2 })
  end

  it("falls where the light says, at the size of its caster, and nowhere else", function()
    caster("matte")
    for _, toward in { v(1, 1, 1), v(-1.5, 0.5, 1) } do
      sky { sun = { direction = toward } }
      local dark = support.find(support.shoot(), function(color)
        return color.x < 130
      end)
      local x, y = 40 - 16 * toward.x, 40 + 16 * toward.y
      expect(dark).toBeNear({ count = 64, left = x - 4, right = x + 4, top = y - 4, bottom = y + 4 }, 1)
    end
  end)

  it("falls as well far from the origin, and from a caster that is out of sight", function()
    object.setTranslation(caster("matte"), 56, 56, 60)
    scene.shift(5000, -3000, 8000)
    local picture = support.shoot()
    expect({ isLit(-4, -4, picture), isLit(4, -4, picture) }).toEqual { false, true }
  end)

  it("reaches as far as `shadowRange`, and is off at 0 or by the setting", function()
    caster("matte")
    object.setTranslation(support.eye, -4, -4, 90)
    camera.setFov(support.eye, 5)
    expect(isLit(0, 0)).toBe(false)
    settings.set("shadows", false)
    expect(isLit(0, 0)).toBe(true)
    settings.set("shadows", true)
    for _, range in { 0, 20 } do
      sky { sun = { direction = v(1, 1, 1), shadowRange = range } }
      expect(isLit(0, 0)).toBe(true)
    end
  end)

  it("leaves the ambient light", function()
    caster("matte")
    sky { ambient = "#004080", sun = { direction = v(1, 1, 1) } }
    expect(seen(-4, -4)).toBeNear(v(0, 0x40, 0x80), 1)
  end)

  it("is cast as the material says, and not by what is hidden", function()
    save { ["materials/it.toml"] = "glow = 1" }
    local h = caster("it")
    for text, casts in
      {
        ["castsShadow = false"] = false,
        ["unlit = true"] = false,
        ["opacity = 0.5"] = false,
        ["unlit = true\ncastsShadow = true"] = true,
        ["opacity = 0.5\ncastsShadow = true"] = true,
      }
    do
      save { ["materials/it.toml"] = text }
      expect({ text, isLit(-4, -4) }).toEqual { text, not casts }
    end
    object.setMaterial(h, "matte")
    object.setVisible(h, false)
    expect(isLit(-4, -4)).toBe(true)
  end)

  it("has the holes of a cut-out", function()
    save { ["assets/holes.png"] = files.quarters { WHITE, false, false, WHITE } }
    save { ["materials/it.toml"] = 'cutout = 0.5\nlayers.a.texture = "holes"' }
    object.setUniformScale(caster("it"), 3)
    local picture = support.shoot()
    expect({ isLit(-4.7, -3.3, picture), isLit(-3.3, -3.3, picture), isLit(-4.7, -4.7, picture) }).toEqual {
      false,
      true,
      true,
    }
  end)
end)

describe("a point light", function()
  it("fades out at its range, follows its object, and can be replaced, hidden and taken away", function()
    wall("matte")
    local lamp = scene.spawn { translation = v(-4, 0, 3), light = { color = "#00ff00", range = 5 } }
    local near, far = seen(-4, 0), seen(-1, 0)
    assert(near.y > far.y and far.y > 0 and near.x == 0, `{near} and {far}`)
    expect(seen(0.3, 0)).toBe(BLACK)
    object.translate(lamp, 8, 0, 0)
    object.setLight(lamp, { color = "#0000ff", range = 5 })
    expect(seen(4, 0)).toBeNear(v(0, 0, near.y), 2)
    object.setVisible(lamp, false)
    expect(support.blot()).toBe(nil)
    object.setVisible(lamp, true)
    object.setLight(lamp, nil)
    expect(support.blot()).toBe(nil)
  end)

  it("counts if it is among the 16 nearest in sight", function()
    wall("matte")
    for index = 1, 40 do
      scene.spawn { translation = v(0, 0, 14 + index / 100), light = { range = 1 } }
      scene.spawn { translation = v(0, 0, -30 - index), light = { range = 5 } }
    end
    for index = 1, 16 do
      scene.spawn { translation = v(index - 8.5, 0, 0.3), light = { range = 0.55, intensity = 4 } }
    end
    local picture = support.shoot()
    for index = 1, 16 do
      expect(isLit(index - 8.5, 0, picture)).toBe(true)
    end
  end)

  it("near the eye is not put out by far ones of the default range", function()
    wall("matte")
    scene.spawn { translation = v(0, 0, 1), light = { range = 5 } }
    for index = 1, 16 do
      scene.spawn { translation = v(index, 0, -60), light = {} }
    end
    expect(isLit(0, 0)).toBe(true)
  end)
end)

describe("fog", function()
  it("hides nothing before `near`, half of it midway and all beyond `far`", function()
    local h = patch(RED, vector.zero, 16)
    sky { fog = { color = "#0000ff", near = 20, far = 40 } }
    for distance, wanted in { [19] = RED, [30] = (RED + BLUE) / 2, [41] = BLUE } do
      object.setTranslation(h, 0, 0, 10 - distance)
      expect(seen(0, 0)).toBeNear(wanted, 2)
    end
  end)

  it("is by default the colour of the sky behind, for what is transparent, added or a particle too", function()
    save { ["materials/light.toml"] = 'unlit = true\nblend = "add"' }
    sky { color = "#336699", fog = { near = 1, far = 5 } }
    patch(RED, v(-4, 4, 0), 4)
    object.setOpacity(patch(RED, v(4, 4, 0), 4), 0.5)
    wall("light", { translation = v(-4, -4, 0), scale = 4 })
    scene.spawn { translation = v(4, -4, 0), particles = { a = { burst = 1, speed = 0, size = 4 } } }
    sim.step(2)
    expect(quarters()).toBeNear(table.create(4, v(0x33, 0x66, 0x99)), 1)
  end)
end)

describe("a sky", function()
  local AXES = { v(1, 0, 0), v(-1, 0, 0), v(0, 1, 0), v(0, -1, 0), v(0, 0, 1), v(0, 0, -1) }
  -- Pitch and yaw: the sides are upright, and the top and the bottom are seen by tipping the head from -Z.
  local TURNS = { v(0, -90, 0), v(0, 90, 0), v(90, 0, 0), v(-90, 0, 0), v(0, 180, 0), v(0, 0, 0) }

  it("of six faces shows each as it is seen from inside", function()
    local names = {}
    for index in AXES do
      names[index] = `face{index}`
      save { [`assets/face{index}.png`] = files.quarters { RED, GREEN, BLUE, WHITE * index * 40 // 255 } }
    end
    sky { images = names }
    for index, turn in TURNS do
      object.setRotation(support.eye, turn)
      expect(v(object.getDirection(support.eye))).toBeNear(AXES[index])
      expect(quarters()).toEqual { RED, GREEN, BLUE, vector.one * index * 40 }
    end
  end)

  it("of one panorama has its middle toward -Z, and stays put as the eye moves", function()
    save { ["assets/all.png"] = files.quarters(support.QUARTERS) }
    sky { images = { "all" } }
    object.translate(support.eye, 5000, 0, 0)
    camera.setFov(support.eye, 120)
    expect(quarters()).toEqual(support.QUARTERS)
    object.setRotation(support.eye, 0, 180, 0)
    expect(quarters()).toEqual { GREEN, RED, YELLOW, BLUE }
  end)

  it("is behind all that is within the camera's `far`", function()
    save { ["assets/all.png"] = files.plain(BLUE) }
    sky { images = { "all" } }
    local planet = patch(RED, vector.zero, 20000)
    for distance, wanted in { [1000] = RED, [50000] = RED, [80000] = RED, [150000] = BLUE } do
      object.setTranslation(planet, 0, 0, -distance)
      expect({ distance, seen(0, 0) }).toEqual { distance, wanted }
    end
  end)

  it("lights each side in the colour that it faces, as much as `light` says", function()
    save { ["assets/all.png"] = files.quarters { RED, RED, BLUE, BLUE } }
    scene.spawn { shape = { mesh = "sphere", material = "matte" }, scale = 10 }
    sky { images = { "all" } }
    local top, bottom = seen(0, 5), seen(0, -5)
    assert(top.x > top.z + 50 and bottom.z > bottom.x + 50, `{top} and {bottom}`)
    sky { images = { "all" }, light = 0 }
    expect(seen(0, 5)).toBe(BLACK)
  end)

  it("is mirrored in smooth metal, unless reflections are off", function()
    save { ["assets/all.png"] = files.quarters(support.QUARTERS) }
    save { ["materials/mirror.toml"] = 'color = "#ffffff"\nroughness = 0\nmetalness = 1' }
    sky { images = { "all" } }
    wall("mirror")
    local upper, lower = seen(-7, 7), seen(-7, -7)
    assert(upper.x > upper.z + 100 and lower.z > lower.x + 100, `{upper} and {lower}`)
    settings.set("reflections", false)
    expect(seen(-7, 7)).toBeNear(seen(-7, -7), 2)
  end)

  it("keeps what it starts from under a patch, and loses the inherited keys that it removes", function()
    save { ["skies/base.toml"] = 'color = "#ff0000"\nsun.shadowRange = 0' }
    save { ["scenes/named.toml"] = 'sky = "base"' }
    save { ["patches/looks/scenes/named.toml"] = 'sky.ambient = "#ffffff"' }
    sim.load("named")
    expect(seen(0, 0)).toBe(RED)
    save { ["scenes/less.toml"] = 'sky = { from = "base", remove = ["color"] }' }
    sim.load("less")
    local less = seen(0, 0)
    expect(less).never.toBe(RED)
    expect(less).toBeNear(v(0.05, 0.06, 0.09) * 255, 1)
  end)

  it("starts `from` a file, whose saves it follows, and lasts until the next scene", function()
    save { ["skies/base.toml"] = 'color = "#ff0000"\nsun.shadowRange = 0' }
    save { ["scenes/dusk.toml"] = 'sky = { from = "base", ambient = "#ffffff" }' }
    sim.load("dusk")
    expect(seen(0, 0)).toBe(RED)
    save { ["skies/base.toml"] = 'color = "#00ff00"\nsun.shadowRange = 0' }
    expect(seen(0, 0)).toBe(GREEN)
    sky { color = "#0000ff" }
    expect(seen(0, 0)).toBe(BLUE)
    sim.load("dusk")
    expect(seen(0, 0)).toBe(GREEN)
  end)

  it("that a script chose by name follows that file's saves", function()
    save { ["skies/base.toml"] = 'color = "#ff0000"\nsun.shadowRange = 0' }
    scene.setSky("base")
    save { ["skies/base.toml"] = 'color = "#00ff00"\nsun.shadowRange = 0' }
    expect(seen(0, 0)).toBe(GREEN)
  end)

  it("is refused with two images, fog that ends before it starts, or a cycle", function()
    support.refuses("six faces", scene.setSky, { images = { "a", "b" } })
    support.refuses("near", scene.setSky, { fog = { near = 9, far = 3 } })
    expect(support.trySave { ["skies/loop.toml"] = 'from = "loop"' }).toContain("looks/skies/loop.toml")
  end)
end)
