local damage = require("damage")
local probe = require("./probe")

local function spawnVictim(properties)
  local victim = scene.spawn {
    behaviours = { health = properties, listener = {} },
    children = { arm = { children = { hand = {} } } },
  }
  return victim, object.getBehaviour(victim, "health")
end

describe("health", function()
  beforeEach(function()
    probe.listenFor("onDamage", "onKill")
  end)

  it("takes a hit on a part, and tells the victim at once", function()
    local victim, health = spawnVictim {}
    local shooter = scene.spawn {}
    expect(damage.deal(object.findChild(victim, "hand"), 30, shooter)).toBe(true)
    expect(health.health).toBe(70)
    expect(probe.heardBy(victim)).toEqual({ { "onDamage", 30, shooter } })
    expect(damage.deal(shooter, 30)).toBe(false)
  end)

  it("is destroyed on death, unless a handler revives it", function()
    probe.define(
      "phoenix",
      'return { onKill = function(self) object.getBehaviour(self.object, "health"):revive() end }'
    )
    local mortal, immortal = spawnVictim {}, spawnVictim {}
    object.addBehaviour(immortal, "phoenix")
    damage.deal(mortal, 100)
    damage.deal(immortal, 100)
    expect({ object.isAlive(mortal), object.isAlive(immortal) }).toEqual({ false, true })
    sim.step()
    expect(damage.deal(mortal, 1)).toBe(false)
  end)

  it("dies once, even if being hurt hurts it again", function()
    probe.define("echo", 'return { onDamage = function(self) require("damage").deal(self.object, 60) end }')
    local victim, health = spawnVictim { destroyOnDeath = false }
    object.addBehaviour(victim, "echo")
    damage.deal(victim, 60)
    local kills = 0
    for _, event in probe.heardBy(victim) do
      kills += if event[1] == "onKill" then 1 else 0
    end
    expect({ kills, health.health }).toEqual({ 1, 0 })
  end)

  it("heals up to its max, but only revive raises the dead", function()
    local victim, health = spawnVictim { max = 10, destroyOnDeath = false }
    damage.deal(victim, 4)
    expect(damage.heal(victim, 100)).toBe(true)
    expect(health.health).toBe(10)
    damage.deal(victim, math.huge)
    expect({ damage.heal(victim, 1), damage.deal(victim, 1), health.health }).toEqual({ false, false, 0 })
    health:revive()
    expect(health.health).toBe(10)
  end)

  it("is invulnerable for a time after a hit", function()
    local victim = spawnVictim { invulnerableTime = 0.5 }
    damage.deal(victim, 1)
    sim.step(29)
    expect(damage.deal(victim, 1)).toBe(false)
    sim.step()
    expect(damage.deal(victim, 1)).toBe(true)
  end)

  it("keeps the part that is left when a save changes max", function()
    sim.save("prefabs/victim.toml", "behaviours.health = { max = 100 }")
    sim.step()
    local victim = scene.spawn("victim")
    damage.deal(victim, 25)
    sim.save("prefabs/victim.toml", "behaviours.health = { max = 40 }")
    sim.step()
    expect(object.getBehaviour(victim, "health").health).toBe(30)
  end)

  it("refuses a wrong target or amount", function()
    expect(function()
      damage.deal(nil, 1)
    end).toThrow("damage.deal: target (argument 1) must be an object, not nil")
    expect(function()
      damage.heal(scene.spawn {}, -1)
    end).toThrow("0 or more, not -1")
  end)
end)

describe("lifetime", function()
  it("destroys its object on time", function()
    local spark = scene.spawn { behaviours = { lifetime = { seconds = 0.5 } } }
    sim.step(29)
    expect(object.isAlive(spark)).toBe(true)
    sim.step()
    expect(object.isAlive(spark)).toBe(false)
  end)
end)
