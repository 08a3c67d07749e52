local files, support = require("./files"), require("./support")
local blot, patch, refuses, save, seen = support.blot, support.patch, support.refuses, support.save, support.seen
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local with, v = support.with, vector.create

local X, Y = v(1, 0, 0), v(0, 1, 0)

beforeEach(function()
  support.stage()
  save { ["assets/solid.png"] = files.plain(WHITE) }
end)

describe("particles", function()
  -- One still, white square of 2 m, but for the keys that are given. It is there after the next tick.
  local function emitter(keys, objectKeys)
    local still = { burst = 1, speed = 0, spread = 0, life = 10, size = 2, opacity = 1, texture = "solid" }
    return scene.spawn(with({ particles = { a = with(still, keys) } }, objectKeys))
  end

  -- Each adds 5 of 255, so that a pixel counts those that cover it.
  local function counter(keys)
    return emitter(with({ color = X * 5 / 255 }, keys))
  end

  local function count()
    return math.round(seen(0, 0).x / 5)
  end

  it("come in a burst, at their rate, and when a script asks", function()
    local h = counter { burst = 3, rate = 10 }
    sim.step(63)
    expect(count()).toBe(13)
    particles.setRate(h, 0)
    particles.emit(h)
    particles.emit(h, 4)
    sim.step(60)
    expect(count()).toBe(20)
    particles.setRate(h, 2)
    sim.step(30)
    expect(count()).toBe(30)
  end)

  it("each live from the least to the most of `life`", function()
    counter { burst = 40, life = { 1, 2 } }
    for _, wanted in { { 0.9, 40, 0 }, { 0.6, 20, 10 }, { 0.6, 0, 0 } } do
      sim.advance(wanted[1])
      expect(count()).toBeNear(wanted[2], wanted[3])
    end
  end)

  it("fly in their object's frame, by its scale, and fall in the world's", function()
    emitter({ speed = 2, direction = Y, gravity = Y * -8, size = 0.5 }, { rotation = v(0, 0, -90), scale = 3 })
    sim.advance(1)
    expect((blot())).toBeNear(v(6, -4, 0), 0.3)
  end)

  it("come to rest by their drag", function()
    emitter { speed = 20, direction = X, drag = 4 }
    sim.advance(2)
    expect((blot())).toBeNear(X * 5, 0.25)
  end)

  it("fill their cone, or start throughout their ball", function()
    emitter { burst = 400, speed = 4, spread = 30, direction = X, size = 0.3, life = 1.5 }
    sim.advance(1)
    local middle, size = blot()
    expect({ middle, size.y }).toBeNear({ X * 3.8, 4.3 }, 0.5)
    emitter { burst = 1000, radius = 3, size = 0.3 }
    sim.advance(1)
    expect({ blot() }).toBeNear({ vector.zero, v(6.4, 6.4, 0) }, 0.6)
  end)

  it("are drawn out along their motion by `stretch`", function()
    emitter { speed = 1, direction = Y, stretch = 5, size = 1 }
    sim.step()
    expect({ blot() }).toBeNear({ vector.zero, v(1, 6, 0) }, 0.25)
  end)

  it("pass through their sizes, colours and opacities, times the glow and the tint", function()
    local keys = { life = 4, size = { 0, 8, 0 }, color = { X, Y }, opacity = { 1, 0 }, glow = 2 }
    emitter(keys, { tint = v(0.5, 1, 1) })
    sim.advance(1)
    local picture = support.shoot()
    expect(seen(0, 0, picture)).toBeNear(v(0.75, 0.5, 0) * 0.75 * 255, 3)
    expect(support.find(picture).count / 16).toBeNear(4 * 4, 1)
  end)

  it("are a soft spot with no texture, and turn by their spin", function()
    local h = scene.spawn { particles = { a = { burst = 1, speed = 0, size = 8, opacity = 1 } } }
    sim.step()
    local middle, off = seen(0, 0).x, seen(2, 0).x
    assert(middle > 200 and off > 10 and off < middle - 40, `{middle} and {off}`)
    expect(seen(3.2, 3.2)).toBe(BLACK)
    scene.destroy(h)
    save { ["assets/solid.png"] = files.quarters(support.QUARTERS) }
    emitter { size = 16, spin = 180, blend = "mix" }
    sim.step(60)
    local before = seen(4, 1)
    sim.step(60)
    expect(seen(4, 1)).never.toBeNear(before, 40)
    sim.step(60)
    expect(seen(4, 1)).toBeNear(before, 3)
  end)

  it("that mix go from far to near, and all are hidden by what is opaque and nearer", function()
    emitter({ blend = "mix", opacity = 0.5, color = X, size = 16 }, { translation = v(0, 0, 1) })
    emitter({ blend = "mix", opacity = 0.5, color = Y, size = 16 })
    patch(BLUE, v(4, 0, 2), 4)
    sim.step()
    expect({ seen(0, 0), seen(5, 0) }).toBeNear({ RED / 2 + GREEN / 4, BLUE }, 1)
  end)

  it("are left behind by their object, unless they are attached", function()
    local loose, held = emitter({ color = X }), emitter({ color = Y, attached = true })
    sim.step()
    object.translate(loose, 0, 5, 0)
    object.translate(held, 5, 0, 0)
    sim.step()
    expect({ seen(0, 0), seen(0, 5), seen(5, 0) }).toEqual { RED, BLACK, GREEN }
  end)

  it("outlive their object, move with a shifted world, stand still in a pause, and go with the scene", function()
    sim.load("main")
    support.stage()
    scene.destroy(emitter { speed = 4, direction = X })
    sim.advance(1)
    scene.shift(1000, 0, 0)
    application.setPaused(true)
    sim.advance(1)
    expect((blot())).toBeNear(X * 4, 0.25)
    sim.load("main")
    support.stage()
    object.translate(support.eye, 1000, 0, 0)
    expect(blot()).toBe(nil)
  end)

  it("do not come from a hidden object, and are not drawn with the setting off", function()
    local h = emitter({ rate = 60 }, { visible = false })
    sim.step(5)
    expect(blot()).toBe(nil)
    object.setVisible(h, true)
    sim.step(5)
    expect(seen(0, 0)).toBe(WHITE)
    settings.set("particles", false)
    expect(blot()).toBe(nil)
  end)

  it("draw on no pack's random numbers", function()
    math.randomseed(7)
    local wanted = math.random()
    math.randomseed(7)
    emitter { rate = 100, speed = { 1, 2 }, spread = 90 }
    sim.step(10)
    support.shoot()
    expect(math.random()).toBe(wanted)
  end)

  it("past 100,000 are not shown, until there is room again", function()
    emitter({ burst = 100000, life = 0.5 }, { translation = v(0, 0, 100) })
    sim.step()
    local h = emitter {}
    sim.step()
    expect(blot()).toBe(nil)
    sim.advance(1)
    particles.emit(h)
    sim.step()
    expect(seen(0, 0)).toBe(WHITE)
  end)

  it("are refused with 17 emitters, a life over 60 s, or an emitter that has no name", function()
    local many = {}
    for index = 1, 17 do
      many[`e{index}`] = {}
    end
    refuses("16", scene.spawn, { particles = many })
    refuses("at most 60", emitter, { life = 61 })
    refuses("give each emitter a name", scene.spawn, { particles = { rate = 5 } })
  end)
end)

