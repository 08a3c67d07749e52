-- Areas, lists, fields, parts of images, rotation and views. A picture of 1280 by 720 has a pixel for each unit.
local files = require("./files")
local t = require("./support")

local v = vector.create

local function show(draw)
  t.hooked { onLateFrame = draw }
  sim.step(2)
end

local function colorsAt(points)
  local picture, colors = sim.screenshot(1280, 720), {}
  for index, point in points do
    colors[index] = v(picture:getPixel(point[1], point[2]))
  end
  return colors
end

local function pointAt(x, y)
  return x / 640 - 1, 1 - y / 360
end

beforeEach(t.stage)

it("what is within an area is placed from it, and cut off at it and at those around it", function()
  show(function()
    hud.area("outer", { x = 100, y = 100, width = 200, height = 200 })
    hud.area("inner", { within = "outer", anchor = "bottomRight", x = 50, width = 100, height = 100 })
    hud.panel { within = "inner", anchor = "center", width = 999, height = 999, color = "#ff0000" }
  end)
  expect(colorsAt { { 250, 200 }, { 299, 299 }, { 249, 250 }, { 300, 250 }, { 260, 199 } }).toEqual {
    t.RED,
    t.RED,
    t.BLACK,
    t.BLACK,
    t.BLACK,
  }
  t.refuses("no area `iner`", hud.panel, { within = "iner" })
end)

it("an element turns clockwise about its pivot", function()
  show(function()
    hud.panel { pivot = "left", x = 400, y = 300, width = 200, height = 20, rotation = 90, color = "#ff0000" }
  end)
  expect(colorsAt { { 400, 490 }, { 500, 300 }, { 400, 200 } }).toEqual { t.RED, t.BLACK, t.BLACK }
end)

it("a region shows nothing of its neighbours, and a slice keeps its borders", function()
  local function framed(x, y)
    return if math.min(x, y, 11 - x, 11 - y) < 4 then t.RED else t.BLUE
  end
  t.save { ["assets/four.png"] = files.quarters(t.QUARTERS), ["assets/frame.png"] = files.png(12, 12, framed) }
  local side = string.unpack(">I4", files.quarters(t.QUARTERS), 17) / 2
  show(function()
    hud.image("four", { width = 100, height = 100, region = { side, 0, side, side } })
    hud.image("frame", { x = 200, width = 400, height = 200, slice = 4, filter = "nearest" })
  end)
  expect(colorsAt { { 0, 0 }, { 0, 99 }, { 99, 99 } }).toEqual { t.GREEN, t.GREEN, t.GREEN }
  expect(colorsAt { { 203, 100 }, { 204, 100 }, { 400, 195 }, { 400, 196 } }).toEqual { t.RED, t.BLUE, t.BLUE, t.RED }
  t.refuses("reaches out", hud.image, "frame", { region = { 8, 0, 8, 8 } })
  t.refuses("leaves nothing", hud.image, "frame", { slice = 6 })
end)

describe("a list of 20 buttons in the room of 4", function()
  local offset, pressed
  beforeEach(function()
    pressed = {}
    show(function()
      offset = hud.area("list", { x = 100, y = 100, width = 300, height = 200, scrolls = true })
      for index = 1, 20 do
        if hud.button(`item {index}`, { within = "list", y = 50 * (index - 1), width = 280, height = 50 }) then
          table.insert(pressed, index)
        end
      end
    end)
  end)

  it("scrolls by the wheel and by a stick, and no farther than its ends", function()
    sim.tap("std:menuWheel", -1)
    expect(offset).toBe(60)
    sim.setInput("std:menuScroll", -1)
    sim.advance(2)
    expect(offset).toBe(800)
    sim.setInput("std:menuScroll", 1)
    sim.advance(2)
    expect(offset).toBe(0)
  end)

  it("follows the focus", function()
    for _ = 1, 5 do
      sim.tap("std:menuY", -1)
    end
    sim.tap("std:menuAccept")
    expect({ offset, pressed }).toEqual { 100, { 6 } }
  end)

  it("is dragged by a finger, which then presses nothing, and is pressed by a tap", function()
    for y = 280, 130, -30 do
      sim.touch(1, pointAt(200, y))
      sim.step()
    end
    sim.step(20)
    sim.touch(1)
    sim.step(2)
    expect({ math.round(offset), pressed }).toEqual { 150, {} }
    sim.touch(2, pointAt(200, 125))
    sim.step()
    sim.touch(2)
    sim.step()
    expect(pressed).toEqual { 4 }
  end)

  it("cannot be clicked where it is cut off, and sim.click scrolls there", function()
    sim.setPointer(pointAt(200, 400))
    sim.tap("std:menuClick")
    sim.click("item 17")
    expect(pressed).toEqual { 17 }
  end)
end)

describe("a text field", function()
  local texts, entered
  beforeEach(function()
    texts, entered = { a = "", b = "old" }, {}
    show(function()
      for index, id in { "a", "b" } do
        local text, isEntered = hud.field(id, texts[id], { y = 100 * index, maxLength = 6, placeholder = "name" })
        texts[id], entered[id] = text, entered[id] or isEntered or nil
      end
    end)
  end)

  it("takes what is typed up to its length, and deletes whole letters", function()
    expect(sim.getHudText()).toBe("name\nold")
    sim.type("Zoe" .. utf8.char(0x308) .. "\bë日本語x")
    sim.step(2)
    expect({ texts, entered }).toEqual { { a = "Zoë日本語", b = "old" }, {} }
  end)

  it("gets the focus by a click, keeps it under a passing mouse, and tells of Enter", function()
    sim.click("b")
    sim.setPointer(pointAt(100, 120))
    sim.type("\2\2-\1>\5<\n")
    sim.step()
    expect({ texts, entered }).toEqual { { a = "", b = ">o-ld<" }, { b = true } }
  end)
end)

it("each camera with a view is drawn there over the active one, with a HUD of its own", function()
  t.patch(t.RED, v(0, 0, 0), 99)
  t.patch(t.BLUE, v(500, 0, 0), 99)
  local map = scene.spawn { translation = v(500, 0, 10), camera = { view = { 0.5, 0.5, 0.25, 0.5 } } }
  show(function()
    hud.panel { within = map, anchor = "topRight", x = 10, width = 20, height = 20, color = "#00ff00" }
  end)
  local points = { { 639, 500 }, { 640, 360 }, { 959, 719 }, { 955, 365 }, { 965, 365 }, { 700, 359 } }
  expect(colorsAt(points)).toEqual { t.RED, t.BLUE, t.BLUE, t.GREEN, t.RED, t.RED }
  object.setVisible(map, false)
  expect(colorsAt { { 700, 500 } }).toEqual { t.RED }
end)
