local support = require("./support")
local at, rejects, spawn = support.at, support.rejects, support.spawn
local NAN, v = support.NAN, vector.create

-- The arguments of a good call of each function, a letter for each:
-- h and o objects, n a number, p a number of a position or a size, s a space, t a string, b a boolean.
local SIGNATURES = {
  h = [[object.getScale object.getBoundingSphereCenter object.getBoundingSphereRadius object.getName object.getParent
    object.getChildCount object.isVisible orbit.stop sphere.unlock camera.setActive]],
  hs = [[object.getTranslation object.resetTranslation object.getRotation object.getRotationQuaternion
    object.resetRotation object.getDirection object.getXAxis object.getYAxis object.getZAxis]],
  hb = "object.setVisible",
  ht = "object.findChild object.hasTag object.addTag object.removeTag object.getBehaviour object.removeBehaviour",
  ho = "object.getDistanceToObject object.setParent sphere.getDistance",
  hos = "object.matchTranslation object.matchRotation",
  hon = "sphere.turnToward",
  hop = "sphere.lock",
  hp = "object.setUniformScale",
  hn = "object.getChildAt",
  hnn = "sphere.move camera.getRay",
  hppp = "object.teleport object.setScale",
  hppps = "object.setTranslation object.translate",
  hpppsn = "object.translateTo object.lookAt",
  hpppss = "object.transformPoint object.transformVector",
  hpppnnns = "object.rotateAround",
  hpppnnnsn = "object.lookAtWithUp",
  hnnns = "object.setRotation object.rotate object.setRotationYPR object.rotateYPR",
  hnnnsn = "object.rotateTo object.rotateToYPR",
  hnnnns = "object.rotateAxisAngle object.setRotationAxisAngle object.setRotationQuaternion object.rotateQuaternion",
  hnnnnsn = "object.rotateToAxisAngle object.rotateToQuaternion",
  t = "scene.find scene.findTagged scene.broadcast script.hasPack",
  b = "application.setPaused",
  n = "math.roundToNearestInteger math.newRandom",
  nn = "math.randomRange sim.setPointer",
  nnn = "math.vectorLength math.vectorNormalize math.interpolate",
  nnnn = "math.vectorScale math.vectorSetLength orbit.getNormal",
  nnnnn = "math.evaluateBezier math.evaluateCatmullRom math.evaluateBSpline",
  nnnnnn = [[math.vectorAdd math.vectorSubtract math.vectorDotProduct math.vectorCrossProduct math.vectorReflect
    math.quaternionFromTo]],
  nnnnnnn = "math.vectorInterpolate",
}

local function eachSignature(visit)
  for letters, names in SIGNATURES do
    for name in string.gmatch(names, "%S+") do
      visit(name, string.split(letters, ""))
    end
  end
end

local function subject()
  return spawn { translation = { 1, 2, 3 }, camera = {}, sphereLock = { radius = 5 }, children = { a = {}, b = {} } }
end

local function expectFinite(h)
  local x, y, z, w = object.getRotationQuaternion(h)
  local size = v(object.transformVector(h, 1, 1, 1, "local", "global"))
  for _, value in { at(h), at(h, "parent"), v(object.getScale(h)), v(object.getRotation(h)), size } do
    expect(value - value).toBe(vector.zero)
  end
  expect(x * x + y * y + z * z + w * w).toBeNear(1)
end

describe("each argument is checked, with the world left alone, for", function()
  for _, case in
    {
      { "a wrong type", "argument", { h = 5, o = "x", n = {}, p = "1", s = "world", t = 5, b = 1 } },
      { "NaN", "NaN", { n = NAN, p = NAN } },
      { "infinity", "finite", { n = math.huge, p = -math.huge } },
      { "a number too large", "large", { n = -1e39, p = 1e30 } },
      { "a removed object", "was destroyed", { h = "removed", o = "removed" } },
    }
  do
    it(case[1], function()
      local good = { h = subject(), o = spawn(), n = 1, p = 1, s = "local", t = "probe", b = true }
      local removed = support.removed()
      eachSignature(function(name, letters)
        for position, letter in letters do
          local bad, arguments = case[3][letter], {}
          for index, each in letters do
            arguments[index] = good[each]
          end
          if bad then
            arguments[position] = if bad == "removed" then removed else bad
            rejects(case[2], name, table.unpack(arguments))
          end
        end
      end)
    end)
  end
end)

