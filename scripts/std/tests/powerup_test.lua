local probe = require("./probe")
local stats = require("stats")

local AWAY = vector.create(0, 0, 100)

local function spawnPlayer(description)
  description = description or {}
  description.tags = { "player" }
  description.collider = { sphere = 0.5 }
  return scene.spawn(description)
end

local function spawnPickUp(properties)
  return scene.spawn { sensor = { sphere = 1 }, behaviours = { powerup = properties } }
end

-- The player touches it for one tick.
local function take(player, pickUp)
  object.teleport(pickUp, probe.positionOf(player))
  sim.step()
  object.teleport(pickUp, AWAY)
end

describe("powerup", function()
  local ORDERS = { { 1, 2, 3 }, { 1, 3, 2 }, { 2, 1, 3 }, { 2, 3, 1 }, { 3, 1, 2 }, { 3, 2, 1 } }
  -- None is exact in binary, so that dividing one back out would leave a trace.
  local BASE, FACTORS = 9.8, { 1.1, 1 / 3, 0.7 }

  it("ends exactly at the base, in every order of taking and of ending", function()
    for _, taking in ORDERS do
      for _, ending in ORDERS do
        local player = spawnPlayer()
        stats.set(player, "gravity", BASE)
        for _, index in taking do
          local duration = table.find(ending, index) / 6
          local pickUp = spawnPickUp { stats = { "gravity" }, factor = FACTORS[index], duration = duration }
          take(player, pickUp)
          scene.destroy(pickUp)
        end

        local expected = BASE * FACTORS[1] * FACTORS[2] * FACTORS[3]
        for _, index in ending do
          expect(stats.get(player, "gravity")).toBeNear(expected, 1e-6)
          sim.step(10)
          expected /= FACTORS[index]
        end
        expect(stats.get(player, "gravity")).toBe(BASE)
        scene.destroy(player)
      end
    end
  end)

  for _, path in { "lib/stats.lua", "behaviours/powerup.lua" } do
    it(`ends exactly at the base, on time, across a reload of {path}`, function()
      local player = spawnPlayer()
      local double = scene.spawn { prefab = "doubleGravity", translation = AWAY }
      local half = scene.spawn { prefab = "halfGravity", translation = AWAY }
      local function gravity()
        return require("stats").get(player, "gravity")
      end
      stats.set(player, "gravity", BASE)
      take(player, double)
      sim.step(299)
      take(player, half)

      local handler = object.getBehaviour(double, "powerup").offer
      probe.touch(path)
      sim.step(599)
      expect(object.getBehaviour(double, "powerup").offer).never.toBe(handler)
      expect(gravity()).toBe(BASE * (2 * 0.5))
      sim.step()
      expect(gravity()).toBe(BASE * 0.5)
      sim.step(299)
      expect(gravity()).toBe(BASE * 0.5)
      sim.step()
      expect(gravity()).toBe(BASE)
    end)
  end

  it("is taken once as a coin, by two players at a time", function()
    probe.listenFor("onPowerUp")
    local first = spawnPlayer { translation = { -0.6, 0, 0 }, behaviours = { listener = {} } }
    local second = spawnPlayer { translation = { 0.6, 0, 0 }, behaviours = { listener = {} } }
    local coin = spawnPickUp { stats = { "luck" }, once = true }
    sim.step(3)
    expect(probe.heardBy(first)).toEqual({ { "onPowerUp", coin, { "luck" }, 2, 15 } })
    expect(probe.heardBy(second)).toEqual({})
    expect({ stats.get(first, "luck", 1), stats.get(second, "luck", 1) }).toEqual({ 2, 1 })
    expect(object.isAlive(coin)).toBe(false)
  end)

  it("is dimmed and cannot be taken while its effect lasts", function()
    local buff = scene.spawn { prefab = "attackBuff", behaviours = { powerup = { duration = 1 } } }
    local token = object.findChild(buff, "token")
    object.setTint(token, 1, 0.5, 1)
    local player = spawnPlayer()
    take(player, buff)
    take(player, buff)
    take(player, buff)
    expect({ stats.get(player, "shotDamage", 1), stats.get(player, "blastDamage", 1) }).toEqual({ 2, 2 })
    sim.step(57)
    expect({ object.getTint(token) }).toEqual({ 0.25, 0.125, 0.25 })
    sim.step()
    expect({ object.getTint(token) }).toEqual({ 1, 0.5, 1 })
    expect(stats.get(player, "shotDamage", 1)).toBe(1)
  end)

  it("goes again to a player who stays on it, with no gap and no doubling", function()
    local player = spawnPlayer()
    spawnPickUp { stats = { "gravity" }, duration = 0.25 }
    for _ = 1, 50 do
      sim.step()
      expect(stats.get(player, "gravity", 1)).toBe(2)
    end
  end)

  it("goes only to its tag, and follows a save", function()
    local crate = scene.spawn { tags = { "crate" }, collider = { sphere = 0.5 } }
    local function save(properties)
      sim.save("prefabs/gift.toml", `prefab = "halfGravity"\nbehaviours.powerup = \{ {properties} }`)
      sim.step()
    end
    save("")
    local gift = scene.spawn("gift")
    sim.step(2)
    expect(stats.get(crate, "gravity", 1)).toBe(1)
    save('tag = "crate"')
    expect(stats.get(crate, "gravity", 1)).toBe(0.5)
    save('tag = "crate", dimming = 0.5')
    expect((object.getTint(gift))).toBe(0.5)
  end)
end)

describe("weight", function()
  it("multiplies the gravity on a body, with its own gravityScale", function()
    local crate = scene.spawn {
      collider = { sphere = 0.5 },
      body = { mass = 3 },
      gravityScale = 0.5,
      behaviours = { weight = {} },
    }
    stats.modify(crate, "gravity", { factor = 4, duration = 1 })
    sim.step(30)
    expect(select(2, dynamics.getLinearVelocity(crate))).toBeNear(-9.8, 0.01)
    sim.step(30)
    dynamics.setLinearVelocity(crate, vector.zero)
    sim.step(60)
    expect(select(2, dynamics.getLinearVelocity(crate))).toBeNear(-4.9, 0.01)
  end)
end)
