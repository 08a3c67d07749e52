-- A square view is 960 units a side.
local files, support = require("./files"), require("./support")
local find, refuses, with = support.find, support.refuses, support.with
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local v = vector.create

beforeEach(support.stage)

-- Ten units to a pixel.
local function shoot()
  return sim.screenshot(96, 96)
end

local function colorAt(x, y)
  return v(shoot():getPixel(x / 10, y / 10))
end

-- The left, top, right and bottom in pixels of what `show` draws alone; and how many pixels that covers.
local function boxOf(width, height, show, ...)
  sim.step()
  show(...)
  local box = find(sim.screenshot(width, height))
  return { box.left, box.top, box.right, box.bottom }, box.count
end

describe("anchors", function()
  local ANCHORS = { "topLeft", "top", "topRight", "left", "center", "right", "bottomLeft", "bottom", "bottomRight" }

  it("hold in a wide, a square and a tall view", function()
    -- Each has 20 units to a pixel.
    for _, size in { { 96, 36 }, { 48, 48 }, { 48, 80 } } do
      for index, anchor in ANCHORS do
        local left, top = (size[1] - 8) * ((index - 1) % 3) / 2, (size[2] - 4) * ((index - 1) // 3) / 2
        local box = boxOf(size[1], size[2], hud.panel, { anchor = anchor, width = 160, height = 80 })
        expect({ anchor, box }).toEqual { anchor, { left, top, left + 8, top + 4 } }
      end
    end
  end)

  it("put the pivot there, moved right and down, at any size of view", function()
    local keys = { anchor = "center", pivot = "bottomRight", x = 40, y = -20, width = 200, height = 100 }
    expect((boxOf(48, 48, hud.panel, keys))).toEqual { 16, 18, 26, 23 }
    expect((boxOf(96, 96, hud.panel, keys))).toEqual { 32, 36, 52, 46 }
  end)

  it("are in a view of at least 960 by 720", function()
    for aspect, wanted in { [16 / 9] = { 1280, 720 }, [4 / 3] = { 960, 720 }, [0.5] = { 960, 1920 } } do
      sim.setAspect(aspect)
      sim.step()
      expect({ hud.getSize() }).toBeNear(wanted, 1e-2)
    end
  end)

  it("can follow a point of the world", function()
    sim.setAspect(1)
    sim.step()
    expect({ hud.project(5, 2.5, 0) }).toBeNear({ 720, 360 }, 1e-2)
    expect(hud.project(0, 0, 11)).toBe(nil)
  end)
end)

describe("an element", function()
  local WHOLE = { width = 960, height = 960 }

  it("is over the world, by its layer and then its order, and lasts a tick", function()
    support.patch(WHITE, vector.zero, 30)
    hud.panel(with(WHOLE, { color = "#ff0000", layer = 1, opacity = 0.4 }))
    hud.panel(with(WHOLE, { color = "#00ff00" }))
    hud.panel(with(WHOLE, { color = "#0000ff" }))
    expect(colorAt(480, 480)).toBeNear(RED * 0.4 + BLUE * 0.6, 1)
    sim.step()
    expect(colorAt(480, 480)).toBe(WHITE)
  end)

  it("that is a panel has round corners, or just a border", function()
    local _, disc = boxOf(96, 96, hud.panel, with(WHOLE, { radius = 480, color = "#ffffff" }))
    expect(disc / 96 ^ 2).toBeNear(math.pi / 4, 0.02)
    local _, frame = boxOf(96, 96, hud.panel, with(WHOLE, { border = 30, color = "#ffffff" }))
    expect(frame).toBe(96 ^ 2 - 90 ^ 2)
  end)

  it("that is a bar fills from the left at any anchor, and no further than its ends", function()
    for part, wanted in { [0.25] = 10, [-1] = 0, [3] = 40 } do
      sim.step()
      hud.bar(
        part,
        { anchor = "right", width = 400, height = 100, radius = 0, color = "#ff0000", background = "#0000ff" }
      )
      local filled = find(shoot(), function(color)
        return color == RED
      end)
      expect(filled.count).toBe(wanted * 10)
      expect(colorAt(565, 480)).toBeNear(if wanted > 0 then RED else BLUE * 0.75, 1)
    end
  end)

  it("that is an image is upright, has its alpha, and is multiplied by its colour", function()
    support.save { ["assets/icon.png"] = files.quarters { WHITE, GREEN, false, BLUE } }
    support.sky { color = "#ff0000" }
    hud.image("icon", with(WHOLE, { color = "#00ffff" }))
    expect(support.quarters()).toEqual { GREEN + BLUE, GREEN, RED, BLUE }
  end)

  it("is refused with a suggestion for a misspelt option or anchor", function()
    refuses("`width`", hud.panel, { widht = 1 })
    refuses("topLeft", hud.text, "a", { anchor = "topleft" })
  end)

  it("is refused past 10,000 in a tick, or 10,000 bytes", function()
    refuses("10,000 bytes", hud.text, string.rep("a", 10001))
    for _ = 1, 10000 do
      hud.bar(0)
    end
    refuses("10,000 elements", hud.text, "a")
    sim.step()
    hud.text("again")
    expect(sim.getHudText()).toContain("again")
  end)
end)

describe("text", function()
  local function written(text, keys)
    return boxOf(96, 96, hud.text, text, with({ size = 120, shadow = false }, keys))
  end

  it("is as large as its size says, and ends at its anchor", function()
    local small, large = written("HH", { anchor = "center" }), written("HH", { anchor = "center", size = 240 })
    expect({ small[4] - small[2], large[4] - large[2] }).toBeNear({ 12 * 0.73, 24 * 0.73 }, 1.5)
    expect({ large[1] + large[3], large[2] + large[4] }).toBeNear({ 96, 96 }, 2)
    expect(written("HH", { anchor = "right" })[3]).toBeNear(95, 1)
  end)

  it("breaks at a new line, and wraps at its width", function()
    local broken = written("HHH\nHHH")
    expect(broken[4] - written("HHH")[4]).toBe(15)
    expect((written("HHH HHH", { width = 400 }))).toEqual(broken)
    expect(written("H", { width = 400, align = "right" })[3]).toBeNear(39, 1)
  end)

  it("has a glyph of its own for accents, Greek, Cyrillic and symbols", function()
    local pictures = {}
    -- The last is not in the font.
    for _, character in { "e", "é", "Ω", "Ж", "→", "★", "語" } do
      written(character, { size = 200 })
      local pixels = buffer.tostring(shoot().rgba)
      expect(pictures[pixels]).toBe(nil)
      pictures[pixels] = character
    end
  end)

  it("has its colour, and a shadow unless that is turned off", function()
    support.sky { color = "#0000ff" }
    local function shaded(shadow)
      sim.step()
      hud.text("H", { size = 400, color = "#ff0000", shadow = shadow })
      local picture = shoot()
      expect(find(picture, function(color)
        return color == RED
      end).count).never.toBe(0)
      return find(picture, function(color)
        return color.x + color.z < 200
      end).count > 0
    end
    expect({ shaded(nil), shaded(false) }).toEqual { true, false }
  end)

  it("is read by a test, with the buttons' labels", function()
    hud.text("Счёт 5")
    hud.button("Go")
    expect(string.split(string.match(sim.getHudText(), "^(.-)\n?$"), "\n")).toEqual { "Счёт 5", "Go" }
  end)
end)

describe("buttons", function()
  local shown, pressed, focused

  -- A over B over C, with D to the right of B.
  beforeEach(function()
    shown = { { "A", { y = -100 } }, { "B", {} }, { "C", { y = 100 } }, { "D", { x = 340 } } }
    pressed = ""
    support.hooked {
      onLateFrame = function()
        for _, button in shown do
          local isPressed, hasFocus = hud.button(button[1], with({ anchor = "center" }, button[2]))
          pressed ..= if isPressed then button[1] else ""
          focused = if hasFocus then button[1] else focused
        end
      end,
    }
    sim.step(2)
  end)

  local function tap(action, value)
    for _, held in { value or 1, 0 } do
      sim.setInput(`std:{action}`, held)
      sim.step()
    end
    return focused
  end

  it("give the first the focus, which wraps up and down and keeps to its row sideways", function()
    expect({ focused, tap("menuX"), tap("menuY"), tap("menuY", -1), tap("menuY", -1) }).toEqual {
      "A",
      "A",
      "C",
      "A",
      "B",
    }
    expect({ tap("menuX"), tap("menuX"), tap("menuX", -1), tap("menuX", -1) }).toEqual { "D", "D", "B", "B" }
    expect(pressed).toBe("")
  end)

  it("are pressed once by `menuAccept`, however long it is held", function()
    hud.setFocus("C")
    sim.setInput("std:menuAccept", true)
    sim.step(60)
    expect(pressed).toBe("C")
  end)

  it("take the focus from a mouse that moves, and not from one that rests", function()
    sim.setPointer(0, 0.01)
    sim.step()
    expect({ focused, tap("menuY", -1) }).toEqual { "B", "C" }
  end)

  it("are pressed by a click on them, and not by one beside them", function()
    for _, x in { -0.26, -0.24 } do
      sim.setPointer(x, 0)
      tap("menuClick")
    end
    expect(pressed).toBe("B")
  end)

  it("are pressed by a test, by label or id, in a view of any shape and in a pause", function()
    shown[3][2].id = "third"
    sim.setAspect(0.5)
    application.setPaused(true)
    sim.step()
    sim.click("D")
    sim.click("third")
    expect(pressed).toBe("DC")
    refuses("no button `E`", sim.click, "E")
  end)

  it("keep the focus by their id as the label changes, and pass it on as they go", function()
    shown[2][2].id = "toggle"
    sim.step()
    tap("menuY", -1)
    shown[2][1] = "Off"
    sim.step(2)
    expect(focused).toBe("Off")
    table.remove(shown, 2)
    sim.step(2)
    expect(focused).toBe("A")
  end)

  it("under a higher layer's cannot be reached", function()
    shown[3][2].layer = 1
    sim.step(2)
    sim.setPointer(0, 0.01)
    tap("menuClick")
    expect({ tap("menuY"), pressed }).toEqual { "C", "" }
    refuses("no button `A`", sim.click, "A")
  end)

  it("show the focus by their colour, and nothing if they are plain", function()
    shown[1][2].focusColor, shown[2][2].background, shown[3][2].plain = "#ff0000", "#0000ff", true
    sim.step()
    expect({ colorAt(380, 380), colorAt(380, 480), colorAt(380, 580) }).toBeNear({ RED, BLUE * 0.75, BLACK }, 1)
    sim.click("C")
    expect(pressed).toBe("C")
  end)
end)
