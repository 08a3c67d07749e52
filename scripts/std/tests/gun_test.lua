local arena = require("./arena")
local probe = require("./probe")

local function spawnGun(properties)
  local holder = scene.spawn { behaviours = { gun = properties } }
  return object.getBehaviour(holder, "gun"), holder
end

describe("gun", function()
  it("keeps a rate that is no whole number of ticks", function()
    local gun = spawnGun { rate = 7 }
    local shots = 0
    for _ = 1, 600 do
      shots += if gun:fire() then 1 else 0
      sim.step()
    end
    expect(shots).toBe(70)
  end)

  it("fires while its action is held", function()
    sim.save("pack.toml", 'name = "std"\n[input]\ntrigger = ["f"]')
    probe.listenFor("onFire")
    local holder = scene.spawn { behaviours = { gun = { action = "trigger", rate = 5 }, listener = {} } }
    sim.advance(1)
    sim.setInput("trigger", true)
    sim.advance(1)
    sim.setInput("trigger", false)
    sim.advance(1)
    expect(#probe.heardBy(holder)).toBe(5)
  end)

  it("fans shots out from its muzzle, the way that it faces", function()
    local gun, holder = spawnGun { count = 3, spread = 90, muzzle = { 0, 0, -2 } }
    object.setRotation(holder, 0, -90, 0)
    local targets = { arena.spawnTarget { 10, 0, 0 }, arena.spawnTarget { 2, 0, 8 }, arena.spawnTarget { 2, 0, -8 } }
    gun:fire()
    sim.advance(0.5)
    for _, target in targets do
      expect(arena.damageTo(target)).toBe(10)
    end
  end)

  it("aims at a point, on behalf of its shooter", function()
    local shooter, target = arena.spawnTarget { 0, 1, 1 }, arena.spawnTarget { 0, 8, 8 }
    spawnGun({ shooter = shooter }):fire(vector.create(0, 8, 8))
    sim.advance(0.5)
    expect(arena.damageTo(shooter)).toBe(0)
    expect(arena.damageTo(target)).toBe(10)
  end)
end)
