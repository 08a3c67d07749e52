local arena = require("./arena")
local effects = require("effects")
local pictures = require("./looks/pictures")
local support = require("./characters/support")

local UP, RIGHT, GREEN = vector.create(0, 1, 0), vector.create(1, 0, 0), vector.create(0, 1, 0)
local LEFT_HALF, RIGHT_HALF = { 0, 0, 29, 35 }, { 34, 0, 63, 35 }

-- The short names of the sounds started since the last call.
local function hear()
  local names = {}
  for index, name in sim.takeSounds() do
    names[index] = name:match("([^/]+)%.%w+$")
  end
  return names
end

-- Steps until an effect appears, and returns where.
local function await(name, seconds)
  for _ = 0, (seconds or 0.1) * 60 do
    local effect = scene.find(name)
    if effect then
      return support.positionOf(effect)
    end
    sim.step()
  end
  error(`there was no {name}`)
end

describe("an effect", function()
  local function photograph()
    return sim.screenshot(64, 36)
  end

  beforeEach(function()
    scene.setSky { color = "#000000" }
    pictures.camera { 0, 0, 8 }
  end)

  for _, name in { "explosion", "sparks", "flash", "splash", "dust", "muzzle" } do
    it(`{name} shows where it is put, and leaves nothing behind`, function()
      effects[name](RIGHT * 5, if name == "muzzle" then UP else nil)
      sim.step(2)
      local picture = photograph()
      pictures.expectAbove(pictures.brightness(picture, RIGHT_HALF), 0.05, "its side")
      pictures.expectBelow(pictures.brightness(picture, LEFT_HALF), 0.001, "the other side")
      sim.advance(0.1)
      expect(scene.find(name)).toBe(nil)
      sim.advance(2)
      expect(pictures.brightness(photograph())).toBe(0)
    end)
  end

  it("throws sparks round the normal, in their colour", function()
    effects.sparks(vector.zero, -RIGHT, GREEN)
    sim.step(12)
    local picture = photograph()
    local mean = function(channel, area)
      return pictures.mean(picture, function(color)
        return color[channel]
      end, area)
    end
    pictures.expectAbove(mean("y", LEFT_HALF), 0.1, "green, on the normal's side")
    pictures.expectBelow(mean("x", LEFT_HALF), mean("y", LEFT_HALF) / 3, "red, which only glare brings")
    expect(mean("y", RIGHT_HALF)).toBe(0)
  end)

  it("is a flame behind a thruster, until that is turned off", function()
    local flame = scene.spawn { prefab = "thruster", translation = RIGHT, rotation = { 0, 90, 0 } }
    sim.advance(0.5)
    pictures.expectAbove(pictures.brightness(photograph(), RIGHT_HALF), 1, "behind it")
    particles.setRate(flame, 0)
    sim.advance(1)
    expect(pictures.brightness(photograph())).toBe(0)
  end)

  it("sounds if it is an explosion or a splash, and is left out at a scale or a volume of 0", function()
    effects.explosion(vector.zero, 0)
    expect(scene.find("explosion")).toBe(nil)
    effects.splash(vector.zero, 1, 0)
    effects.sparks(vector.zero, vector.zero)
    expect(hear()).toEqual {}
    effects.explosion(vector.zero)
    effects.splash(vector.zero)
    expect(hear()).toEqual { "explosion", "splash" }
  end)

  it("moves nothing, and hurts nothing", function()
    local target = arena.spawnTarget(vector.zero, { collider = { sphere = 1 }, body = { mass = 1 }, gravityScale = 0 })
    effects.explosion(RIGHT, 5)
    sim.advance(0.5)
    expect({ support.positionOf(target), arena.damageTo(target) }).toEqual { vector.zero, 0 }
  end)
end)

describe("music and soundLoop", function()
  it("play the same music on through scenes, until one has other music", function()
    for name, music in { a = "drift", b = "drift", c = "pulse" } do
      sim.save(`scenes/{name}.toml`, `objects.band.behaviours.music.sound = "music/{music}"`)
    end
    sim.step()
    for _, name in { "a", "b", "c" } do
      sim.load(name)
    end
    expect(hear()).toEqual { "drift", "pulse" }
  end)

  it("start a loop once, and another when a save changes it", function()
    sim.save("prefabs/fan.toml", "behaviours.soundLoop = {}")
    sim.step()
    local fan = scene.spawn("fan")
    sim.advance(1)
    expect(hear()).toEqual { "wind" }
    sim.save("prefabs/fan.toml", 'behaviours.soundLoop = { sound = "sounds/thruster", everywhere = true }')
    sim.step()
    scene.destroy(fan)
    sim.step()
    expect(hear()).toEqual { "thruster" }
  end)
end)