describe("bad input:", function()
  it("a vector is checked as its three numbers are", function()
    rejects("NaN", "object.setTranslation", spawn(), v(0, NAN, 0))
    rejects("finite", "object.rotate", spawn(), v(0, 0, math.huge))
  end)

  it("a missing argument is an error that shows the arguments", function()
    rejects("x, y, z", "object.setTranslation", spawn(), 1, 2)
    rejects("angle", "object.rotateAxisAngle", spawn(), 0, 1, 0)
  end)

  it("the limit that a message names is itself allowed", function()
    local h = spawn()
    local limit = tonumber(string.match(support.try("object.teleport", h, 1e30, 0, 0), "no larger than ([%de]+)"))
    expect((support.try("object.teleport", h, limit, 0, 0))).toBe(nil)
  end)

  it("moves that add up to too much are refused", function()
    local h = support.spawnAt(9e11, 0, 0)
    rejects("too large", "object.translate", h, 9e11, 0, 0)
    rejects("too large", "object.rotateAround", h, -9e11, 0, 0, 0, 180, 0)
    rejects("too large", "sphere.lock", h, 8e11, 0, 0, 9e11)
  end)

  for _, scale in { 0, 1e-30, -1, 1e11 } do
    it(`nested scales of {scale} bring no NaN or infinity into the world`, function()
      local chain = { spawn() }
      for index = 2, 6 do
        chain[index] = support.spawnAt(1, 1, 1)
        object.setParent(chain[index], chain[index - 1])
      end
      for _, h in chain do
        support.try("object.setUniformScale", h, scale)
      end
      support.try("object.setTranslation", chain[6], 1, 2, 3)
      support.try("object.lookAt", chain[6], 4, 5, 6)
      support.try("object.setParent", subject(), chain[6], true)
      support.try("orbit.start", chain[5], {})
      support.try("sphere.lock", chain[4], 0, 0, 0, 5)
      sim.step(2)
      for _, h in { scene.find("a"), table.unpack(chain) } do
        expectFinite(h)
      end
    end)
  end
end)

it("a seeded sweep of every function gives only plain errors, and leaves no NaN in the world", function()
  local random = math.newRandom(1)
  local function pick(values)
    return values[random:random(#values)]
  end

  local removed, objects = support.removed(), {}
  local numbers = { 0, 1, -1, 0.5, 90, 180, 1e-45, 1e-20, 1e6, 9e11, -9e11, 2 ^ 63, 3e38, 1e308, NAN, math.huge }
  local loop = {}
  loop.children = { loop = loop }
  local pools = { h = objects, o = objects, n = numbers, p = numbers, b = { true, false } }
  pools.s, pools.t =
    { "global", "parent", "local" }, { "probe", "onPing", "ring", "ship", "fire", "*", "", ":", "a:b:c" }
  local odd = { removed, {}, { 1, 2, 3 }, loop, { speed = 9e11, ratio = 9e11 }, { eccentricity = 1 - 1e-16 }, "\255\0" }
  for _, value in { v(0, 0, 0), v(NAN, 1, 1), v(9e11, 0, 1e-40), type, coroutine.create(type), buffer.create(1) } do
    table.insert(odd, value)
  end
  local kinds = { objects, numbers, numbers, pools.s, pools.t, pools.b, odd }

  local names, signatures = {}, {}
  eachSignature(function(name, letters)
    signatures[name] = letters
  end)
  for module, members in support.modules do
    for member, value in members do
      local name = `{module}.{member}`
      -- Left out: Luau's own maths, output, and what would end the run or keep it going for ever.
      local skipped = (module == "math" and not signatures[name]) or module == "log" or module == "sim"
      if type(value) == "function" and not skipped and name ~= "application.quit" then
        table.insert(names, name)
      end
    end
  end
  table.sort(names)

  local refused, taken = 0, 0
  for _ = 1, 60 do
    for index = 1, 4 do
      if not object.isAlive(objects[index]) then
        objects[index] = subject()
        odd[#odd + 1] = object.addBehaviour(objects[index], "probe")
      end
    end
    for _, name in names do
      -- Mostly of the right kinds, so that calls get past their first check.
      local letters, arguments = signatures[name] or {}, {}
      for index = 1, random:random(#letters, 7 + #letters // 4) do
        local pool = if random:random() < 0.9 then pools[letters[index]] else nil
        arguments[index] = pick(pool or pick(kinds))
      end
      local message, start = support.try(name, table.unpack(arguments))
      if message then
        refused += 1
        support.explains(message, start)
        for _, leak in
          { "Orrery failed", "panic", "%.rs", "::", "[fiu]32", "[fiu]64", "Vec3", "Option", "Some%(", "userdata" }
        do
          assert(not string.find(message, leak), message)
        end
      else
        taken += 1
      end
    end
    application.setPaused(false)
    sim.step()
    for _, h in objects do
      if object.isAlive(h) then
        expectFinite(h)
      end
    end
  end
  expect(refused > 1000 and taken > 1000).toBe(true)
end)
