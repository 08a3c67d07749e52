local t = require("./support")

describe("a tint", function()
  it("is white until it is set, and is the object's alone", function()
    local h = scene.spawn { shape = { mesh = "cube" }, children = { child = { shape = { mesh = "cube" } } } }
    expect({ object.getTint(h) }).toEqual({ 1, 1, 1 })
    object.setTint(h, 0.5, 0, 2)
    expect({ object.getTint(h) }).toEqual({ 0.5, 0, 2 })
    expect({ object.getTint(scene.find("child")) }).toEqual({ 1, 1, 1 })
  end)

  it("takes a vector, and is kept when NaN is refused", function()
    local h = scene.spawn { shape = { mesh = "cube" } }
    object.setTint(h, t.Y)
    t.rejects("object.setTint", object.setTint, h, 0 / 0, 0, 0)
    expect({ object.getTint(h) }).toEqual({ 0, 1, 0 })
  end)
end)

describe("a field of view", function()
  it("is the key's until it is set, and then widens the camera's rays", function()
    local h = scene.spawn { camera = { fov = 40 } }
    local function slope()
      local _, _, _, _, y, z = camera.getRay(h, 0, 1)
      return math.abs(y / z)
    end
    local before = slope()
    expect(camera.getFov(h)).toBe(40)
    camera.setFov(h, 90)
    expect(camera.getFov(h)).toBe(90)
    expect(before / slope()).toBeNear(math.tan(math.rad(20)), 1e-4)
  end)

  it("must be above 0 and under 180, and a camera's", function()
    local h = scene.spawn { camera = {} }
    for _, fov in { 0, -1, 180, 180 - 1e-9, 1e-60, 0 / 0 } do
      t.rejects("camera.setFov", camera.setFov, h, fov)
    end
    expect(camera.getFov(h)).toBe(60)
    t.rejects("camera.getFov", camera.getFov, scene.spawn {})
    t.rejects("camera.setFov", camera.setFov, scene.spawn {}, 60)
  end)
end)
