local pictures = require("./pictures")

local expectAbove, expectBelow = pictures.expectAbove, pictures.expectBelow

local SEAM = 2 -- by worstSeam: whole textures give 1.2 to 1.7, and the same cropped give 2.8 or more

-- A wall that fills a square picture, and shows `metres` across.
local function wall(material, metres)
  pictures.camera({ 0, 0, metres / 2 }, { 0, 0, 0 }, 90)
  return pictures.shape("quad", material, { 0, 0, 0 }, metres)
end

-- The largest step in colour between two columns or rows, over the mean of the steps two to either side.
local function worstSeam(picture)
  local last, worst, across, down = picture.width - 1, 0, {}, {}
  for i = 1, last do
    across[i] = pictures.difference(picture, picture, { i, 0, i, last }, -1, 0)
    down[i] = pictures.difference(picture, picture, { 0, i, last, i }, 0, -1)
  end
  for _, steps in { across, down } do
    for i = 3, last - 2 do
      worst = math.max(worst, steps[i] * 2 / (steps[i - 2] + steps[i + 2]))
    end
  end
  return worst
end

describe("lava", function()
  it("glows in the dark, and moves smoothly", function()
    scene.setSky { color = "#000000", ambient = "#000000", sun = { intensity = 0 } }
    wall("lava", 16)
    local first = sim.screenshot(64, 64)
    expectAbove(pictures.share(first, pictures.isRed), 0.8, "hot pixels")
    sim.step()
    expectBelow(pictures.difference(first, sim.screenshot(64, 64)), 5, "change in a tick")
    sim.advance(2)
    expectAbove(pictures.difference(first, sim.screenshot(64, 64)), 40, "change in 2 s")
  end)

  it("tiles without a seam, as do rock and noise", function()
    local quad = wall("lava", 20)
    expectBelow(worstSeam(sim.screenshot(160, 160)), SEAM, "lava")
    for _, texture in { "lavaA", "lavaB", "rock", "noise" } do
      local text = `unlit = true\nlayers.only = \{ texture = "textures/{texture}", offset = 0.5 }`
      object.setMaterial(quad, pictures.material(texture, text))
      expectBelow(worstSeam(sim.screenshot(256, 256)), SEAM, texture)
    end
  end)
end)

describe("lavaFall", function()
  it("runs down", function()
    wall("lavaFall", 16)
    local before = sim.screenshot(64, 64)
    sim.advance(0.3) -- 1 m, or 4 pixels
    local after, area = sim.screenshot(64, 64), { 0, 4, 63, 59 }
    expectBelow(
      pictures.difference(before, after, area, 0, 4),
      pictures.difference(before, after, area, 0, -4) / 2,
      "down"
    )
  end)

  it("wraps its sawtooth without a jump", function()
    wall("lavaFall", 16)
    sim.step(356) -- both layers wrap at tick 360
    local last, steps = sim.screenshot(48, 48), {}
    for i = 1, 8 do
      sim.step()
      local picture = sim.screenshot(48, 48)
      last, steps[i] = picture, pictures.difference(last, picture)
    end
    expectAbove(math.min(table.unpack(steps)), 1, "the least change in a tick")
    expectBelow(math.max(table.unpack(steps)), 1.3 * math.min(table.unpack(steps)), "the most")
  end)
end)

describe("solid materials", function()
  beforeEach(function()
    scene.setSky { color = "#ff0000", ambient = "#ffffff", light = 0, sun = { intensity = 0 } }
  end)

  it("grating has holes, from either side", function()
    local grating = wall("grating", 1)
    for _, yaw in { 0, 180 } do
      object.setRotation(grating, 0, yaw, 0)
      expect(pictures.share(sim.screenshot(96, 96), pictures.isRed)).toBeNear(0.42, 0.1)
    end
  end)

  it("glass veils what is behind it", function()
    wall("glass", 2)
    local picture = sim.screenshot(16, 16)
    local veiled = pictures.share(picture, function(color)
      return pictures.isRed(color) and color.z > 40
    end)
    expect(veiled).toBe(1)
  end)

  it("rock and metal keep their grain at any scale, and take a tint", function()
    scene.setSky { color = "#000000", ambient = "#ffffff", sun = { intensity = 0 } }
    for _, material in { "rock", "metal" } do
      local quad = wall(material, 2)
      local small = sim.screenshot(48, 48)
      expectAbove(pictures.difference(small, small, { 0, 0, 40, 40 }, 7, 7), 8, `{material}'s grain`)
      object.setScale(quad, 50, 7, 1)
      expectBelow(pictures.difference(small, sim.screenshot(48, 48)), 1, `{material}, scaled`)
      object.setTint(quad, 1, 0.2, 0.2)
      expectAbove(pictures.share(sim.screenshot(48, 48), pictures.isRed), 0.9, `{material}, tinted`)
      scene.destroy(quad)
      sim.step()
    end
  end)
end)

describe("a power-up's gem", function()
  it("shows its colour and its shape in the dark, and is dimmed by a tint", function()
    scene.setSky { color = "#000000", ambient = "#000000", sun = { intensity = 0 } }
    pictures.camera({ 0, 0, 10 }, { 0, 0, 0 }, 3)
    local gem = pictures.shape("icosahedron", "attackBuff", { 0, 0, 0 }, 1)
    local picture = sim.screenshot(32, 32)
    expect(pictures.share(picture, pictures.isRed)).toBe(1)
    expectAbove(pictures.difference(picture, picture, { 0, 0, 15, 15 }, 16, 16), 20, "between its facets")
    object.setTint(gem, 0.25, 0.25, 0.25)
    expectBelow(pictures.brightness(sim.screenshot(32, 32)), pictures.brightness(picture) / 3, "dimmed")
  end)
end)
