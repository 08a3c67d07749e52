local support = require("./support")
local at, axes, rejects, spawn, spawnAt = support.at, support.axes, support.rejects, support.spawn, support.spawnAt
local turned, v = support.turned, vector.create
local X, Y, Z = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1)

-- The parent stands at (10, 0, 0), at twice the size, with its X along -Z and its Z along X.
-- So the child stands at (10, 0, -2), with its X along -Z, its Y along X and its Z along -Y.
local parent, child
local ORIGIN, AXES = v(10, 0, -2), { -Z, X, -Y }
local FRAMES = { global = { X, Y, Z }, parent = { -Z, Y, X }, ["local"] = AXES }

beforeEach(function()
  parent = spawn { translation = { 10, 0, 0 }, rotation = { 0, 90, 0 }, scale = 2 }
  child = spawn { translation = { 1, 0, 0 }, rotation = { 90, 0, 0 }, scale = 3 }
  object.setParent(child, parent)
end)

local function allTurned(frame, axis, degrees)
  return { turned(frame[1], axis, degrees), turned(frame[2], axis, degrees), turned(frame[3], axis, degrees) }
end

describe("translation:", function()
  it("is read in each space, global by default, and is zero in local", function()
    local read = { at(child), at(child, "global"), at(child, "parent"), at(child, "local") }
    expect(read).toBeNear({ ORIGIN, ORIGIN, X, vector.zero })
    expect(at(parent, "parent")).toBeNear(v(10, 0, 0))
  end)

  for _, case in
    {
      -- Where (1, 2, 3) puts the child as a point and as an offset, and where the space's origin is.
      { "global", v(1, 2, 3), v(11, 2, 1), vector.zero },
      { "parent", v(16, 4, -2), v(16, 4, -4), v(10, 0, 0) },
      { "local", v(12, -3, -3), v(12, -3, -3), ORIGIN },
    }
  do
    local space, point, shifted, origin = table.unpack(case)
    it(`is set, shifted, approached and reset in {space} space`, function()
      local function after(move, ...)
        object.teleport(child, ORIGIN)
        move(child, ...)
        return at(child)
      end
      expect(after(object.setTranslation, 1, 2, 3, space)).toBeNear(point)
      expect(after(object.translate, 1, 2, 3, space)).toBeNear(shifted)
      expect(after(object.translateTo, 1, 2, 3, space)).toBeNear(point)
      expect(after(object.translateTo, 1, 2, 3, space, 0.25)).toBeNear(ORIGIN * 0.75 + point * 0.25)
      expect(after(object.resetTranslation, space)).toBeNear(origin)
      expect(axes(child)).toBeNear(AXES)
    end)
  end

  it("a factor is clamped to 0..1", function()
    object.translateTo(child, 1, 2, 3, nil, -1)
    expect(at(child)).toBeNear(ORIGIN)
    object.translateTo(child, 1, 2, 3, nil, 7)
    expect(at(child)).toBeNear(v(1, 2, 3))
  end)

  it("a child follows its parent at once", function()
    object.translate(parent, 0, 5, 0)
    object.resetRotation(parent)
    expect(at(child)).toBeNear(v(12, 5, 0))
  end)

  it("matchTranslation and matchRotation copy the other's, each in its own space", function()
    local h = spawn()
    object.matchTranslation(h, child)
    object.matchRotation(h, child)
    expect({ at(h), axes(h) }).toBeNear({ ORIGIN, AXES })
    object.matchTranslation(h, child, "parent")
    object.matchRotation(h, child, "parent")
    expect({ at(h), axes(h) }).toBeNear({ X, { X, Z, -Y } })
  end)

  it("getDistanceToObject is straight and global", function()
    expect(object.getDistanceToObject(child, spawnAt(13, 4, -2))).toBeNear(5)
  end)
end)

