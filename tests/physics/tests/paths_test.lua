local t = require("./support")

local v = vector.create

local function lengthOf(path)
  local length = 0
  for index = 2, #path do
    length += vector.magnitude(path[index] - path[index - 1])
  end
  return length
end

local function upAt(point)
  return -vector.normalize(v(dynamics.getGravityAt(point)))
end

-- Has a capsule walk from point to point at 5 m/s, and fails if it does not get to the last in good time.
local function walk(path, options)
  local walker = t.probed("walker", path[1] + upAt(path[1]) * 1.1, { collider = { capsule = { 0.4, 1.8 } } })
  local next, fall = 2, 0
  t.on(walker, "onEnterFrame", function(dt)
    local up = upAt(t.at(walker))
    object.setRotationQuaternion(walker, math.quaternionFromTo(t.Y, up))
    local way = path[math.min(next, #path)] - t.at(walker)
    way -= up * vector.dot(way, up)
    next += if vector.magnitude(way) < 0.1 then 1 else 0
    local velocity = v(math.vectorSetLength(way, 5)) + up * (fall - t.G * dt)
    fall = vector.dot(v(dynamics.moveAndSlide(walker, velocity, options)), up)
  end)
  sim.advanceUntil(1 + lengthOf(path) / 4, function()
    return next > #path
  end)
  t.between(vector.magnitude(t.at(walker) - path[#path]), 0.8, 1.3)
  scene.destroy(walker)
end

local function wall(x, z, width, depth, height)
  return t.box(v(x, (height or 3) / 2, z), v(width, height or 3, depth))
end

local function ground()
  return t.box(v(0, -0.5, 0), v(40, 1, 40))
end

local START, GOAL = v(-8, 0, 0), v(8, 0, 0)

it("over open ground it is one straight line, from the ground under the start to that under the goal", function()
  ground()
  expect(scene.findPath(v(-8.1, 0.9, 3.3), v(7.7, 5, -2))).toBeNear({ v(-8.1, 0, 3.3), v(7.7, 0, -2) }, 1e-3)
  expect(scene.findPath(START, START)).toBeNear({ START, START }, 1e-3)
end)

it("it leads round a wall, and follows that as it is added, moved and removed", function()
  ground()
  expect(lengthOf(scene.findPath(START, GOAL))).toBeNear(16, 1e-3)
  local blocking = wall(0, 0, 0.2, 12)
  local path = scene.findPath(START, GOAL)
  t.between(lengthOf(path), 20.4, 22)
  walk(path)
  object.translate(blocking, 0, 0, 4)
  t.between(lengthOf(scene.findPath(START, GOAL)), 16.6, 18)
  dynamics.setCollider(blocking, { box = v(0.2, 3, 60) })
  expect(scene.findPath(START, GOAL)).toBe(nil)
  scene.destroy(blocking)
  expect(lengthOf(scene.findPath(START, GOAL))).toBeNear(16, 1e-3)
end)

it("it goes through a door that is just wide enough, wherever that is, and not one that is too narrow", function()
  ground()
  for step = 0, 9 do
    for width, fits in { [0.92] = true, [0.78] = false } do
      local z = 1 + step * 0.07
      local sides = { wall(step * 0.05, z + 15 + width / 2, 0.2, 30), wall(step * 0.05, z - 15 - width / 2, 0.2, 30) }
      local path = scene.findPath(START, GOAL)
      assert((path ~= nil) == fits, `at {z}, {width} wide`)
      if path then
        walk(path)
      end
      scene.destroy(sides[1])
      scene.destroy(sides[2])
    end
  end
end)

it("it keeps to the walker's steps, slopes, height and layers", function()
  ground()
  local function passes(obstacle, options)
    local path = scene.findPath(START, GOAL, options)
    if path and not (options and (options.height or options.ignores)) then
      walk(path, options)
    end
    scene.destroy(obstacle)
    return path ~= nil
  end
  local function ridge()
    return t.box(v(0, 0, 0), v(4, 4, 40), nil, { rotation = v(0, 0, 45) })
  end
  local function beam()
    return t.box(v(0, 2, 0), v(1, 1, 40))
  end
  local function gate()
    return t.box(v(0, 1, 0), v(1, 2, 40), { layer = "doors" })
  end
  expect({ passes(wall(0, 0, 3, 40, 0.28)), passes(wall(0, 0, 3, 40, 0.4)) }).toEqual { true, false }
  expect(passes(wall(0, 0, 3, 40, 0.4), { stepHeight = 0.5 })).toBe(true)
  expect({ passes(ridge()), passes(ridge(), { maxSlope = 40 }) }).toEqual { true, false }
  expect({ passes(beam()), passes(beam(), { height = 1.4 }) }).toEqual { false, true }
  expect({ passes(gate()), passes(gate(), { ignores = { "doors" } }) }).toEqual { false, true }
end)

it("it climbs stairs to a floor that lies over the start", function()
  ground()
  t.box(v(-7, 2.9, 0), v(10, 0.2, 4))
  for step = 1, 12 do
    t.box(v(-2 + 0.3 * (12.5 - step), step * 0.125, 0), v(0.3, step * 0.25, 2))
  end
  local path = scene.findPath(START, v(-8, 3, 0))
  expect(path[#path]).toBeNear(v(-8, 3, 0), 1e-3)
  walk(path)
end)

it("it crosses a gulf by a bridge of planks, and never leaps one", function()
  t.box(v(-10, -0.5, 0), v(14, 1, 20))
  t.box(v(10, -0.5, 0), v(14, 1, 20))
  expect(scene.findPath(START, GOAL)).toBe(nil)
  for x = -2.75, 2.75, 0.5 do
    t.box(v(x + 0.25, -0.05, 6), v(0.44, 0.1, 1.5))
  end
  t.box(v(-2.9, -0.05, 6), v(0.25, 0.1, 1.5))
  walk(scene.findPath(START, GOAL))
end)

it("it crosses hills of triangles", function()
  local vertices, triangles = {}, {}
  for row = 0, 20 do
    for column = 0, 20 do
      table.insert(vertices, v(column - 10, math.sin(column / 2) + math.cos(row / 3), row - 10))
      local at = #vertices
      if row > 0 and column > 0 then
        table.move({ v(at - 22, at - 1, at), v(at - 22, at, at - 21) }, 1, 2, #triangles + 1, triangles)
      end
    end
  end
  scene.spawn { collider = { mesh = { vertices = vertices, triangles = triangles } } }
  local path = scene.findPath(v(-8, 3, -8), v(8, 3, 7))
  t.between(#path, 2, 4)
  walk(path)
end)

it("it leads to a planet's far side, round a wall there, and not to another planet", function()
  local center = v(100, 50, 0)
  for _, place in { center, center + v(0, 0, 60) } do
    scene.spawn { translation = place, collider = { sphere = 15 }, attractor = { strength = 9.8, range = 28 } }
  end
  local north, south = center + v(0, 15.9, 0), center - v(0, 15.9, 0)
  t.between(lengthOf(scene.findPath(north, south)), 0.99 * math.pi * 15, 1.1 * math.pi * 15)
  t.box(center + v(0, 0, -3), v(40, 0.5, 32))
  local path = scene.findPath(north, south)
  for _, point in path do
    expect(vector.magnitude(point - center)).toBeNear(15, 0.03)
  end
  walk(path)
  expect(scene.findPath(north, north + v(0, 0, 60))).toBe(nil)
end)

it("an end that is in a wall, shut in or over nothing gives nil, and characters are not in the way", function()
  expect(scene.findPath(START, GOAL)).toBe(nil)
  ground()
  wall(-8, 0, 6, 6)
  expect({ scene.findPath(START + t.Y, GOAL) == nil, scene.findPath(GOAL, v(99, 0, 0)) == nil }).toEqual { true, true }
  local other = t.probed("other", v(4, 0.91, 0), { collider = { capsule = { 0.4, 1.8 } } })
  t.between(#scene.findPath(vector.zero, GOAL), 3, 9)
  dynamics.moveAndSlide(other, 0, 0, 0)
  expect(#scene.findPath(vector.zero, GOAL)).toBe(2)
  t.rejects("at least twice", scene.findPath, START, GOAL, { radius = 1, height = 1 })
  t.rejects("from 0.05", scene.findPath, START, GOAL, { radius = 0 })
end)

it("what was asked before does not change a path, as boxes come, move and go", function()
  ground()
  local random, boxes = math.newRandom(7), {}
  local function anywhere()
    return v(random:random() * 30 - 15, 0.5, random:random() * 30 - 15)
  end
  for round = 1, 40 do
    table.insert(boxes, t.box(anywhere(), v(0.3, 2, 5), nil, { rotation = v(0, round * 37, 0) }))
    object.setTranslation(boxes[random:random(#boxes)], anywhere())
    if round % 4 == 0 then
      scene.destroy(table.remove(boxes, 1))
    end
    local from, to = anywhere(), anywhere()
    local remembered = scene.findPath(from, to)
    -- A walker on a layer of its own has a graph of its own, which is new.
    expect(remembered).toEqual(scene.findPath(from, to, { layer = `fresh{round}` }))
    if remembered and round % 4 == 1 then
      walk(remembered)
    end
  end
end)
