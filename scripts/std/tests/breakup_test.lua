local damage = require("damage")
local probe = require("./probe")

local SHIP = [[
gravityScale = 0
collider = { sphere = 2, friction = 0, layer = "ship" }
body = { mass = 500 }
behaviours = { breakup = { scatterSpeed = 0 }, health = {}, listener = {} }

[children.hull.children]
core = { shape = { mesh = "cube" }, scale = 0.5 }
nose = { shape = { mesh = "cube" }, scale = 0.5, translation = [0, 0, -1.5] }
tail = { shape = { mesh = "cube" }, scale = 0.5, translation = [0, 0, 1.5] }
leftWing = { shape = { mesh = "cube" }, scale = 0.5, translation = [-1, 0, 0] }
rightWing = { shape = { mesh = "cube" }, scale = 0.5, translation = [1, 0, 0] }
leftTip = { shape = { mesh = "cube" }, scale = 0.5, translation = [-1.6, 0, 0] }
rightTip = { shape = { mesh = "cube" }, scale = 0.5, translation = [1.6, 0, 0] }
]]

describe("breakup", function()
  local wall

  -- Flies at 40 m/s, at an angle to a wall on its right, up to the impact.
  local function crash(degrees)
    local velocity = vector.create(math.sin(math.rad(degrees)), 0, -math.cos(math.rad(degrees))) * 40
    local ship = scene.spawn { prefab = "ship", body = { velocity = velocity } }
    local heard = probe.heardBy(ship)
    for _ = 1, 60 do
      sim.step()
      if #heard > 0 then
        break
      end
    end
    return ship, heard, velocity
  end

  local function debrisNames()
    local names = {}
    for _, part in scene.findTagged("debris") do
      table.insert(names, object.getName(part))
    end
    return names
  end

  beforeEach(function()
    sim.save("prefabs/ship.toml", SHIP)
    probe.listenFor("onImpact", "onShed", "onShatter", "onKill")
    wall = scene.spawn { translation = { 8, 0, 0 }, collider = { box = { 10, 200, 200 } } }
  end)

  it("sheds nothing in a touch", function()
    local _, heard = crash(4)
    expect(heard[1][1]).toBe("onImpact")
    expect(debrisNames()).toEqual({})
  end)

  for _, case in { { 10, { "rightTip" } }, { 25, { "rightWing", "rightTip" } } } do
    it(`sheds {#case[2]} of 7 parts, those near the contact, in a graze at {case[1]} degrees`, function()
      local ship, heard = crash(case[1])
      expect(debrisNames()).toEqual(case[2])
      expect(heard[2]).toEqual({ "onShed", scene.findTagged("debris"), wall })
      sim.step(30)
      expect({ object.isAlive(ship), #debrisNames(), scene.find("blast") }).toEqual({ true, #case[2] })
    end)
  end

  it("sheds all 7 parts in a head-on crash, dies and explodes", function()
    local ship, heard = crash(90)
    expect(#debrisNames()).toBe(7)
    expect(object.isAlive(ship)).toBe(false)
    expect(scene.find("blast")).never.toBe(nil)
    expect(heard[#heard]).toEqual({ "onKill", wall })
  end)

  it("leaves debris that keep the ship's velocity, and expire", function()
    local _, _, velocity = crash(60)
    for _, part in scene.findTagged("debris") do
      expect(dynamics.getMass(part)).toBe(5)
      expect(vector.create(dynamics.getLinearVelocity(part))).toBeNear(velocity, 1e-3)
    end
    sim.step(359)
    expect(#debrisNames()).toBe(7)
    sim.step()
    expect(#debrisNames()).toBe(0)
  end)

  it("shatters when it is killed, and throws the parts outward", function()
    local ship = scene.spawn { prefab = "ship", behaviours = { breakup = { scatterSpeed = 3, explodes = false } } }
    local nose = object.findChild(ship, "nose")
    damage.deal(ship, 100)
    expect(vector.create(dynamics.getLinearVelocity(nose))).toBeNear(vector.create(0, 0, -3), 1e-4)
    expect({ #debrisNames(), scene.find("blast") }).toEqual({ 7 })
  end)
end)
