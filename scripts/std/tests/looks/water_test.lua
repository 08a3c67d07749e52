local pictures = require("./pictures")

local expectAbove, expectBelow = pictures.expectAbove, pictures.expectBelow

local function setSky(color)
  scene.setSky { color = color, ambient = "#808080", light = 0, sun = { direction = { 0, 1, 1 }, intensity = 1 } }
end

local function redness(picture, area)
  return pictures.mean(picture, function(color)
    return color.x
  end, area)
end

describe("water", function()
  local sea, red

  beforeEach(function()
    setSky("#000000")
    red = pictures.material("red", 'unlit = true\ncolor = "#ff0000"')
    sea = pictures.shape("grid", "water", { 0, 0, 0 }, { 400, 1, 400 })
  end)

  it("foams at a half-sunk block, and not at one above it or deep under it", function()
    pictures.camera({ 0, 3, 6 }, { -30, 0, 0 }, 40)
    local block, waterline = pictures.shape("cube", red, { 0, 0, 0 }, 2), { 26, 32, 38, 42 }
    expectAbove(pictures.share(sim.screenshot(64, 64), pictures.isWhite, waterline), 0.15, "half sunk")
    for _, height in { 1.5, -3 } do
      object.setTranslation(block, 0, height, 0)
      expect(pictures.share(sim.screenshot(64, 64), pictures.isWhite, waterline)).toBe(0)
    end
  end)

  it("rises and falls against a wall", function()
    pictures.camera({ 0, 1, 3 }, { -18, 0, 0 }, 20)
    pictures.shape("cube", red, { 0, 0, -1 }, { 4, 8, 2 })
    local function isDry(color)
      return color.y == 0
    end
    local dry = {}
    for i = 1, 4 do
      dry[i] = pictures.share(sim.screenshot(16, 48), isDry)
      sim.advance(1.3)
    end
    expectAbove(math.max(table.unpack(dry)) - math.min(table.unpack(dry)), 0.1, "the swell")
  end)

  it("reflects what stands over it", function()
    pictures.camera({ 0, 2, 14 }, { 0, 0, 0 })
    local image = { 30, 43, 34, 50 }
    local without = redness(sim.screenshot(64, 64), image)
    pictures.shape("cube", red, { 0, 3, 0 }, { 4, 5, 1 })
    expectAbove(redness(sim.screenshot(64, 64), image), without + 50, "the block's image")
  end)

  it("reflects only the sky from high above, where the screen has no data", function()
    pictures.camera({ 0, 80, 0 }, { -90, 0, 0 })
    local dark = sim.screenshot(64, 64)
    local block = pictures.shape("cube", red, { 0, 10, -40 }, { 100, 1, 10 }) -- along the picture's top
    expectBelow(pictures.difference(dark, sim.screenshot(64, 64), { 0, 12, 63, 63 }), 0.5, "smears of the block")
    object.setVisible(block, false)
    setSky("#ff0000")
    local lit = sim.screenshot(64, 64)
    local gain = redness(lit) - redness(dark)
    expectAbove(gain, 15, "the sky's red")
    for _, edge in { { 0, 0, 63, 3 }, { 0, 60, 63, 63 }, { 0, 0, 3, 63 }, { 60, 0, 63, 63 } } do
      expect(redness(lit, edge) - redness(dark, edge)).toBeNear(gain, 3)
    end
  end)

  it("has drifting flat bands of foam, the same on a pond as on a sea", function()
    pictures.camera({ 0, 40, 0 }, { -90, 0, 0 })
    local wide = sim.screenshot(128, 128)
    expect(pictures.share(wide, pictures.isWhite)).toBeNear(0.03, 0.028)
    object.setScale(sea, 50, 1, 50)
    expectBelow(pictures.difference(wide, sim.screenshot(128, 128)), 0.5, "a pond")
    sim.advance(3)
    expectAbove(pictures.difference(wide, sim.screenshot(128, 128)), 8, "later")
  end)

  it("is seen from below", function()
    pictures.camera({ 0, -3, 0 }, { 60, 0, 0 })
    expectAbove(pictures.brightness(sim.screenshot(32, 32)), 40, "against a black sky")
  end)
end)
