local support = require("./support")

local function whoFires()
  return { input.isDown("fire"), input.isDown("fire", 1), input.isDown("fire", 2) }
end

it("each player has their own presses, and anyone's counts with no player", function()
  sim.setInput("fire", true, 2)
  sim.setInput("moveX", -0.5, 1)
  sim.step()
  expect(whoFires()).toEqual { true, false, true }
  expect({ input.getAxis("moveX"), input.getAxis("moveX", 1), input.getAxis("moveX", 2) }).toEqual { -0.5, -0.5, 0 }
  sim.setInput("fire", true)
  sim.setInput("fire", false, 2)
  sim.step()
  expect({ input.wasPressed("fire", 1), input.wasReleased("fire", 2), input.wasPressed("fire") }).toEqual {
    true,
    true,
    false,
  }
  expect(input.getDevices()).toEqual { "keyboard", "keyboard1", "pad2" }
end)

it("a share of the keyboard counts only once a player has it", function()
  sim.setInput("fire", true, "keyboard1")
  sim.step()
  expect(whoFires()).toEqual { false, false, false }
  input.setPlayers { {}, { "keyboard1", "pad3" } }
  expect(whoFires()).toEqual { true, false, true }
  expect({ input.getDevice(1) == nil, input.getDevice(2), input.getDevice() }).toEqual { true, "keyboard1", "keyboard" }
  sim.tap("jump", true, "pad3")
  expect({ input.getDevice(2), input.getDevice() }).toEqual { "pad3", "pad3" }
  support.rejects({ "from 1 to 8" }, "input.isDown", "fire", 0)
  support.rejects({ "a device" }, "input.setPlayers", { "joystick" })
end)

it("typed text comes in order, for one tick, without the keys that edit", function()
  sim.type("né")
  sim.type("e\b日本")
  sim.step()
  expect(input.getText()).toBe("née日本")
  sim.step()
  expect(input.getText()).toBe("")
end)

it("bindings are read, changed and put back, in each share apart", function()
  expect(input.getBindings("moveX")).toEqual { "d", "right", "-a", "-left", "pad:leftX" }
  input.setBindings("moveX", { "l", "-j", "-pad:rightY" })
  input.setBindings("fire", { "g" }, 1)
  expect({ input.getBindings("moveX"), input.getBindings("fire", 1) }).toEqual { { "l", "-j", "-pad:rightY" }, { "g" } }
  expect(input.getBindings("fire")).toEqual { "space", "mouse:left", "pad:south" }
  input.setBindings("fire", nil, 1)
  expect(input.getBindings("fire", 1)).toEqual { "f" }
  support.rejects({ "unknown button `spcae`", "space" }, "input.setBindings", "fire", { "spcae" })
  support.rejects({ "no share 2" }, "input.setBindings", "fire", { "g" }, 2)
end)

describe("a camera with a view", function()
  it("is not the active one while another has none, and projects within its own part", function()
    local right = scene.spawn { camera = { fov = 90, view = { 0.5, 0, 0.5, 1 } } }
    expect(camera.getActive()).toBe(right)
    expect({ hud.getSize(right) }).toEqual { 640, 720 }
    expect({ hud.project(0, 0, -5) }).toBeNear { 960, 360 }
    expect({ hud.project(1, 1, -2, right) }).toBeNear({ 500, 180 }, 1e-3)
    expect({ camera.getRay(right, 0.5, 0) }).toBeNear { 0, 0, 0, 0, 0, -1 }
    expect(scene.spawn { camera = {} }).toBe(camera.getActive())
  end)

  it("is refused if that is empty or out of the window, or the seventeenth", function()
    local eye = scene.spawn { camera = {} }
    for _, view in { { 0, 0, 0, 1 }, { 0.5, 0, 0.6, 1 } } do
      support.rejects({ "empty, or reaches out" }, "camera.setView", eye, view)
    end
    for _ = 1, 16 do
      scene.spawn { camera = { view = { 0, 0, 1, 1 } } }
    end
    support.rejects({ "at most 16" }, "camera.setView", eye, { 0, 0, 1, 1 })
  end)
end)
