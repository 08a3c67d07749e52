local support = require("./support")
local find, patch, save, seen, shoot = support.find, support.patch, support.save, support.seen, support.shoot
local BLACK, WHITE, RED, v = support.BLACK, support.WHITE, support.RED, vector.create

beforeEach(support.stage)

local function isGrey(color)
  return color.x > 8 and color.x < 247
end

describe("bloom", function()
  it("spreads what is brighter than white evenly, in its colour, and fades with distance", function()
    support.wall("bright", { tint = RED / 255, scale = 2 })
    expect(seen(2, 0)).toBe(BLACK)
    scene.setPost { bloom = 1 }
    local picture = shoot()
    local near, far = seen(1.6, 0.1, picture), seen(4, 0.1, picture)
    assert(near.x > 20 and far.x < near.x and near.y == 0, `{near} and {far}`)
    expect({ seen(-1.6, 0.1, picture), seen(0.1, 1.6, picture), seen(0.1, -1.6, picture) }).toBeNear(
      { near, near, near },
      6
    )
    settings.set("bloom", false)
    expect(seen(1.6, 0)).toBe(BLACK)
  end)

  it("leaves alone what is well under white, and makes little of white itself", function()
    patch(v(215, 120, 10), v(4, 0, 0), 7)
    local plain = support.pixels()
    scene.setPost { bloom = 1 }
    assert(support.pixels() == plain, "it glows")
    patch(WHITE, v(-4, 0, 0), 7)
    expect(seen(-4, 4)).toBeNear(BLACK, 8)
  end)
end)

describe("the outline", function()
  it("follows a silhouette all the way round, and leaves flat colour alone", function()
    support.sky { color = "#ffffff" }
    scene.spawn { shape = { mesh = "sphere", material = "flat" }, scale = 12, tint = v(1, 0.5, 0.5) }
    scene.setPost { outline = 1 }
    -- A ball of radius 6 that is 10 m away looks 7.5 m in radius at that distance.
    local picture, sectors = shoot(), {}
    for y = 0, 79 do
      for x = 0, 79 do
        local offset = v(x - 39.5, y - 39.5, 0)
        local red = picture:getPixel(x, y)
        assert(red == 255 or math.abs(vector.magnitude(offset) - 30) < 2, `a line at {x}, {y}`)
        if red < 40 then
          sectors[math.atan2(offset.y, offset.x) // (math.pi / 18) + 19] = true
        end
      end
    end
    expect(sectors).toEqual(table.create(36, true))
    settings.set("outline", false)
    expect(find(shoot(), function(color)
      return color.x < 255
    end).count).toBe(0)
  end)
end)

describe("anti-aliasing", function()
  it("puts shades along a slanted edge, and only there", function()
    patch(WHITE, vector.zero, 10, { rotation = v(0, 0, 20) })
    expect(find(shoot(), isGrey).count).toBe(0)
    settings.set("antialias", true)
    -- Its edges are 160 pixels long.
    expect(find(shoot(), isGrey).count).toBeNear(240, 160)
    expect({ seen(0, 0), seen(9, 9) }).toEqual { WHITE, BLACK }
  end)

  it("keeps an upright edge sharp", function()
    patch(WHITE, v(-20, 0, 0), 40)
    settings.set("antialias", true)
    expect(find(shoot(), isGrey).count).toBe(0)
  end)
end)

describe("blur", function()
  it("softens the world by its amount for one tick, and not the HUD", function()
    patch(WHITE, v(-20, 0, 0), 40)
    local function width(amount)
      hud.blur(amount)
      return find(sim.screenshot(160, 160), isGrey).count / 160
    end
    local slight, full = width(0.3), width(1)
    assert(slight > 0 and full > 2 * slight, `{slight} and {full}`)
    hud.panel { width = 2000, height = 480, color = "#ff0000" }
    expect(find(shoot(), function(color)
      return color == RED
    end).count).toBe(80 * 40)
    sim.step()
    expect(width(0)).toBe(0)
    settings.set("blur", false)
    expect(width(1)).toBe(0)
  end)
end)

describe("post effects", function()
  it("come from the scene's file, follow its saves, and go with the scene", function()
    local glowing = 'sky = { color = "#000000", sun.shadowRange = 0 }\n'
      .. 'objects.a = { shape = { mesh = "quad", material = "bright" } }\n'
    save { ["scenes/lit.toml"] = glowing .. "post.bloom = 1", ["scenes/plain.toml"] = glowing }
    sim.load("lit")
    expect(seen(1.5, 0)).never.toBe(BLACK)
    save { ["scenes/lit.toml"] = glowing .. "post.bloom = 0" }
    expect(seen(1.5, 0)).toBe(BLACK)
    scene.setPost { bloom = 1 }
    sim.load("plain")
    expect(seen(1.5, 0)).toBe(BLACK)
  end)

  it("work on a picture of any shape", function()
    support.sky { color = "#336699" }
    scene.setPost { bloom = 1, outline = 1 }
    hud.blur(1)
    for _, size in { { 1, 1 }, { 1, 300 }, { 300, 1 }, { 7, 5 } } do
      expect(v(sim.screenshot(size[1], size[2]):getPixel(0, 0))).toBeNear(v(0x33, 0x66, 0x99), 1)
    end
  end)
end)
