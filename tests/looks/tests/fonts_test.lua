-- The fonts here are boxes. In the TTF, A is 1 em wide, and the Arabic ب is 0.9 alone, 0.2 first and 0.3 last in a word.
-- In the OTF, A is 0.25 em wide and 日 is 2.
local files, support = require("./files"), require("./support")
local find, save, with, v = support.find, support.save, support.with, vector.create

beforeEach(function()
  support.stage()
  save { ["assets/wide.ttf"] = files.ttf, ["assets/thin.otf"] = files.otf }
end)

local function measure(text, options)
  return { hud.measure(text, with({ size = 100 }, options)) }
end

-- Four units to a pixel.
local function shoot(show, text, options)
  sim.step()
  show(text, options)
  return sim.screenshot(240, 240)
end

local function pixelsOf(text, options)
  return buffer.tostring(shoot(hud.text, text, with({ size = 100 }, options)).rgba)
end

describe("a font", function()
  it("is drawn as wide as it is measured", function()
    for font, width in { wide = 400, ["thin.otf"] = 100 } do
      expect(measure("AAAA", { font = font })).toBeNear { width, 125 }
      local box = find(shoot(hud.text, "AAAA", { font = font, size = 100, shadow = false }))
      expect({ box.left, box.right, box.bottom - box.top }).toBeNear({ 0, width / 4, 70 / 4 }, 1)
    end
  end)

  it("leaves what it lacks to the next, to the built-in one, and to any other of the pack's", function()
    expect(measure("A日", { font = { "wide", "thin" } })[1]).toBeNear(300)
    expect(measure("AB", { font = "wide" })[1]).toBeNear(100 + measure("B")[1], 1e-3)
    expect(measure("日")[1]).toBeNear(200)
  end)

  it("is the pack's own if its manifest names it, and follows its saves", function()
    save { ["pack.toml"] = 'name = "looks"\nfonts = ["wide.ttf"]' }
    expect(measure("A")[1]).toBeNear(100)
    save { ["assets/wide.ttf"] = files.otf }
    expect(measure("A")[1]).toBeNear(25)
  end)

  it("that is missing is reported, and the text still shows", function()
    expect(measure("A", { font = "absent" })).toEqual(measure("A"))
    sim.step()
    expect(support.errors()).toContain("absent")
  end)
end)

describe("text", function()
  it("joins Arabic letters", function()
    expect({ measure("ب", { font = "wide" })[1], measure("بب", { font = "wide" })[1] }).toBeNear({ 90, 50 }, 1e-3)
  end)

  it("runs Hebrew from right to left, with its numbers from left to right", function()
    local FORCE_LEFT_TO_RIGHT = utf8.char(0x202d)
    assert(pixelsOf("אב 12") == pixelsOf(FORCE_LEFT_TO_RIGHT .. "12 בא"), "the order differs")
    assert(pixelsOf("אב") ~= pixelsOf("בא"), "the letters look alike")
  end)

  it("wraps between words, between Japanese characters, and within a word that is too long", function()
    expect(measure("AA AA", { font = "wide", width = 400 })).toBeNear { 200, 250 }
    expect(measure("日日日", { width = 450 })).toBeNear { 400, 250 }
    expect(measure("AAAAA", { font = "wide", width = 250 })).toBeNear { 200, 375 }
    expect(measure("AA", { font = "wide", width = 1 })).toBeNear { 100, 250 }
  end)

  it("fits the width that it was measured at", function()
    local whole = measure("The quick brown fox", { size = 17 })
    expect(measure("The quick brown fox", { size = 17, width = whole[1] })).toEqual(whole)
  end)

  it("shows a soft hyphen only where it breaks", function()
    local word = `AA{utf8.char(0xad)}AA`
    assert(pixelsOf(word) == pixelsOf("AAAA"), "it shows")
    assert(pixelsOf(word, { width = 230 }) == pixelsOf("AA-\nAA"), "it does not break")
  end)

  it("draws half a character as a replacement", function()
    assert(pixelsOf(string.sub("déjà", 1, 2)) == pixelsOf("d" .. utf8.char(0xfffd)), "it differs")
  end)

  it("stays within its button, however long", function()
    for _, words in { 3, 8, 200 } do
      local options = { x = 200, y = 200, width = 320, height = 52, focusColor = "#000000" }
      support.sky { color = "#ffffff" }
      local picture = shoot(hud.button, string.rep("Wordy words ", words), options)
      local box = find(picture, function(color)
        return color ~= support.WHITE
      end)
      expect({ box.left, box.top, box.right, box.bottom }).toEqual { 50, 50, 130, 63 }
    end
  end)
end)

describe("a HUD image", function()
  local function row(paint)
    save { ["assets/it.png"] = files.png(2, 1, paint) }
    local picture, colors = shoot(hud.image, "it", { width = 960, height = 960 }), {}
    for index, x in { 0, 120, 239 } do
      colors[index] = v(picture:getPixel(x, 100))
    end
    return colors
  end

  it("does not bleed from its opposite edge", function()
    local colors = row(function(x)
      return if x == 0 then support.RED else support.BLUE
    end)
    expect({ colors[1], colors[3] }).toEqual { support.RED, support.BLUE }
  end)

  it("has no dark rim where it turns clear", function()
    support.sky { color = "#ffffff" }
    local colors = row(function(x)
      return support.WHITE * (1 - x), 255 * (1 - x)
    end)
    expect(colors).toBeNear(table.create(3, support.WHITE), 1)
  end)
end)
