local t = require("./support")

local v, O, X, Y, Z, G = vector.create, vector.zero, t.X, t.Y, t.Z, t.G

describe("a falling body", function()
  it("follows a parabola, whatever its mass, with or without a collider", function()
    local light = t.ball(O, { mass = 1e-3, velocity = v(3, 4, 0) })
    local heavy = scene.spawn { body = { mass = 1e4, velocity = v(3, 4, 0) } }
    sim.advance(2)
    for _, h in { light, heavy } do
      expect(t.velocity(h)).toBeNear(v(3, 4 - 2 * G, 0), 1e-2)
      expect(t.at(h)).toBeNear(v(6, 8 - 2 * G, 0), 0.1)
    end
  end)

  for name, keys in
    {
      box = { collider = { box = { 20, 1, 20 } }, translation = Y * -0.5 },
      hull = { collider = { hull = "cube" }, scale = { 20, 1, 20 }, translation = Y * -0.5 },
      mesh = { collider = { mesh = t.grid(6) } },
      ["mesh's back"] = { collider = { mesh = t.grid(6) }, rotation = X * 180 },
      ["huge box"] = { collider = { box = { 1e4, 1, 1e4 } }, translation = Y * -0.5 },
    }
  do
    it(`of each shape comes to rest on a {name}`, function()
      scene.spawn(keys)
      local shapes = { { sphere = 0.25 }, { box = { 1, 0.5, 1 } }, { capsule = { 0.25, 0.5 } }, { hull = "cube" } }
      local bodies = {}
      for index, shape in shapes do
        local scale = if shape.hull then 0.5 else 1
        bodies[index] =
          scene.spawn { translation = v(index * 1.3 - 3.2, 2, 0.2), scale = scale, collider = shape, body = {} }
      end
      sim.advance(2)
      for index, h in bodies do
        expect(t.at(h)).toBeNear(v(index * 1.3 - 3.2, 0.25, 0.2), 0.02)
        expect(t.velocity(h)).toBeNear(O, 0.02)
      end
    end)
  end
end)

