local support = require("./support")
local rejects, spawn, v = support.rejects, support.spawn, vector.create

describe("input:", function()
  local function read(action)
    return { input.isDown(action), input.wasPressed(action), input.wasReleased(action), input.getAxis(action) }
  end

  it("an action is pressed for one tick, down while held, and released for one tick", function()
    sim.setInput("fire", true)
    expect(read("fire")).toEqual({ false, false, false, 0 })
    sim.step()
    expect(read("fire")).toEqual({ true, true, false, 1 })
    sim.step()
    expect(read("fire")).toEqual({ true, false, false, 1 })
    sim.setInput("fire", false)
    sim.step()
    expect(read("fire")).toEqual({ false, false, true, 0 })
    sim.step()
    expect(read("fire")).toEqual({ false, false, false, 0 })
  end)

  it("an axis is down at any value but 0", function()
    sim.setInput("moveX", -0.25)
    sim.step()
    expect(read("moveX")).toEqual({ true, true, false, -0.25 })
    sim.setInput("moveX", 1)
    sim.step()
    expect(read("moveX")).toEqual({ true, false, false, 1 })
  end)

  it("actions belong to a pack", function()
    sim.setInput("api-base:jump", true)
    sim.step()
    expect({ input.isDown("jump"), input.isDown("api-base:jump") }).toEqual({ false, true })
    expect(require("@api-base/caller").isDown("jump")).toBe(true)
  end)

  it("an unknown action is an error that suggests the nearest", function()
    for _, name in { "input.isDown", "input.wasPressed", "input.wasReleased", "input.getAxis", "sim.setInput" } do
      rejects({ "fier", "fire" }, name, "fier", 1)
    end
  end)

  it("the pointer starts in the middle, and moves at the next tick", function()
    sim.setPointer(0.5, -1)
    expect({ input.getPointer() }).toEqual({ 0, 0 })
    sim.step()
    expect({ input.getPointer() }).toEqual({ 0.5, -1 })
  end)
end)

describe("camera:", function()
  it("the active one is the one last set while it lives, else the first, else nil", function()
    expect(camera.getActive()).toBe(nil)
    sim.load("main")
    local eye, backup, third = scene.find("eye"), scene.find("backup"), spawn { camera = {} }
    expect(camera.getActive()).toBe(eye)
    camera.setActive(third)
    for _, active in { third, eye, backup } do
      expect(camera.getActive()).toBe(active)
      scene.destroy(active)
    end
    expect(camera.getActive()).toBe(nil)
  end)

  it("a ray goes through a point of a 16:9 view, whose fov is vertical", function()
    local h = spawn { translation = { 1, 2, 3 }, rotation = { 0, 90, 0 }, scale = { 1, 5, 9 }, camera = { fov = 90 } }
    for _, point in { v(0, 0, 0), v(0, 1, 0), v(1, 0, 0), v(-0.5, -0.25, 0) } do
      local way = vector.normalize(v(-1, point.y, -point.x * 16 / 9))
      expect({ camera.getRay(h, point.x, point.y) }).toBeNear({ 1, 2, 3, way.x, way.y, way.z })
    end
  end)

  it("the fov is 60 by default", function()
    expect((select(5, camera.getRay(spawn { camera = {} }, 0, 1)))).toBeNear(0.5)
  end)

  it("an object that is not one is refused", function()
    rejects("camera", "camera.setActive", spawn())
    rejects("camera", "camera.getRay", spawn(), 0, 0)
  end)
end)

describe("application:", function()
  it("counts the ticks begun and the seconds played", function()
    sim.step(89)
    support.inTick(function()
      expect({ application.getTick(), application.getTotalFrameTime() }).toBeNear({ 90, 1.5 }, 1e-12)
    end)
    expect(application.getLastFrameTime()).toBe(1 / 60)
  end)

  it("quit takes a status from 0 to 255, and lets the tick finish", function()
    for _, status in { -1, 256, 1.5 } do
      rejects("status", "application.quit", status)
    end
    support.traced("a")
    support.inTick(application.quit)
    expect(require("@api-base/trace").what()).toBe("onEnterFrame onLateFrame")
  end)
end)