describe("a trail", function()
  local SOLID = { life = 1, size = 2, opacity = 1, texture = "solid" }

  -- At 6 m/s.
  local function fly(h, direction, ticks)
    for _ = 1, ticks do
      object.translate(h, direction / 10)
      sim.step()
    end
  end

  it("reaches back as far as its life, at its width", function()
    fly(scene.spawn { translation = X * -8, trail = SOLID }, X, 120)
    expect({ blot() }).toBeNear({ X, v(6, 2, 0) }, 0.25)
  end)

  it("changes from its head to its tail, and takes the tint", function()
    local look = with(SOLID, { color = { X, Y }, size = { 4, 0 } })
    fly(scene.spawn { translation = X * -6, trail = look, tint = v(1, 0.5, 1) }, X, 90)
    local picture = support.shoot()
    expect(seen(1.4, 0, picture)).toBeNear(RED * 0.73 + GREEN * 0.27 / 2, 5)
    expect({ seen(2, 1.2, picture) ~= BLACK, seen(-1, 1.2, picture) }).toEqual { true, BLACK }
  end)

  it("faces the camera", function()
    fly(scene.spawn { translation = X * -3, trail = SOLID }, X, 60)
    object.rotateAround(support.eye, vector.zero, v(-90, 0, 0))
    expect({ blot() }).toBeNear({ vector.zero, v(6, 2, 0) }, 0.3)
  end)

  it("is broken by a teleport, and not by a shift of the world", function()
    local h = scene.spawn { translation = X * -6, trail = SOLID }
    fly(h, X, 10)
    scene.shift(0, 500, 0)
    fly(h, X, 10)
    local porter = support.hooked {
      onEnterFrame = function()
        object.teleport(h, 4, 500, 0)
      end,
    }
    sim.step()
    scene.destroy(porter)
    fly(h, X, 20)
    expect({ blot() }).toBeNear({ vector.zero, v(12, 2, 0) }, 0.3)
    expect({ seen(-5, 0), seen(0, 0), seen(5, 0) }).toEqual { WHITE, BLACK, WHITE }
  end)

  it("is set and taken away by a script, and fades after its object has gone", function()
    local h = scene.spawn {}
    object.setTrail(h, SOLID)
    fly(h, X, 20)
    object.setTrail(h, nil)
    fly(h, X, 20)
    scene.destroy(h)
    sim.step()
    expect({ seen(1, 0), seen(3, 0) }).toEqual { WHITE, BLACK }
    sim.advance(1)
    expect(blot()).toBe(nil)
  end)
end)