describe("rotation:", function()
  it("is read in each space, and is zero in local", function()
    expect({ axes(child), axes(child, "parent"), axes(child, "local") }).toBeNear({ AXES, { X, Z, -Y }, { X, Y, Z } })
    expect({ v(object.getDirection(child)), v(object.getDirection(child, "parent")) }).toBeNear({ Y, Y })
    expect({ object.getRotationQuaternion(child, "local") }).toBeNear({ 0, 0, 0, 1 })
    expect({ object.getRotationQuaternion(child, "parent") }).toBeNear({ math.sqrt(0.5), 0, 0, math.sqrt(0.5) })
    object.setRotation(child, 0, 30, 0, "parent")
    for space, yaw in { global = 120, parent = 30, ["local"] = 0 } do
      expect({ object.getRotation(child, space) }).toBeNear({ 0, yaw, 0 }, 1e-3)
    end
  end)

  -- Four ways to write 40 degrees about X. Neither the axis nor the quaternion is of unit length.
  local sin, cos = math.sin(math.rad(20)), math.cos(math.rad(20))
  for _, case in
    {
      { "", { 40, 0, 0 } },
      { "YPR", { 0, 40, 0 } },
      { "AxisAngle", { 5, 0, 0, 40 } },
      { "Quaternion", { 3 * sin, 0, 0, 3 * cos } },
    }
  do
    local form, numbers = case[1], case[2]
    local function after(verb, space, factor)
      local arguments = table.clone(numbers)
      arguments[#numbers + 1], arguments[#numbers + 2] = space, factor
      object.setRotation(child, 90, 0, 0, "parent")
      object[verb .. form](child, table.unpack(arguments))
      expect(at(child)).toBeNear(ORIGIN)
      return axes(child)
    end

    it(`setRotation{form}, rotate{form} and rotateTo{form} work in each space, and keep the origin`, function()
      for space, frame in FRAMES do
        expect(after("setRotation", space)).toBeNear(allTurned(frame, frame[1], 40))
        expect(after("rotateTo", space)).toBeNear(allTurned(frame, frame[1], 40))
        expect(after("rotate", space)).toBeNear(allTurned(AXES, frame[1], 40))
        expect(after("rotateTo", space, -1)).toBeNear(AXES)
      end
      expect(after("rotateTo", "parent", 0.2)).toBeNear(allTurned(AXES, -Z, -10))
      expect(after("rotateTo", "local", 0.25)).toBeNear(allTurned(AXES, -Z, 10))
    end)
  end

  it("YPR takes yaw, pitch, roll", function()
    for _, name in { "setRotationYPR", "rotateYPR", "rotateToYPR" } do
      local h = spawn()
      object[name](h, 10, 20, 30)
      expect({ object.getRotation(h) }).toBeNear({ 20, 10, 30 }, 1e-3)
    end
  end)

  it("a factor goes the shortest way", function()
    local h = spawn { rotation = { 0, 170, 0 } }
    object.rotateTo(h, 0, -150, 0, nil, 0.5)
    expect({ object.getRotation(h) }).toBeNear({ 0, -170, 0 }, 1e-3)
  end)

  it("a zero axis is no rotation, and a tiny or huge one is an axis", function()
    object.rotateAxisAngle(child, 0, 0, 0, 90)
    expect(axes(child)).toBeNear(AXES)
    for _, length in { 1e-30, 1e30 } do
      object.setRotationAxisAngle(child, 0, length, 0, 90)
      expect(axes(child)).toBeNear({ -Z, Y, X })
    end
  end)

  it("a zero quaternion is an error", function()
    rejects("0, 0, 0, 1", "object.setRotationQuaternion", child, 0, 0, 0, 0)
  end)

  it("many small turns add up, and leave the axes of unit length", function()
    local h = spawn()
    for _ = 1, 10000 do
      object.rotateAxisAngle(h, 1, 2, 3, 0.1, "local")
    end
    expect(axes(h)).toBeNear(allTurned({ X, Y, Z }, v(1, 2, 3), 1000), 2e-3)
    expect(math.vectorLength(object.getXAxis(h))).toBeNear(1, 1e-5)
  end)

  it("resetRotation lines it up with a space", function()
    for _, space in { "local", "parent", "global" } do
      object.resetRotation(child, space)
      expect(axes(child)).toBeNear(FRAMES[space])
    end
  end)

  for space, pivot in { global = Z, parent = v(12, 0, 0), ["local"] = ORIGIN - Y } do
    it(`rotateAround carries and turns it about a point in {space} space`, function()
      local axis = FRAMES[space][1]
      object.rotateAround(child, 0, 0, 1, 40, 0, 0, space)
      expect({ at(child), axes(child) }).toBeNear({
        pivot + turned(ORIGIN - pivot, axis, 40),
        allTurned(AXES, axis, 40),
      })
    end)
  end
end)

describe("lookAt", function()
  it("aims -Z at a point, with the world's up, whatever the parent's", function()
    object.rotate(parent, 30, 0, 50)
    object.lookAt(child, at(child) + v(3, 4, 0))
    expect(axes(child)).toBeNear({ Z, v(-0.8, 0.6, 0), v(-0.6, -0.8, 0) })
  end)

  it("takes the point in a space", function()
    object.lookAt(child, 0, 1, 0, "local")
    expect(axes(child)).toBeNear({ Z, Y, -X })
    object.lookAt(child, 0, 0, 0, "parent")
    expect(axes(child)).toBeNear({ -X, Y, -Z })
  end)

  it("goes a part of the way, even to a point right behind", function()
    local a, b = spawn(), spawn()
    object.lookAt(a, -5, 0, 0, nil, 1 / 3)
    expect({ object.getRotation(a) }).toBeNear({ 0, 30, 0 }, 1e-3)
    object.lookAt(b, 0, 0, 5, nil, 0.5)
    expect(math.abs((object.getDirection(b)))).toBeNear(1)
  end)

  it("aims true straight up or down, and very near it", function()
    for _, offset in { Y, -Y, v(1e-4, 1, 0), v(0, -1, 1e-7) } do
      local h = spawn()
      object.lookAt(h, offset * 5)
      expect(v(object.getDirection(h))).toBeNear(offset, 1e-5)
    end
  end)

  it("at its own position changes nothing", function()
    object.lookAt(child, at(child))
    object.lookAt(child, 0, 0, 0, "local")
    object.lookAt(child, at(child, "parent"), "parent")
    object.lookAtWithUp(child, at(child), Z)
    expect(axes(child)).toBeNear(AXES)
  end)

  it("WithUp takes an up in the same space, and a factor", function()
    object.lookAtWithUp(child, 1, 5, 0, 0, 0, -7, "parent")
    expect(axes(child)).toBeNear({ Z, -X, -Y })
    local h = spawn()
    object.lookAtWithUp(h, -Z, -X, "global", 0.5)
    expect({ object.getRotation(h) }).toBeNear({ 0, 0, 45 }, 1e-3)
  end)

  it("WithUp aims true with an up that is zero or along the aim", function()
    for _, up in { vector.zero, X, -X } do
      local h = spawn()
      object.lookAtWithUp(h, X, up)
      expect(v(object.getDirection(h))).toBeNear(X)
    end
  end)
end)

describe("scale:", function()
  it("is the object's own, and leaves its axes of unit length", function()
    expect({ object.getScale(child) }).toEqual({ 3, 3, 3 })
    object.setScale(child, 1, 2, 4)
    object.setUniformScale(parent, 5)
    expect({ v(object.getScale(child)), v(object.getScale(parent)) }).toEqual({ v(1, 2, 4), v(5, 5, 5) })
    expect({ at(child), axes(child) }).toBeNear({ v(10, 0, -5), AXES })
  end)

  it("transformPoint and transformVector go between all spaces, and their local includes it", function()
    local points = { ["local"] = v(1, 2, 3), parent = v(4, -9, 6), global = v(22, -18, -8) }
    local offsets = { ["local"] = v(1, 2, 3), parent = v(3, -9, 6), global = v(12, -18, -6) }
    for from in points do
      for to in points do
        expect(v(object.transformPoint(child, points[from], from, to))).toBeNear(points[to])
        expect(v(object.transformVector(child, offsets[from], from, to))).toBeNear(offsets[to])
      end
    end
  end)

  it("stretches a turned child along the parent's axes", function()
    object.setScale(parent, 1, 2, 4)
    expect(v(object.transformVector(child, Y, "local", "global"))).toBeNear(X * 12)
  end)

  it("places points as the product of the whole lineage does, however it is mirrored, stretched and turned", function()
    local random = math.newRandom(1)
    local function any(size)
      return v(random:randomRange(-size, size), random:randomRange(-size, size), random:randomRange(-size, size))
    end
    for _ = 1, 50 do
      local lineage, point = {}, any(1)
      for depth = 1, 4 do
        local scale = any(1)
        lineage[depth] = spawn { translation = any(2), rotation = any(180), scale = scale + vector.sign(scale) / 2 }
        object.setParent(lineage[depth], lineage[depth - 1])
      end
      local expected = point
      for depth = 4, 1, -1 do
        local scaled, turnedAxes = expected * v(object.getScale(lineage[depth])), axes(lineage[depth], "parent")
        local offset = turnedAxes[1] * scaled.x + turnedAxes[2] * scaled.y + turnedAxes[3] * scaled.z
        expected = at(lineage[depth], "parent") + offset
      end
      local tip = spawn { translation = point }
      object.setParent(tip, lineage[4])
      expect({ at(tip), v(object.transformPoint(lineage[4], point, "local", "global")) }).toBeNear(
        { expected, expected },
        1e-3
      )
      object.setTranslation(tip, 1, 2, 3)
      expect(at(tip)).toBeNear(v(1, 2, 3), 1e-3)
    end
  end)

  it("a mirror turns a child's facing with its place", function()
    local arm = { rotation = { 0, 30, 45 }, children = { tip = { translation = { 0, 0, -1 } } } }
    local body = spawn { scale = { -1, 1, 1 }, children = { arm = arm } }
    expect(v(object.getDirection(object.findChild(body, "arm")))).toBeNear(at(object.findChild(body, "tip")))
  end)

  it("the bounding sphere holds the object's own shape, as scaled in the world", function()
    local ball, cube = spawn { shape = { mesh = "sphere" }, scale = { 1, 4, 2 } }, spawn { shape = { mesh = "cube" } }
    object.setParent(ball, child)
    expect(v(object.getBoundingSphereCenter(ball))).toBeNear(ORIGIN)
    expect(object.getBoundingSphereRadius(ball)).toBeNear(12)
    expect(object.getBoundingSphereRadius(cube)).toBeNear(math.sqrt(3) / 2)
    expect(object.getBoundingSphereRadius(child)).toBe(0)
  end)
end)

describe("setParent", function()
  it("keeps the transform as relative to the new parent, by default", function()
    object.setParent(child, nil)
    expect({ at(child), axes(child), object.getParent(child) }).toBeNear({ X, { X, Z, -Y } })
  end)

  it("with keepGlobal leaves it where it is, at its size", function()
    local other = spawn { translation = { 1, 2, 3 }, rotation = { 10, 20, 30 }, scale = 4 }
    object.setParent(child, other, true)
    expect({ at(child), axes(child), object.getScale(child) }).toBeNear({ ORIGIN, AXES, 1.5, 1.5, 1.5 })
    object.setParent(child, nil, true)
    expect({ at(child), axes(child), object.getScale(child) }).toBeNear({ ORIGIN, AXES, 6, 6, 6 })
  end)

  it("refuses a cycle", function()
    local grandchild = spawn()
    object.setParent(grandchild, child)
    for _, below in { parent, child, grandchild } do
      rejects("cycle", "object.setParent", parent, below)
    end
  end)

  it("under a destroyed parent destroys it too", function()
    local doomed = spawn()
    scene.destroy(doomed)
    object.setParent(parent, doomed)
    expect({ object.isAlive(parent), object.isAlive(child) }).toEqual({ false, false })
  end)

  it("does not bring a destroyed child back", function()
    local other = spawn()
    scene.destroy(parent)
    object.setParent(child, other)
    sim.step()
    expect({ object.isAlive(child), object.getChildCount(other) }).toEqual({ false, 0 })
  end)
end)