describe("a weightless body", function()
  beforeEach(t.weightless)

  it("has its mass, by default 1 kg, whatever its size", function()
    expect(dynamics.getMass(scene.spawn { body = {}, scale = 7, collider = { sphere = 1 } })).toBe(1)
    expect(dynamics.getMass(t.ball(O, { mass = 2.5 }))).toBe(2.5)
  end)

  it("is pushed by the sum of its forces, for one tick", function()
    local h = t.ball(O, { mass = 2 })
    dynamics.addForce(h, 120, 0, 0)
    dynamics.addForce(h, Y * 240)
    expect(t.velocity(h)).toBe(O)
    sim.step(10)
    expect(t.velocity(h)).toBeNear(v(1, 2, 0), 1e-4)
  end)

  it("takes an impulse at once, with no spin", function()
    local h = t.ball(X * 50, { mass = 4, velocity = Z })
    dynamics.addLinearImpulse(h, 0, 8, 0)
    expect(t.velocity(h)).toBeNear(v(0, 2, 1), 1e-5)
    expect(t.spin(h)).toBe(O)
  end)

  -- About Y, for 3 kg: 2/5 m r² for a ball, and m (w² + d²) / 12 for a box.
  for _, case in
    {
      { "ball", { collider = { sphere = 2 } }, 4.8 },
      { "box", { collider = { box = { 2, 9, 4 } } }, 5 },
      { "scaled hull", { collider = { hull = "cube" }, scale = { 2, 9, 4 } }, 5 },
    }
  do
    it(`is spun by the inertia of a {case[1]}`, function()
      local h = scene.spawn(t.with({ body = { mass = 3 } }, case[2]))
      dynamics.addAngularImpulse(h, Y * case[3])
      expect(t.spin(h)).toBeNear(Y * math.deg(1), 0.01)
      dynamics.addTorque(h, Y * case[3] * 60)
      sim.step(5)
      expect(t.spin(h)).toBeNear(Y * math.deg(2), 0.05)
    end)
  end

  it("is moved and spun by an impulse at a point, just after being placed and scaled", function()
    local h = t.ball(O, { mass = 5 })
    object.setTranslation(h, X * 10)
    object.setUniformScale(h, 2)
    dynamics.addImpulseAt(h, Y * 10, X * 11)
    expect(t.velocity(h)).toBeNear(Y * 2, 1e-4)
    expect(t.spin(h)).toBeNear(Z * math.deg(5), 0.01)
  end)

  it("turns by its spin, in degrees a second", function()
    local h = t.crate(O, { spin = Y * 90 })
    sim.advance(0.5)
    expect(v(object.getRotation(h))).toBeNear(Y * 45, 0.05)
  end)

  it("keeps a fast spin", function()
    local h = t.ball(O, { spin = Y * 7200 })
    sim.step(5)
    expect(t.spin(h)).toBeNear(Y * 7200, 1)
  end)

  it("is pushed and read along its own axes in local space, with no scale", function()
    local h = scene.spawn { rotation = Y * 90, scale = 3, body = {} }
    dynamics.setLinearVelocity(h, -Z, "local")
    dynamics.addLinearImpulse(h, -Z, "local")
    dynamics.addForce(h, Z * -60, "local")
    sim.step()
    expect(t.velocity(h)).toBeNear(X * -3, 1e-4)
    expect(t.velocity(h, "local")).toBeNear(Z * -3, 1e-4)
    dynamics.setAngularVelocity(h, X * 10, "local")
    expect(t.spin(h)).toBeNear(Z * -10, 1e-4)
    expect(t.spin(h, "local")).toBeNear(X * 10, 1e-4)
  end)

  it("is not turned by torques or blows with turns = false", function()
    t.box(v(2, 0.9, 0), vector.one)
    local h = t.crate(O, { turns = false, velocity = X * 5 })
    dynamics.addTorque(h, Y * 100)
    dynamics.addImpulseAt(h, X, Y)
    sim.advance(1)
    expect(v(object.getRotation(h))).toBeNear(O, 1e-3)
    expect(t.at(h).x).toBeNear(1, 0.05)
  end)

  it("loses speed to drag and spin to spinDrag, each alone", function()
    local a = t.ball(O, { velocity = X * 10, spin = Y * 100, drag = 0.5 })
    local b = t.ball(Y * 5, { velocity = X * 10, spin = Y * 100, spinDrag = 0.5 })
    sim.advance(1)
    expect(t.velocity(a).x).toBeNear(10 * math.exp(-0.5), 0.05)
    expect(t.spin(b).y).toBeNear(100 * math.exp(-0.5), 0.5)
    expect(t.spin(a).y + t.velocity(b).x).toBeNear(110, 1e-2)
  end)

  it("drifts and turns for ever, however slowly", function()
    local drifter, turner = t.ball(O, { velocity = X * 1e-3 }), t.crate(Y * 5, { spin = Y * 0.5 })
    sim.advance(10)
    expect(t.at(drifter).x).toBeNear(0.01, 1e-4)
    expect(v(object.getRotation(turner))).toBeNear(Y * 5, 0.05)
  end)

  it("drifts for ever once the gravity has gone", function()
    scene.setGravity(Y * -G)
    local h = t.ball(O)
    sim.step()
    t.weightless()
    dynamics.setLinearVelocity(h, X * 0.01)
    sim.advance(10)
    expect(t.at(h).x).toBeNear(0.1, 1e-3)
  end)

  for _, move in { "setTranslation", "translate", "teleport" } do
    it(`keeps its velocity through {move}`, function()
      local h = t.ball(O, { velocity = X * 6, spin = Y * 30 })
      sim.step()
      object[move](h, Y * 4)
      local place = t.at(h)
      sim.step(10)
      expect(t.at(h)).toBeNear(place + X, 1e-4)
      expect(t.spin(h)).toBeNear(Y * 30, 1e-3)
    end)
  end

  it("keeps its velocity when its body or collider is replaced, unless one is given", function()
    local h = t.ball(O, { velocity = X })
    dynamics.setBody(h, { mass = 4 })
    dynamics.setCollider(h, { box = vector.one })
    sim.step()
    dynamics.addLinearImpulse(h, X * 4)
    expect(t.velocity(h)).toBeNear(X * 2, 1e-5)
    dynamics.setBody(h, { velocity = Y })
    expect(t.velocity(h)).toBe(Y)
  end)

  it("stops when its body is taken away, and a new one starts from rest", function()
    t.ball(Y * 9)
    local h = t.ball(O, { velocity = X, spin = X })
    dynamics.setBody(h, nil)
    sim.step(5)
    expect({ t.at(h), t.velocity(h), t.spin(h), dynamics.getMass(h) }).toEqual({ O, O, O, 0 })
    dynamics.setBody(h, {})
    expect(t.velocity(h)).toBe(O)
  end)

  it("still tells its velocity once destroyed, and strikes nothing", function()
    local h, other = t.ball(O, { velocity = X * 60 }), t.ball(X * 1.1)
    scene.destroy(h)
    expect(t.velocity(h)).toBe(X * 60)
    sim.step(3)
    expect(t.velocity(other)).toBe(O)
  end)

  for bounce, after in { [0] = { 1, 1 }, [1] = { -2, 2 } } do
    it(`shares its momentum in a crash with bounce {bounce}`, function()
      local a, b = t.ball(O, { velocity = X * 4 }, { bounce = bounce }), t.ball(X * 2.03, { mass = 3 })
      sim.advance(1)
      expect(v(t.velocity(a).x, t.velocity(b).x, 0)).toBeNear(v(after[1], after[2], 0), 0.1)
    end)
  end
end)