describe("lines", function()
  it("are drawn over the world in their colour, for this tick", function()
    patch(BLUE, v(0, 0, 1), 30)
    draw.line(X * -5, X * 5, X)
    local found = support.find(support.shoot(), function(color)
      return color == RED
    end)
    expect(found).toEqual { count = 80, left = 20, right = 60, top = 39, bottom = 41 }
    sim.step()
    expect(seen(0, 0)).toBe(BLUE)
  end)

  it("last for their seconds", function()
    draw.sphere(vector.zero, 3, nil, 0.5)
    sim.step(30)
    expect({ seen(2.6, 1.4), seen(1.2, 1.2) }).toEqual { WHITE, BLACK }
    sim.step()
    expect(blot()).toBe(nil)
  end)

  it("that pass behind the eye keep their width", function()
    draw.line(v(0, -2, 0), v(0, -2, 50))
    expect({ blot() }).toBeNear({ Y * -6, v(0.5, 8, 0) }, 0.25)
  end)

  it("show colliders, sensors, attractors and orbits when asked", function()
    scene.spawn { translation = v(-5, 5, 0), collider = { box = v(4, 4, 0.01) } }
    scene.spawn { translation = v(5, 5, 0), sensor = { box = v(4, 4, 0.01) } }
    scene.spawn { attractor = { strength = 1, range = 1 } }
    scene.spawn { translation = v(7, -5, 0), orbit = { center = v(5, -5, 0), axis = v(0, 0, 1), speed = 1 } }
    sim.step()
    expect(blot()).toBe(nil)
    draw.setGuides(true)
    local picture = support.shoot()
    local colors = { seen(-7, 5, picture), seen(7, 5, picture), seen(1, 0, picture), seen(3, -5, picture) }
    expect(colors).toBeNear({ v(77, 255, 102), v(255, 217, 51), v(255, 102, 255), v(77, 191, 255) }, 1)
    draw.setGuides(false)
    expect(blot()).toBe(nil)
  end)
end)