describe("what is seen and heard", function()
  it("of a blast is a fireball that grows with its radius", function()
    scene.spawn { prefab = "blast", translation = UP, behaviours = { blast = { radius = 7 } } }
    expect(await("explosion")).toBe(UP)
    expect(object.getScale(scene.find("explosion"))).toBeNear(2)
    expect(hear()).toEqual { "explosion" }
  end)

  it("of a gun is one flash and one sound for a shot of many, and sparks where it hits", function()
    arena.spawnTarget(vector.create(0, 0, -10))
    local gun = object.addBehaviour(scene.spawn {}, "gun", { count = 3, muzzle = { 0, 0, -1 } })
    gun:fire()
    expect(await("muzzle")).toBeNear(vector.create(0, 0, -1))
    expect(hear()).toEqual { "shot" }
    expect(await("sparks", 1)).toBeNear(vector.create(0, 0, -10), 0.8)
  end)

  it("of a power-up is a flash in its colour", function()
    scene.spawn { prefab = "halfGravity", translation = UP }
    arena.spawnTarget(UP)
    expect(await("flash")).toBe(UP)
    expect(vector.create(object.getTint(scene.find("flash"))) * 255).toBeNear(vector.create(0x5c, 0xe1, 0xff), 0.1)
    expect(hear()).toEqual { "pickup" }
  end)

  it("of a checkpoint is for the first visit only", function()
    scene.spawn { translation = UP, sensor = { sphere = 1 }, behaviours = { checkpoint = {} } }
    arena.spawnTarget(UP)
    expect(await("flash")).toBe(UP)
    arena.spawnTarget(UP)
    sim.step(2)
    expect(hear()).toEqual { "checkpoint" }
  end)

  it("of a warp is a flash at each end", function()
    local exit = scene.spawn { translation = UP * 50 }
    scene.spawn { sensor = { sphere = 1 }, behaviours = { warpGate = { exit = exit } } }
    arena.spawnTarget(vector.zero)
    expect(await("flash")).toBe(vector.zero)
    scene.destroy(scene.find("flash"))
    expect(await("flash")).toBe(UP * 50)
    expect(hear()).toEqual { "warp" }
  end)

  it("of a crash is sparks for a graze, and an explosion for the end", function()
    support.spawnFloor()
    local function drop(speed)
      local body = { mass = 100, velocity = -UP * speed }
      return scene.spawn { translation = UP * 2, collider = { sphere = 1 }, body = body, behaviours = { breakup = {} } }
    end
    local ship = drop(10)
    expect(await("sparks", 0.5)).toBeNear(vector.zero, 0.2)
    expect(hear()).toEqual { "crash" }
    scene.destroy(ship)
    drop(40)
    await("explosion", 0.5)
    expect(hear()).toEqual { "crash", "explosion" }
  end)

  it("of a character is its jump, its landing, its hook and its rocket", function()
    support.spawnFloor()
    local player = support.spawnPlayer()
    expect(hear()).toEqual {}
    support.tap("jump")
    expect(await("dust", 1.5)).toBeNear(vector.zero, 0.1)
    expect(hear()).toEqual { "jump", "land" }
    support.send(player, "onLookAt", vector.create(0, 0, -20))
    sim.step()
    support.tap("fire")
    support.tap("grapple")
    expect(hear()).toEqual { "rocket", "explosion", "hook" }
  end)

  it("of water is a splash for what falls in, but not for what lies in it", function()
    scene.spawn { translation = UP * -5, sensor = { box = { 40, 10, 40 } }, behaviours = { water = {} } }
    scene.spawn { translation = { 10, -5, 0 }, collider = { sphere = 1 }, body = { mass = 1 } }
    sim.step(5)
    expect(hear()).toEqual {}
    support.spawnPlayer(nil, UP * 4)
    expect(await("splash", 1.5)).toBeNear(vector.zero, 0.3)
    expect(hear()).toEqual { "splash" }
  end)
end)