describe("surfaces", function()
  for _, case in { { 0.5, 0.5 }, { 0.2, 1 }, { 1, 0.2 } } do
    it(`of frictions {case[1]} and {case[2]} stop a crate in v² / 2μg, by the lower`, function()
      t.floor({ friction = case[1] })
      local h = t.crate(Y * 0.5, { velocity = X * 5 }, { friction = case[2] })
      sim.advance(3)
      expect(t.at(h).x).toBeNear(25 / (2 * math.min(case[1], case[2]) * G), 0.1)
    end)
  end

  it("of the default friction hold a crate on 25°", function()
    local _, normal = t.slope(25)
    local h = t.crate(normal * 0.5)
    object.setRotation(h, Z * 25)
    sim.advance(3)
    expect(t.at(h)).toBeNear(normal * 0.5, 0.02)
  end)

  it("roll a ball down a slope at 5/7 g sin θ", function()
    local _, normal = t.slope(30)
    local h = t.ball(normal * 0.5)
    sim.advance(1)
    expect(vector.magnitude(t.velocity(h))).toBeNear(5 / 7 * G / 2, 0.05)
  end)

  it("of triangles let a crate glide over their seams", function()
    scene.spawn { collider = { mesh = t.grid(12), friction = 0 } }
    local h = t.crate(v(-5, 0.5, 0.3), { velocity = X * 5 })
    local impacts = t.impacts(h)
    sim.advance(2)
    expect(t.at(h)).toBeNear(v(5, 0.5, 0.3), 0.05)
    expect(#impacts).toBe(0)
  end)

  for _, case in { { 0, 0 }, { 0.8, 0.2 }, { 0.2, 0.8 }, { 1, 0 } } do
    it(`of bounces {case[1]} and {case[2]} return a ball at its speed times the higher, whatever the phase`, function()
      t.weightless()
      t.floor({ bounce = case[1] })
      for phase = 0, 5 do
        local h = t.ball(v(phase * 2, 1 + phase / 36, 0), { velocity = Y * -10 }, { bounce = case[2] })
        sim.step(12)
        expect(t.velocity(h).y).toBeNear(10 * math.max(case[1], case[2]), 0.3)
      end
    end)
  end

  it("take a new friction at once", function()
    local floor, h = t.floor({ friction = 0 }), t.crate(Y * 0.5, { velocity = X * 4 })
    sim.advance(1)
    dynamics.setCollider(floor, { box = { 200, 1, 200 } })
    sim.advance(1)
    expect(t.at(h).x).toBeNear(4 + 16 / G, 0.1)
  end)
end)

describe("a stack at rest", function()
  local floor, stack
  beforeEach(function()
    floor, stack = t.floor(), {}
    for level = 1, 5 do
      stack[level] = t.crate(Y * (level * 1.02 - 0.5))
    end
    sim.advance(4)
  end)

  it("stands, and is perfectly still", function()
    local top = t.at(stack[5])
    expect(top).toBeNear(Y * 4.5, 0.03)
    sim.advance(1)
    expect(t.at(stack[5])).toBe(top)
  end)

  for name, change in
    {
      ["is destroyed"] = scene.destroy,
      ["loses its collider"] = dynamics.setCollider,
      ["is teleported"] = function(h)
        object.teleport(h, Y * -50)
      end,
      ["is lowered"] = function(h)
        object.translate(h, Y * -5)
      end,
      ["shrinks"] = function(h)
        object.setScale(h, 1e-3, 1, 1e-3)
        object.translate(h, X * 2)
      end,
    }
  do
    it(`falls when the floor {name}`, function()
      change(floor)
      sim.advance(0.5)
      expect(t.velocity(stack[5]).y).toBeNear(-G / 2, 0.4)
    end)
  end

  it("drops a level when its lowest crate goes", function()
    scene.destroy(stack[1])
    sim.advance(2)
    expect(t.at(stack[5]).y).toBeNear(3.5, 0.05)
  end)

  for name, lift in
    {
      ["the scene's gravity"] = function()
        scene.setGravity(Y * G)
      end,
      ["an attractor"] = function()
        scene.spawn { translation = Y * 100, attractor = { strength = G } }
      end,
      ["a gravity scale"] = function(h)
        dynamics.setGravityScale(h, -1)
      end,
      ["a force"] = function(h)
        dynamics.addForce(h, Y * G * 60)
      end,
      ["an impulse"] = function(h)
        dynamics.addLinearImpulse(h, Y * G)
      end,
    }
  do
    it(`is woken by {name}`, function()
      lift(stack[5])
      sim.advance(0.5)
      expect(t.velocity(stack[5]).y).toBeNear(G / 2, 0.4)
    end)
  end
end)

describe("a collider that is moved", function()
  it("by script pushes a sleeping body", function()
    t.floor()
    local h, ram = t.crate(Y * 0.5), t.box(v(-2, 0.6, 0), vector.one)
    sim.advance(3)
    t.each(120, function()
      object.translate(ram, X * t.DT)
    end)
    expect(t.at(h).x).toBeNear(1, 0.05)
  end)

  it("by script carries a body by friction, and stops with it", function()
    local floor, h = t.floor(), t.crate(Y * 0.5)
    t.each(60, function()
      object.translate(floor, X * 2 * t.DT)
    end)
    expect(t.velocity(h)).toBeNear(X * 2, 0.02)
    sim.advance(1)
    expect(t.at(h).x).toBeNear(2, 0.05)
    expect(t.velocity(h)).toBeNear(O, 0.02)
  end)

  it("by an orbit carries a body", function()
    local floor, h = t.floor(), t.crate(Y * 0.5)
    orbit.start(floor, { center = v(-20, -0.5, 0), speed = 6 })
    sim.advance(1)
    local offset = t.at(h) - t.at(floor)
    sim.advance(3)
    expect(t.at(h) - t.at(floor)).toBeNear(offset, 0.02)
  end)

  for move, distance in { teleport = 3, translate = 11 } do
    it(`{distance} m by {move} just appears there`, function()
      local floor, h = t.floor(), t.crate(Y * 0.5)
      sim.step(5)
      object[move](floor, t.at(floor) * (if move == "teleport" then 1 else 0) + X * distance)
      sim.step(2)
      expect(t.velocity(h)).toBeNear(O, 0.01)
    end)
  end

  it("just after it is spawned flings nothing", function()
    t.weightless()
    local h = t.ball(X * 5.99)
    sim.step()
    object.setTranslation(t.box(O, vector.one), X * 5)
    sim.step(2)
    t.between(vector.magnitude(t.velocity(h)), 0, 3)
  end)
end)

describe("a body among other things", function()
  it("moves in the world's frame under a turned and scaled parent", function()
    local child = { translation = X, body = { velocity = X } }
    local parent = scene.spawn { rotation = Z * 90, scale = 2, children = { child = child } }
    sim.advance(1)
    local h = object.getChildAt(parent, 0)
    expect(t.at(h)).toBeNear(v(1, 2 - G / 2, 0), 0.05)
    expect(t.velocity(h, "parent")).toBeNear(v(-G, -1, 0), 1e-2)
  end)

  it("is carried by a parent that a script moves", function()
    t.weightless()
    local parent = scene.spawn { children = { child = { body = { velocity = X } } } }
    sim.advance(0.5)
    object.translate(parent, Y * 3)
    sim.advance(0.5)
    expect(t.at(scene.find("child"))).toBeNear(v(1, 3, 0), 1e-3)
  end)

  it("does not fall twice as fast under a parent that is a body", function()
    local parent = scene.spawn { body = {}, children = { child = { translation = X, body = {} } } }
    sim.advance(1)
    expect(t.at(scene.find("child"))).toBeNear(t.at(parent) + X, 1e-3)
  end)

  it("does not collide with its ancestors or descendants", function()
    t.weightless()
    local shell = { translation = X * 0.2, collider = { sphere = 1 } }
    local inner = { translation = Y * 0.2, body = {}, collider = { sphere = 1 }, children = { shell = shell } }
    scene.spawn { collider = { sphere = 1 }, children = { link = { children = { inner = inner } } } }
    sim.advance(0.5)
    expect(t.at(scene.find("inner"))).toBeNear(Y * 0.2, 1e-5)
  end)

  it("falls through the floor that becomes its parent", function()
    local floor, h = t.floor(), t.crate(Y * 0.5)
    sim.advance(3)
    object.setParent(h, floor, true)
    sim.advance(0.5)
    expect(t.velocity(h).y).toBeNear(-G / 2, 0.4)
  end)

  it("laps a sphere lock at a steady speed, feeling no gravity", function()
    local h = scene.spawn { translation = Y * 10, sphereLock = { radius = 10 }, body = { velocity = X * 5 * math.pi } }
    for _, place in { X, -Y, -X, Y } do
      sim.advance(1)
      expect(t.at(h)).toBeNear(place * 10, 0.05)
      expect(v(object.getYAxis(h))).toBeNear(place, 0.01)
      expect(vector.magnitude(t.velocity(h))).toBeNear(5 * math.pi, 0.01)
    end
  end)

  it("is the centre of an orbit and a lock with no lag, whichever is older", function()
    local moon = scene.spawn { translation = X * 5 }
    local h = t.ball(O, { velocity = Z * 30 })
    orbit.start(moon, { center = h, speed = 90 })
    local rider = scene.spawn { translation = Y, sphereLock = { center = h, radius = 2 } }
    for tick = 1, 30 do
      sim.step()
      local angle = math.rad(tick * 1.5)
      expect(t.at(moon) - t.at(h)).toBeNear(v(math.cos(angle), 0, -math.sin(angle)) * 5, 1e-3)
      expect(t.at(rider) - t.at(h)).toBeNear(Y * 2, 1e-3)
    end
  end)

  it("is pushed out of a wall at no more than 3 m/s", function()
    t.weightless()
    t.box(O, v(4, 20, 20))
    local h = t.ball(X)
    for _ = 1, 90 do
      local before = t.at(h)
      sim.step()
      t.between(vector.magnitude(t.at(h) - before) * 60, 0, 3.05)
    end
    t.between(t.at(h).x, 2.49, 5.5)
  end)
end)

describe("a fast body does not pass through", function()
  for name, wall in
    {
      ["a thin box"] = { collider = { box = { 20, 0.02, 20 } } },
      ["a mesh"] = { collider = { mesh = t.grid(4) } },
      ["a wall that has moved"] = { collider = { box = { 20, 0.02, 20 } }, orbit = { center = X * 9, speed = 1 } },
      ["a heavy body"] = { collider = { box = { 20, 0.02, 20 } }, body = { mass = 1e6 } },
    }
  do
    it(name, function()
      t.weightless()
      scene.spawn(wall)
      for _, speed in { 20, 300, 5000 } do
        for _, shape in { { sphere = 0.05 }, { box = vector.one * 0.1 } } do
          local h = scene.spawn { translation = v(0.3, 3.1, 0.2), collider = shape, body = { velocity = Y * -speed } }
          local impacts = t.impacts(h)
          sim.step(15)
          expect(t.at(h).y, `at {speed} m/s it got to {t.at(h)}`).toBeGreaterThan(-0.01)
          expect(impacts[1].speed).toBeNear(speed, speed * 0.02)
          scene.destroy(h)
        end
      end
    end)
  end
end)
