local arena = require("./arena")
local probe = require("./probe")
local stats = require("@std/stats")

local function setOff(properties)
  return scene.spawn { prefab = "blast", behaviours = { blast = properties } }
end

describe("blast", function()
  it("damages what reaches into it, as it is spawned and only then", function()
    local inside, outside = arena.spawnTarget { 4.4, 0, 0 }, arena.spawnTarget { 4.6, 0, 0 }
    setOff { radius = 4, damage = 30 }
    expect(arena.damageTo(inside)).toBe(30)
    sim.advance(1)
    expect(arena.damageTo(inside)).toBe(30)
    expect(arena.damageTo(outside)).toBe(0)
  end)

  it("hurts its source, times its stat, unless it is told not to", function()
    local source = arena.spawnTarget { 1, 0, 0 }
    stats.modify(source, "blastDamage", { factor = 2 })
    setOff { damage = 30, source = source }
    expect(arena.damageTo(source)).toBe(60)
    setOff { damage = 30, source = source, hurtsSource = false }
    expect(arena.damageTo(source)).toBe(60)
  end)

  it("hurts only the tagged, and a thing of many parts once", function()
    local part = { sensor = { sphere = 0.5 } }
    local friend = arena.spawnTarget { 1, 0, 0 }
    local foe = arena.spawnTarget({ 2, 0, 0 }, { tags = { "foe" }, children = { arm = part, leg = part } })
    setOff { damage = 30, targetTag = "foe" }
    expect(arena.damageTo(friend)).toBe(0)
    expect(arena.damageTo(foe)).toBe(30)
  end)

  it("pushes bodies outward, and tells all inside of the impulse", function()
    probe.listenFor("onImpulse")
    local crate = scene.spawn { translation = { 2, 0, 0 }, collider = { sphere = 0.5 }, body = { mass = 10 } }
    local aside = arena.spawnTarget({ 0, 0, -3 }, { behaviours = { listener = {} } })
    local centered = arena.spawnTarget({ 0, 0, 0 }, { behaviours = { listener = {} } })
    setOff { impulse = 200 }
    expect((dynamics.getLinearVelocity(crate))).toBeNear(20, 1e-4)
    expect(probe.heardBy(aside)).toEqual { { "onImpulse", vector.create(0, 0, -200) } }
    expect(probe.heardBy(centered)).toEqual { { "onImpulse", vector.create(0, 200, 0) } }
  end)

  it("flashes at its full size, shrinks and goes", function()
    local blast = setOff { radius = 3, flashTime = 0.2 }
    expect((object.getScale(blast))).toBe(6)
    sim.advance(0.1)
    expect((object.getScale(blast))).toBeNear(4.5, 1e-4)
    sim.advance(0.12)
    expect(object.isAlive(blast)).toBe(false)
  end)
end)
