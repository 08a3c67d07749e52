local arena = require("./arena")
local probe = require("./probe")
local stats = require("@std/stats")

local function shoot(properties)
  return scene.spawn { prefab = "bullet", behaviours = { projectile = properties } }
end

describe("projectile", function()
  it("at 300 m/s hits a 0.1 m target exactly once, wherever it lies in a step", function()
    probe.listenFor("onDamage")
    for distance = 20, 25, 0.5 do
      local target = arena.spawnTarget({ 0, 0, -distance }, {
        sensor = { sphere = 0.05 },
        behaviours = { health = {}, listener = {} },
      })
      local behind = arena.spawnTarget { 0, 0, -distance - 1 }
      local shot = shoot { speed = 300, damage = 10 }
      sim.advance(0.25)
      expect(probe.heardBy(target)).toEqual { { "onDamage", 10 } }
      expect(arena.damageTo(behind)).toBe(0)
      expect(object.isAlive(shot)).toBe(false)
      scene.destroy(target)
      scene.destroy(behind)
    end
  end)

  it("flies straight to the end of its range", function()
    local shot = shoot { speed = 40, range = 21 }
    sim.step(32)
    expect(probe.positionOf(shot).z).toBeNear(-21, 1e-3)
    sim.step()
    expect(object.isAlive(shot)).toBe(false)
  end)

  it("follows the curve when it is locked to a sphere", function()
    local shot = shoot { speed = 10 * math.pi }
    object.setTranslation(shot, 0, 10, 0)
    sphere.lock(shot, vector.zero, 10)
    sim.advance(1)
    expect(vector.magnitude(probe.positionOf(shot) - vector.create(0, -10, 0))).toBeNear(0, 1e-3)
  end)

  it("passes its shooter, its shooter's parts and triggers", function()
    local shooter = arena.spawnTarget({ 0, 0, -1 }, { children = { arm = { collider = { sphere = 1 } } } })
    scene.spawn { translation = { 0, 0, -5 }, sensor = { sphere = 1 } }
    local target = arena.spawnTarget { 0, 0, -10 }
    shoot { shooter = shooter }
    sim.advance(0.5)
    expect(arena.damageTo(shooter)).toBe(0)
    expect(arena.damageTo(target)).toBe(10)
  end)

  it("keeps the shooter's stat from when it was fired, though the shooter dies", function()
    local shooter, target = scene.spawn {}, arena.spawnTarget { 0, 0, -10 }
    stats.modify(shooter, "shotDamage", { factor = 2 })
    shoot { shooter = shooter, damage = 7 }
    scene.destroy(shooter)
    sim.advance(0.5)
    expect(arena.damageTo(target)).toBe(14)
  end)

  it("sets off its blast on the near side of a wall", function()
    scene.spawn { translation = { 0, 0, -11 }, collider = { box = { 10, 10, 1 } } }
    local bystander = arena.spawnTarget { 3, 0, -9 }
    shoot { speed = 300, blast = "blast" }
    sim.step(3)
    expect(probe.positionOf(scene.find("blast")).z).toBeNear(-10.5, 1e-3)
    expect(arena.damageTo(bystander)).toBe(50)
  end)
end)
