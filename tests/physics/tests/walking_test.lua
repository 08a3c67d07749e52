local t = require("./support")

local v, O, X, Y, Z, DT = vector.create, vector.zero, t.X, t.Y, t.Z, t.DT
local SKIN = 0.01
-- Each is 1 m wide. `foot` is how far its lowest point is below its centre.
local SHAPES = {
  { name = "capsule", collider = { capsule = { 0.5, 2 } }, foot = 1 },
  { name = "sphere", collider = { sphere = 0.5 }, foot = 0.5 },
  { name = "box", collider = { box = { 1, 2, 1 } }, foot = 1 },
}

-- A block on the floor from x = `from` to `to`.
local function block(from, to, height)
  return t.box(v((from + to) / 2, height / 2, 0), v(to - from, height, 40))
end

for _, shape in SHAPES do
  local h, fall, options

  local function feet()
    return t.at(h) - Y * (shape.foot + SKIN)
  end

  local function ground()
    return (dynamics.getGround(h))
  end

  local function move(velocity)
    return v(dynamics.moveAndSlide(h, velocity, options))
  end

  -- As a character does: it keeps what is left of its fall, and sets its level velocity anew.
  local function stride(level)
    local gravity = v(dynamics.getGravityOn(h))
    local up = vector.normalize(-gravity)
    fall = vector.dot(move(level + up * fall + gravity * DT), up)
  end

  local function walk(level, ticks, check)
    for _ = 1, ticks do
      stride(level)
      sim.step()
      if check then
        check()
      end
    end
  end

  local function isGrounded()
    assert(ground(), `in the air at {feet()}`)
  end

  local function spawn(place)
    h, fall = scene.spawn { translation = place + Y * (shape.foot + SKIN), collider = shape.collider }, 0
  end

  local function stand(place)
    spawn(place)
    walk(O, 40)
    isGrounded()
  end

  describe(`a {shape.name} that moves and slides`, function()
    it("goes one tick's worth in the open, and keeps its velocity", function()
      spawn(O)
      expect(move(v(6, -12, 3))).toBe(v(6, -12, 3))
      expect(feet()).toBeNear(v(0.1, -0.2, 0.05), 1e-5)
      expect(t.velocity(h)).toBe(v(6, -12, 3))
      expect(ground()).toBe(nil)
    end)

    it("lands 1 cm above a floor, and stays perfectly still", function()
      local floor = t.floor()
      stand(Y)
      local place, _, x, y, z = feet(), dynamics.getGround(h)
      expect(place).toBeNear(O, 3e-3)
      expect(ground()).toBe(floor)
      expect(v(x, y, z)).toBeNear(Y, 1e-3)
      expect(move(Y * -5)).toBeNear(O, 1e-4)
      walk(O, 60)
      expect(feet()).toBeNear(place, 1e-5)
    end)

    it("slides along a wall at its speed along it", function()
      t.floor()
      block(2, 3, 5)
      stand(O)
      walk(v(4, 0, 3), 120, isGrounded)
      expect(feet()).toBeNear(v(1.5 - SKIN, 0, 6), 0.01)
      expect(move(v(4, 0, 3))).toBeNear(Z * 3, 0.01)
    end)

    it("falls freely down a wall that it presses on", function()
      t.box(X * 1.01, v(1, 100, 10))
      spawn(O)
      walk(X * 5, 60)
      expect(fall).toBeNear(-t.G, 0.02)
    end)

    for _, angle in { 30, 90, 140 } do
      it(`stops dead in a corner of {angle}°`, function()
        t.floor()
        local sin, cos = math.sin(math.rad(angle / 2)), math.cos(math.rad(angle / 2))
        for _, side in { 1, -1 } do
          t.box(X * 5 + v(sin, 0, cos * side) / 2, v(40, 20, 1), nil, { rotation = Y * side * angle / 2 })
        end
        stand(O)
        walk(v(5, 0, 0.3), 90, isGrounded)
        local reach = if shape.name == "box" then (sin + cos) / 2 else 0.5
        walk(v(5, 0, 0.3), 10, function()
          expect(feet()).toBeNear(X * (5 - (reach + SKIN) / sin), 0.025)
          expect(t.velocity(h)).toBeNear(O, 0.01)
        end)
      end)
    end

    it("jumps to v² / 2g, off the ground at once, and lands again", function()
      t.floor()
      stand(O)
      fall = 6
      local top = 0
      walk(X * 5, 70, function()
        expect(ground()).toBe(nil)
        top = math.max(top, feet().y)
      end)
      expect(top).toBeNear(36 / 2 / t.G, 0.06)
      walk(X * 5, 5)
      isGrounded()
      expect(feet()).toBeNear(X * 6.25, 0.01)
    end)

    it("loses its rise at a ceiling, and keeps the rest", function()
      t.box(Y * (2 * shape.foot + 1), v(20, 1, 20))
      spawn(O)
      expect(move(v(6, 60, 0))).toBeNear(X * 6, 0.01)
      expect(feet()).toBeNear(v(0.1, 0.5 - 2 * SKIN, 0), 5e-3)
      expect(ground()).toBe(nil)
    end)

    it("is stopped by a ceiling that slopes down to the floor", function()
      t.floor()
      t.box(v(10, 0.5, 0), v(40, 1, 10), nil, { rotation = Z * -20 })
      stand(O)
      walk(X * 5, 150, function()
        isGrounded()
        expect(feet().y).toBeNear(0, SKIN)
      end)
      t.between(feet().x, 3, 9)
    end)

    for _, angle in { 10, 30, 49 } do
      it(`stands still on {angle}°, and keeps its level speed up, down and across it`, function()
        local _, normal = t.slope(angle)
        stand(Y)
        local start, _, x, y, z = feet(), dynamics.getGround(h)
        expect(v(x, y, z)).toBeNear(normal, 0.01)
        walk(O, 60)
        expect(feet()).toBeNear(start, 2e-3)
        for _, level in { X * 5, X * -5, Z * 5 } do
          start = feet()
          walk(level, 60, isGrounded)
          expect(feet() - start).toBeNear(level + Y * level.x * math.tan(math.rad(angle)), 0.03)
          expect(t.velocity(h)).toBeNear(level, 0.01)
        end
      end)
    end

    it("slides down 60° at g sin θ, with no ground", function()
      t.slope(60)
      spawn(O)
      local velocity = O
      for _ = 1, 60 do
        velocity = move(velocity - Y * t.G * DT)
        expect(ground()).toBe(nil)
      end
      expect(velocity).toBeNear(v(-0.5, -(0.75 ^ 0.5), 0) * t.G * 0.75 ^ 0.5, 0.2)
    end)

    for _, angle in { 52, 70 } do
      it(`is stopped by {angle}° as by a wall, unless maxSlope allows it`, function()
        t.floor()
        t.slope(angle)
        stand(X * -2)
        walk(v(4, 0, 1), 120, function()
          isGrounded()
          expect(feet().y).toBeNear(0, 0.02)
        end)
        expect(feet().z).toBeNear(2, 0.02)
        options = { maxSlope = 75 }
        walk(X, 60, isGrounded)
        expect(feet().y).toBeNear(math.tan(math.rad(angle)), 0.1)
      end)
    end

    for _, speed in { 0.5, 4, 15 } do
      it(`walks up and down a 0.29 m step at {speed} m/s, never in the air`, function()
        t.floor()
        block(0.75, 30, 0.29)
        stand(O)
        walk(X * speed, 120 / speed, isGrounded)
        expect(feet().y).toBeNear(0.29, 5e-3)
        expect(feet().x).toBeNear(2, 0.25)
        walk(X * -speed, 150 / speed, isGrounded)
        expect(feet().y).toBeNear(0, 5e-3)
      end)

      it(`is stopped by a 0.33 m step at {speed} m/s`, function()
        t.floor()
        block(0.75, 30, 0.33)
        stand(O)
        walk(X * speed, 90, isGrounded)
        expect(feet().y).toBeNear(0, 0.01)
        t.between(feet().x, 0.23, 0.29)
      end)
    end

    it("climbs a flight of stairs, and comes down it", function()
      t.floor()
      for step = 1, 10 do
        block(0.7 + step * 0.3, 20, step * 0.2)
      end
      stand(O)
      walk(X * 3, 120, isGrounded)
      expect(feet().y).toBeNear(2, 5e-3)
      expect(feet().x).toBeNear(6, 0.5)
      walk(X * -3, 140, isGrounded)
      expect(feet().y).toBeNear(0, 5e-3)
    end)

    it("steps up at a glancing angle, and no faster for it", function()
      t.floor()
      block(0.6, 30, 0.2)
      stand(O)
      walk(v(0.5, 0, 4), 180, isGrounded)
      expect(feet()).toBeNear(v(1.5, 0.2, 12), 0.15)
    end)

    it("takes its stepHeight from the options", function()
      t.floor()
      block(1, 30, 0.25)
      block(3, 30, 0.7)
      stand(O)
      options = { stepHeight = 0.2 }
      walk(X * 3, 60)
      expect(feet().y).toBeNear(0, 0.01)
      options = { stepHeight = 0.5 }
      walk(X * 3, 90)
      expect(feet().y).toBeNear(0.7, 0.01)
    end)

    it("does not step up where there is no headroom, but does where there is just enough", function()
      t.floor()
      block(1, 30, 0.2)
      local roof = t.box(Y * (2 * shape.foot + 0.6), v(40, 1, 40))
      stand(O)
      walk(X * 3, 60, isGrounded)
      t.between(feet().x, 0.4, 0.8)
      object.translate(roof, Y * 0.15)
      walk(X * 3, 60, isGrounded)
      t.between(feet().x, 3, 3.8)
    end)

    it("falls from a ledge deeper than a step", function()
      local floor, ledge = t.floor(), block(-5, 0, 2)
      stand(v(-1, 2, 0))
      walk(X * 3, 19)
      expect(ground()).toBe(ledge)
      walk(X * 3, 16)
      expect(ground()).toBe(nil)
      t.between(feet().y, 1.3, 2)
      walk(X * 3, 45)
      expect(ground()).toBe(floor)
      expect(feet()).toBeNear(X * 3, 0.1)
    end)

    it("stands still with its centre just past an edge", function()
      block(-5, 0, 2)
      stand(v(0.2, 2, 0))
      local place = feet()
      walk(O, 60, isGrounded)
      expect(feet()).toBeNear(place, 2e-3)
    end)

    for name, build in
      {
        ["the seams between boxes"] = function()
          for index = 0, 143 do
            t.box(v(index % 12 - 5.5, -0.5, index // 12 - 5.5), vector.one)
          end
        end,
        ["the seams between triangles"] = function()
          scene.spawn { collider = { mesh = t.grid(12) } }
        end,
        ["a box 10 km wide"] = function()
          t.box(Y * -0.5, v(1e4, 1, 1e4))
        end,
        ["triangles 5 km wide"] = function()
          scene.spawn { collider = { mesh = t.grid(2) }, scale = 5000 }
        end,
      }
    do
      it(`loses no speed on {name}`, function()
        build()
        stand(v(-4, 0, -3))
        for _, level in { v(4, 0, 3), X * -4, Z * -3 } do
          local place = feet()
          walk(level, 120, function()
            place += level * DT
            isGrounded()
            expect(feet()).toBeNear(place, 0.01)
          end)
        end
      end)
    end

    it("does not catch on the seams of a wall", function()
      t.floor()
      for index = -1, 11 do
        t.box(v(1.01, 2, index), v(1, 4, 1))
      end
      stand(O)
      walk(v(3, 0, 5), 120)
      expect(feet()).toBeNear(Z * 10, 0.02)
    end)

    for name, velocity in { sideways = v(3, 0, 1), up = Y * 5, down = Y * -30 } do
      it(`rides a platform that a script moves {name}, before or after it`, function()
        local platform = t.box(Y * -0.1, v(4, 0.2, 4))
        stand(O)
        t.each(30, function()
          object.translate(platform, velocity * DT)
          stride(O)
        end)
        expect(feet()).toBeNear(velocity / 2, 0.01)
        t.each(30, function()
          stride(X)
          object.translate(platform, velocity * DT)
        end)
        expect(feet()).toBeNear(velocity + X / 2, 0.01)
        expect(ground()).toBe(platform)
      end)
    end

    it("rides an orbiting platform with no lag", function()
      local platform = t.box(Y * -0.5, v(4, 1, 4))
      stand(O)
      orbit.start(platform, { center = X * 10, speed = 90, bank = 40 })
      walk(O, 240, function()
        expect(feet() - t.at(platform)).toBeNear(Y * 0.5, 0.01)
      end)
    end)

    it("is carried round and turned by a turning platform", function()
      local platform = t.floor()
      stand(X * 3)
      t.each(60, function()
        object.rotate(platform, 0, 1, 0)
        stride(O)
      end)
      expect(feet()).toBeNear(v(1.5, 0, -(6.75 ^ 0.5)), 0.01)
      expect(v(object.getRotation(h))).toBeNear(Y * 60, 0.05)
    end)

    it("rides a platform that shares its parent, and is not carried twice with that parent", function()
      local level, platform = scene.spawn {}, t.floor()
      stand(O)
      object.setParent(h, level, true)
      object.setParent(platform, level, true)
      for step, moved in { level, platform } do
        t.each(60, function()
          object.translate(moved, X * DT)
          stride(O)
        end)
        expect(feet()).toBeNear(X * step, 0.01)
      end
    end)

    it("is held back by a wall as its platform goes on", function()
      local platform = t.floor()
      block(2, 3, 5)
      stand(O)
      t.each(60, function()
        object.translate(platform, X * 5 * DT)
        stride(O)
      end)
      expect(feet()).toBeNear(X * 1.49, 0.01)
    end)

    it("is pushed along by a moving wall", function()
      t.floor()
      local wall = block(-2, -1, 5)
      stand(O)
      t.each(60, function()
        object.translate(wall, X * 3 * DT)
        stride(O)
      end)
      expect(feet()).toBeNear(X * 2.51, 0.01)
    end)

    for name, up in { ceiling = -Y, wall = X, slant = v(0.6, 0, -0.8) } do
      it(`walks and steps on a {name} that is given as up`, function()
        local step = { translation = v(11, 0.1, 0), collider = { box = { 20, 0.2, 20 } } }
        local base = { translation = Y * -0.5, collider = { box = { 40, 1, 40 } } }
        local frame = scene.spawn { children = { base = base, step = step } }
        spawn(Y * 0.2)
        object.setParent(h, frame, true)
        object.setRotationQuaternion(frame, math.quaternionFromTo(Y, up))
        options = { up = up * 5 }
        for _ = 1, 60 do
          move(v(object.getXAxis(frame)) * 4 - up * 2)
        end
        expect(v(object.getTranslation(h, "parent"))).toBeNear(v(4, 0.2 + shape.foot + SKIN, 0), 0.1)
        expect(ground()).toBe(scene.find("step"))
      end)
    end

    for _, case in { { "sphere", 10, 1 }, { "hull", 10, 1 }, { "mesh", 10, 1 }, { "sphere", 1000, 0.01 } } do
      local kind, radius, laps = table.unpack(case)
      it(`walks {laps} of a lap of a {kind} planet of radius {radius}, always on the ground`, function()
        local collider = { [kind] = if kind == "sphere" then 0.5 else "sphere" }
        scene.spawn { scale = 2 * radius, collider = collider, attractor = { strength = t.G } }
        stand(Y * radius)
        local height = radius + shape.foot + SKIN
        t.each(240, function()
          local up = vector.normalize(t.at(h))
          object.setRotation(h, 0, 0, math.deg(math.atan2(-up.x, up.y)))
          stride(vector.cross(up, Z) * height * 2 * math.pi * laps / 4)
          isGrounded()
          expect(vector.magnitude(t.at(h))).toBeNear(height, 0.07)
        end)
        expect(t.at(h)).toBeNear(v(math.sin(2 * math.pi * laps), math.cos(2 * math.pi * laps), 0) * height, 0.4)
      end)
    end

    for name, case in { wall = { X * 2.3, X * 1.49 }, floor = { Y * -0.3, O }, corner = { v(1.7, -0.2, 0), X * 1.49 } } do
      it(`is pushed out of a {name} by the shortest way, with no speed`, function()
        t.floor()
        block(2, 9, 9)
        spawn(case[1])
        expect(move(O)).toBe(O)
        expect(feet()).toBeNear(case[2], 0.01)
      end)
    end

    for _, degrees in { 50, 65, 80 } do
      it(`stands in a V of slopes of {degrees} degrees, and can jump out of it`, function()
        t.slope(degrees)
        t.slope(-degrees)
        spawn(Y * 4)
        walk(O, 120)
        isGrounded()
        local low = feet().y
        fall = 6
        walk(O, 20)
        t.between(feet().y - low, 1, 2)
      end)
    end

    for name, floor in { box = { box = { 40, 0.02, 40 } }, mesh = { mesh = t.grid(8) } } do
      it(`is not pressed through a {name} floor by a lift`, function()
        scene.spawn { collider = floor }
        local lift = t.box(Y * 2.6, v(4, 0.5, 4))
        stand(Y * 0.1)
        walk(O, 150, function()
          object.translate(lift, Y * -DT)
          t.between(feet().y, -0.05, 3)
        end)
      end)
    end

    for name, leap in { teleported = object.teleport, moved = object.setTranslation } do
      it(`is left behind by ground that is {name} far away`, function()
        local floor = t.box(Y * -0.5, v(4, 1, 4))
        stand(O)
        leap(floor, X * 100)
        walk(O, 2)
        expect({ feet().x, ground() }).toBeNear({ 0 }, 1e-3)
      end)
    end

    for _, speed in { 300, 1e4, 1e9 } do
      it(`is stopped by a thin wall and a mesh floor at {speed} m/s`, function()
        scene.spawn { collider = { mesh = t.grid(2) }, scale = 10 }
        block(3, 3.01, 20)
        spawn(Y * 3)
        expect(vector.magnitude(move(X * speed)) / speed).toBeNear(0, 1e-3)
        expect(feet().x).toBeNear(2.49, 0.01)
        move(Y * -speed)
        expect(feet()).toBeNear(X * 2.49, 0.02)
      end)
    end
  end)
end

describe("a walker", function()
  local floor, h
  beforeEach(function()
    floor, h = t.floor(), t.box(Y * 0.51, vector.one)
    dynamics.moveAndSlide(h, -Y)
  end)

  it("passes sensors, which notice it, and its own children", function()
    t.sensor("eye", v(2, 0.6, 0), { sphere = 0.2 })
    object.setParent(t.box(v(0.8, 0.6, 0), vector.one), h, true)
    dynamics.moveAndSlide(h, X * 120)
    expect(t.at(h).x).toBeNear(2, 1e-3)
    expect(t.notes()).toContain("eye+box")
  end)

  it("is stopped by a heavy body, and has no onImpact from a wall", function()
    t.impacts(h)
    local crate = t.crate(v(2, 0.5, 0), { mass = 1000 })
    block(-2, -1, 5)
    t.each(60, function()
      dynamics.moveAndSlide(h, v(5, -1, 0))
    end)
    expect(t.at(crate)).toBeNear(v(2, 0.5, 0), 0.02)
    expect(t.at(h).x).toBeNear(0.99, 0.02)
    dynamics.moveAndSlide(h, X * -300)
    expect(t.notes(2)).toBe("")
  end)

  it("is no longer carried once it is not moved", function()
    sim.step(3)
    object.translate(floor, X)
    sim.step()
    dynamics.moveAndSlide(h, -Y)
    expect(t.at(h).x).toBeNear(0, 1e-4)
  end)

  it("has no ground once it is teleported, or the ground is destroyed", function()
    object.teleport(h, v(5, 0.51, 0))
    expect(dynamics.getGround(h)).toBe(nil)
    dynamics.moveAndSlide(h, -Y)
    expect((dynamics.getGround(h))).toBe(floor)
    scene.destroy(floor)
    expect(dynamics.getGround(h)).toBe(nil)
    sim.step()
    expect(v(dynamics.moveAndSlide(h, -Y))).toBe(-Y)
  end)

  it("takes its own +Y for up where there is no gravity", function()
    t.weightless()
    local wall = block(1, 2, 9)
    object.teleport(h, Y * 5)
    object.setRotation(h, Z * 90)
    dynamics.moveAndSlide(h, X * 60)
    expect((dynamics.getGround(h))).toBe(wall)
  end)

  it("takes its own +Y for up on a sphere lock", function()
    local wall = block(1, 2, 9)
    object.teleport(h, Y * 5)
    sphere.lock(h, v(100, 5, 0), 100)
    dynamics.moveAndSlide(h, X * 60)
    expect((dynamics.getGround(h))).toBe(wall)
  end)
end)
