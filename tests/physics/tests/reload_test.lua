local t = require("./support")

local v, O, X, Y = vector.create, vector.zero, t.X, t.Y
local FLOOR = "objects.floor = { translation = [0, -0.5, 0], collider = { box = [99, 1, 99] } }\n"
local text

local function save(new)
  text = new
  sim.save("scenes/main.toml", text)
  sim.step()
end

-- Loads a scene whose object `it` has these keys, after any others.
local function play(keys, others)
  save(`{others or ""}\n[objects.it]\nbehaviours.probe = \{}\n{keys}`)
  sim.load("main")
  return scene.find("it")
end

local function edit(old, new)
  local first, last = string.find(text, old, 1, true)
  save(string.sub(text, 1, first - 1) .. new .. string.sub(text, last + 1))
end

local function reach()
  local _, distance = scene.raycast(X * 10, -X, 10, { sensors = true })
  return distance and math.round((10 - distance) * 100) / 100
end

describe("a save", function()
  for _, key in { "sensor", "collider" } do
    it(`adds, resizes, reshapes, scales and removes a {key}`, function()
      play("scale = 1\n# none")
      for _, step in
        {
          { "# none", key .. " = { sphere = 1 }", 1 },
          { "sphere = 1", "sphere = 2", 2 },
          { "sphere = 2", "box = [6, 1, 1]", 3 },
          { "box = [6, 1, 1]", "capsule = [0.25, 2]", 0.25 },
          { "capsule = [0.25, 2]", 'hull = "cube"', 0.5 },
          { "scale = 1", "scale = 8", 4 },
          { key, "#" },
        }
      do
        edit(step[1], step[2])
        expect(reach()).toBe(step[3])
      end
    end)
  end

  it("keeps an overlap through a change of size, and ends it for a layer", function()
    play("sensor = { sphere = 1 }", 'objects.zone.sensor = { sphere = 1, layer = "zones" }')
    expect(t.notes()).toBe("it+zone")
    edit("sphere = 1 }", "sphere = 2, ignores = [] }")
    expect(t.notes()).toBe("")
    edit("[]", '["zones"]')
    expect(t.notes()).toBe("it-zone")
    edit('layer = "zones"', 'layer = "other"')
    expect(t.notes()).toBe("it+zone")
    edit("objects.zone", "#")
    expect(t.notes()).toBe("it-zone")
  end)

  it("makes a sensor swept, from then on", function()
    local h =
      play("sensor = { sphere = 0.1, swept = false }", "objects.zone = { translation = [5, 0, 0], sensor.sphere = 1 }")
    sim.step()
    object.translate(h, X * 10)
    edit("false", "true")
    expect(t.notes()).toBe("")
    object.translate(h, X * -10)
    expect(t.notes()).toBe("it+zone")
  end)

  it("changes a body's mass, drags and turning, and leaves its motion", function()
    local h = play("body = { mass = 1, velocity = [1, 0, 0], spin = [0, 1, 0] }", "gravity = [0, 0, 0]")
    dynamics.setLinearVelocity(h, X * 5)
    dynamics.setAngularVelocity(h, Y * 50)
    edit("mass = 1", "mass = 4")
    dynamics.addLinearImpulse(h, X * 20)
    expect(t.velocity(h)).toBeNear(X * 10, 1e-4)
    edit("mass = 4", "drag = 1, spinDrag = 2")
    sim.step(59)
    expect(t.velocity(h).x).toBeNear(10 / math.exp(1), 0.05)
    expect(t.spin(h).y).toBeNear(50 / math.exp(2), 0.3)
    edit("drag = 1", "turns = false")
    dynamics.addAngularImpulse(h, X)
    expect(t.spin(h).x).toBe(0)
  end)

  it("applies a changed velocity or spin, each alone", function()
    local h = play("body = { velocity = [1, 0, 0], spin = [0, 1, 0] }", "gravity = [0, 0, 0]")
    dynamics.setAngularVelocity(h, Y * 50)
    edit("[1, 0, 0]", "[2, 0, 0]")
    expect(t.velocity(h) + t.spin(h)).toBeNear(v(2, 50, 0), 1e-3)
    dynamics.setLinearVelocity(h, X * 5)
    edit("[0, 1, 0]", "[0, 9, 0]")
    expect(t.velocity(h) + t.spin(h)).toBeNear(v(5, 9, 0), 1e-3)
  end)

  it("swaps a mesh for a body and back", function()
    local h = play('collider.mesh = "cube"')
    edit('collider.mesh = "cube"', "collider.sphere = 1\nbody = {}")
    sim.step(59)
    local place = t.at(h)
    expect(place.y).toBeNear(-t.G / 2, 0.05)
    edit("collider.sphere = 1\nbody = {}", 'collider.mesh = "cube"')
    sim.step(5)
    expect(t.at(h)).toBe(place)
  end)

  it("changes friction and bounce", function()
    local h =
      play("translation = [0, 0.5, 0]\ncollider = { box = [1, 1, 1], friction = 0 }\nbody.velocity = [4, 0, 0]", FLOOR)
    sim.advance(1)
    edit("friction = 0", "friction = 0.25")
    sim.step(59)
    expect(t.velocity(h).x).toBeNear(4 - t.G / 4, 0.1)
    edit("friction = 0.25", "bounce = 1")
    object.translate(h, Y * 0.1)
    dynamics.setLinearVelocity(h, Y * -20)
    sim.step(2)
    expect(t.velocity(h).y).toBeNear(20, 1)
  end)

  it("of gravity, a gravity scale or an attractor moves a sleeping body", function()
    local h = play(
      "translation = [0, 0.5, 0]\ncollider.sphere = 0.5\nbody = {}\ngravityScale = 1",
      `gravity = [0, -8, 0]\n{FLOOR}objects.star = \{ translation = [0, 99, 0], attractor = \{ strength = 3, range = 1 } }`
    )
    for _, step in { { "-8", "8", 8 }, { "Scale = 1", "Scale = -2", 16 }, { "range = 1", "range = 200", 3 } } do
      sim.advance(3)
      edit(step[1], step[2])
      sim.step(14)
      expect(t.velocity(h).y).toBeNear(step[3] / 4, 0.01)
      edit(`{step[2]}`, step[1])
    end
  end)

  it("that drops gravity, a gravity scale or an attractor restores the default", function()
    local h = play(
      "gravityScale = 2",
      "gravity = [1, 0, 0]\nobjects.star = { translation = [0, 9, 0], attractor.strength = 3 }"
    )
    for _, step in
      {
        { "strength = 3", "strength = 4", Y * 8 },
        { ", attractor.strength = 4", "", X * 2 },
        { "gravityScale = 2", "", X },
        { "gravity = [1, 0, 0]", "", Y * -t.G },
      }
    do
      edit(step[1], step[2])
      expect(v(dynamics.getGravityOn(h))).toBeNear(step[3], 1e-5)
    end
  end)

  it("of another key leaves what scripts have set", function()
    local h = play("visible = true\ncollider.sphere = 1\nbody.mass = 1\ngravityScale = 2", "gravity = [0, 0, 0]")
    dynamics.setCollider(h, { sphere = 3 })
    dynamics.setBody(h, { mass = 5 })
    dynamics.setGravityScale(h, 0)
    scene.setGravity(X)
    edit("true", "false")
    expect({ reach(), dynamics.getMass(h), dynamics.getGravityScale(h), dynamics.getGravityAt(O) }).toEqual({
      3,
      5,
      0,
      1,
      0,
      0,
    })
  end)

  it("of a prefab reaches the keys that its instances do not override", function()
    sim.save("prefabs/rock.toml", "collider.sphere = 1\nbody.mass = 1\ngravityScale = 0")
    sim.step()
    local h = scene.spawn { prefab = "rock", body = { mass = 7 } }
    sim.save("prefabs/rock.toml", "collider.sphere = 2\nbody.mass = 2\ngravityScale = 0")
    sim.step()
    expect({ reach(), dynamics.getMass(h) }).toEqual({ 2, 7 })
  end)

  for bad, part in { ["collider.sphere = -1"] = "above 0", ['collider.mesh = "cube"'] = "body" } do
    it(`of {bad} on a body names the line, and changes nothing`, function()
      play("collider.sphere = 2\nbody = {}\ngravityScale = 0")
      edit("collider.sphere = 2", bad)
      local errors = sim.takeErrors()
      expect(errors[1]).toContain("physics/scenes/main.toml:4")
      expect(errors[1]).toContain(part)
      expect(reach()).toBe(2)
    end)
  end
end)
