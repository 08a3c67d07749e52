local support = require("./support")

local CONTROLS = [[

[touch]
move = { stick = ["moveX", "jump"], anchor = "center", width = 200 }
fire = { button = "fire", label = "Bang", anchor = "topLeft", x = 0, y = 0, width = 100 }
back = { button = "api-base:jump", value = -0.5, anchor = "topRight", x = 0, y = 0, width = 100 }
]]

-- Puts a finger down at so many HUD units from the middle of the view, with +Y up.
local function touch(id, x, y)
  sim.touch(id, x / 640, y / 360)
  sim.step()
end

local function lift(id)
  sim.touch(id)
  sim.step()
end

local function declare(controls)
  sim.save("pack.toml", sim.read("pack.toml") .. controls)
  sim.step()
end

-- Draws a button in every tick, and returns a function that says how often it has been pressed.
local function showButton(options)
  local presses = 0
  task.spawn(select(2, support.traced("menu")), function()
    while true do
      presses += if hud.button("Go", options) then 1 else 0
      task.wait()
    end
  end)
  sim.step()
  return function()
    return presses
  end
end

describe("touch:", function()
  it("fingers are listed in the order in which they came down, until they are lifted", function()
    sim.touch(7, 0.5, -0.25)
    sim.touch(2, -1, 1)
    expect(input.getTouches()).toEqual {}
    sim.step()
    expect(input.getTouches()).toEqual { { id = 7, x = 0.5, y = -0.25 }, { id = 2, x = -1, y = 1 } }
    lift(7)
    expect(input.getTouches()).toEqual { { id = 2, x = -1, y = 1 } }
  end)

  it("a half-given place and too many fingers are refused", function()
    support.rejects("both x and y", "sim.touch", 1, 0)
    for id = 1, 16 do
      sim.touch(id, 0, 0)
    end
    support.rejects("16 fingers", "sim.touch", 17, 0, 0)
  end)

  it("in a game with no controls, a finger is the mouse", function()
    touch(1, 320, 0)
    expect({ input.isDown("fire"), input.getPointer() }).toEqual { true, 0.5, 0 }
  end)

  it("controls are drawn from a touch until a key is used", function()
    declare(CONTROLS)
    expect({ input.usesTouch(), sim.getHudText() }).toEqual { false, "" }
    touch(1, 400, -300)
    lift(1)
    expect({ input.usesTouch(), sim.getHudText() }).toEqual { true, "Bang\nback" }
    sim.tap("jump")
    expect({ input.usesTouch(), sim.getHudText() }).toEqual { false, "" }
  end)

  it("a stick rests in its middle, and keeps its finger beyond its edge", function()
    declare(CONTROLS)
    for _, case in { { 5, 0, 0, 0 }, { 45, 0, 0.5, 0 }, { 0, 80, 0, 1 }, { -300, -400 * 0.75, -0.7071, -0.7071 } } do
      touch(1, case[1], case[2])
      expect({ input.getAxis("moveX"), input.getAxis("jump") }).toBeNear({ case[3], case[4] }, 1e-3)
    end
    lift(1)
    expect(input.getAxis("moveX")).toBe(0)
  end)

  it("buttons, a stick and a drag work at once, and only the drag moves the pointer", function()
    declare(CONTROLS)
    touch(1, 90, 0)
    touch(2, -590, 310)
    touch(3, 590, 310)
    touch(4, 300, -200)
    touch(4, 320, -180)
    expect({ input.getAxis("moveX"), input.getAxis("fire"), input.getAxis("api-base:jump") }).toEqual { 1, 1, -0.5 }
    expect({ input.getPointerMotion() }).toBeNear({ 20, 20 }, 1e-3)
    expect({ input.getPointer() }).toBeNear({ 0.5, -0.5 }, 1e-5)
  end)

  it("controls that are given one corner and no offset do not lie on each other", function()
    declare('\n[touch]\nfire.button = "fire"\njump.button = "jump"')
    touch(1, 539, -259)
    expect({ input.isDown("fire"), input.isDown("jump") }).toEqual { true, false }
    touch(2, 539, -100)
    expect(input.isDown("jump")).toBe(true)
  end)

  it("a tap presses a button of the HUD even if it lands just outside", function()
    local presses = showButton { anchor = "center", width = 100, height = 40 }
    for _, y in { 0, 35, 60 } do
      touch(1, 0, y)
      lift(1)
    end
    expect(presses()).toBe(2)
  end)

  it("a menu over the controls hides them", function()
    declare(CONTROLS)
    showButton { anchor = "bottom", layer = 100 }
    touch(1, 90, 0)
    expect({ input.getAxis("moveX"), sim.getHudText() }).toEqual { 0, "Go" }
  end)
end)
