local support = require("./support")
local v, rejects = vector.create, support.rejects

-- Two whole batches of the runtime's, and a part of a third.
local COUNT = 75

local function somewhere(random)
  return v(random:randomRange(-9, 9), random:randomRange(-9, 9), random:randomRange(-9, 9))
end

-- Objects of every standing: free, with a child, under a plain or a stretched parent, under each other, in orbit.
-- With an even seed, the first batch and a half are all free, as in a plain crowd.
local function crowd(seed, isLocked)
  local random, objects, parts = math.newRandom(seed), {}, {}
  local parents = {
    scene.spawn { translation = v(1, 2, 3), rotation = v(10, 20, 30), scale = 2 },
    scene.spawn { rotation = v(0, 40, 0), scale = v(1, -2, 3) },
  }
  for index = 1, COUNT do
    local h = scene.spawn { translation = somewhere(random), rotation = somewhere(random) * 20 }
    local isFree = seed % 2 == 0 and index <= 48
    local standing = if isFree then 10 else random:random(10)
    if standing <= 2 then
      object.setParent(h, parents[standing])
    elseif standing == 3 and index > 1 then
      object.setParent(h, objects[index - 1])
    elseif standing == 4 then
      orbit.start(h, { center = v(0, 1, 0), speed = 30 })
    end
    if not isFree and random:random() < 0.4 then
      local child = scene.spawn { translation = somewhere(random), rotation = somewhere(random) }
      object.setParent(child, h)
      table.insert(parts, child)
    end
    if isLocked then
      sphere.lock(h, vector.zero, 20)
    end
    objects[index] = h
    table.insert(parts, h)
  end
  -- One is in the list twice.
  objects[20] = objects[17]
  return objects, parts
end

local function bitsOf(parts)
  local all = {}
  for index, h in parts do
    all[index] = string.pack("fff", object.getTranslation(h))
      .. string.pack("ffff", object.getRotationQuaternion(h))
      .. string.pack("ffff", object.getRotationQuaternion(h, "parent"))
      .. string.pack("fff", object.getScale(h))
  end
  return all
end

local SPACES = { "global", "parent", "local" }
local AWKWARD = { vector.zero, v(0, 1, 0), v(0, -5, 0), v(1e-20, 0, 0) }

-- Each makes one argument, by a letter: a vector, an angle, a positive number, a space, a factor, another object.
local MAKERS = {
  v = function(random)
    return if random:random() < 0.1 then AWKWARD[random:random(#AWKWARD)] else somewhere(random)
  end,
  a = function(random)
    return ({ 0, 90, random:randomRange(-2, 2), random:randomRange(-900, 900), 3e13 })[random:random(5)]
  end,
  p = function(random)
    return random:randomRange(0.5, 3)
  end,
  s = function(random)
    return SPACES[random:random(3)]
  end,
  f = function(random)
    return if random:random() < 0.7 then 1 else random:random()
  end,
  o = function(random, objects)
    return objects[random:random(#objects)]
  end,
}

local FUNCTIONS = {
  { "object.setTranslation", "vs" },
  { "object.setTranslation", "ppps" },
  { "object.translate", "vs" },
  { "object.translateTo", "vsf" },
  { "object.teleport", "v" },
  { "object.matchTranslation", "os" },
  { "object.resetTranslation", "s" },
  { "object.setRotation", "vs" },
  { "object.rotate", "aaas" },
  { "object.rotateTo", "vsf" },
  { "object.rotateAxisAngle", "vas" },
  { "object.rotateAxisAngle", "pppa" },
  { "object.setRotationAxisAngle", "vas" },
  { "object.rotateToAxisAngle", "vasf" },
  { "object.setRotationQuaternion", "pppps" },
  { "object.rotateQuaternion", "pppps" },
  { "object.rotateToQuaternion", "ppppsf" },
  { "object.setRotationYPR", "aaas" },
  { "object.rotateYPR", "aaas" },
  { "object.rotateToYPR", "aaasf" },
  { "object.rotateAround", "vvs" },
  { "object.lookAt", "vsf" },
  { "object.lookAtWithUp", "vv" },
  { "object.lookAtWithUp", "vvsf" },
  { "object.matchRotation", "os" },
  { "object.resetRotation", "s" },
  { "object.setScale", "ppp" },
  { "object.setUniformScale", "p" },
  { "sphere.lock", "vp" },
  { "sphere.unlock", "" },
  { "sphere.move", "pp" },
  { "sphere.turnToward", "op" },
}

-- Returns a call's arguments after the objects, of which some are lists.
local function argumentsFor(letters, seed, objects)
  local random, arguments = math.newRandom(seed), {}
  for letter in string.gmatch(letters, ".") do
    local isList = random:random() < (if letter == "s" or letter == "f" then 0.15 else 0.75)
    local values = {}
    for index = 1, COUNT do
      values[index] = MAKERS[letter](random, objects)
    end
    table.insert(arguments, if isList then values else values[1])
  end
  return arguments
end

describe("a list gives the bits of the loop", function()
  for _, case in FUNCTIONS do
    local name, letters = case[1], case[2]
    it(`in {name}, with {letters}`, function()
      local module, member = string.match(name, "(%w+)%.(%w+)")
      local call = support.modules[module][member]
      for seed = 1, 8 do
        local listed, listedParts = crowd(seed, module == "sphere")
        local looped, loopedParts = crowd(seed, module == "sphere")
        sim.step()
        call(listed, table.unpack(argumentsFor(letters, seed, listed)))
        local arguments = argumentsFor(letters, seed, looped)
        for index, h in looped do
          local row = {}
          for place, argument in arguments do
            row[place] = if type(argument) == "table" then argument[index] else argument
          end
          call(h, table.unpack(row))
        end
        expect(bitsOf(listedParts), `seed {seed}`).toEqual(bitsOf(loopedParts))
        sim.step()
        expect(bitsOf(listedParts), `seed {seed}, a tick later`).toEqual(bitsOf(loopedParts))
      end
    end)
  end
end)

local function row(count)
  local objects = {}
  for index = 1, count do
    objects[index] = support.spawnAt(index, 0, 0)
  end
  return objects
end

describe("a call with lists", function()
  it("does nothing for no objects", function()
    local h = support.spawnAt(1, 0, 0)
    object.translate({}, {}, "local")
    object.translate({}, 1, 2, 3)
    expect(support.at(h)).toEqual(v(1, 0, 0))
  end)

  it("reaches every one of many, however the list was built", function()
    local objects, backward = row(1500), {}
    for index = #objects, 1, -1 do
      backward[index] = objects[index]
    end
    object.translate(backward, 0, 2, 0)
    for index, point in object.getTranslations(table.freeze(objects)) do
      expect(point).toEqual(v(index, 2, 0))
    end
  end)

  it("refuses lists of other lengths, spare lists and tables that are no lists, and moves nothing", function()
    local objects = row(3)
    rejects({ "argument 2 is a list of 2", "has 3" }, "object.translate", objects, { v(1, 0, 0), v(1, 0, 0) })
    rejects("argument 4, a list, is one too many", "object.translate", objects, v(1, 0, 0), "local", { 1, 2, 3 })
    rejects("y of offset (argument 3) must be a number", "object.translate", objects, { 1, 2, 3 })
    rejects("not a table", "object.translate", objects, { x = 1 })
    rejects("not a table", "object.translate", objects[1], { v(1, 0, 0) })
    rejects("write `self.object`", "object.translate", { object = objects[1] }, v(1, 0, 0))
  end)

  it("stops at a bad item as the loop would, and names it", function()
    for _, bad in { 1, 32, 33, 600, 610 } do
      for phrase, spoil in
        {
          ["was destroyed"] = function(objects)
            objects[bad] = support.removed()
          end,
          ["must be finite"] = function(_, offsets)
            offsets[bad] = v(0, support.NAN, 0)
          end,
          ["1e12"] = function(objects, offsets)
            object.setTranslation(objects[bad], 9e11, 0, 0)
            offsets[bad] = v(9e11, 0, 0)
          end,
        }
      do
        local objects, offsets = row(610), table.create(610, v(0, 1, 0))
        local all = table.clone(objects)
        spoil(objects, offsets)
        support.explains(support.try("object.translate", objects, offsets), `at item {bad} of the list`, phrase)
        for index, point in object.getTranslations(all) do
          expect(point.y).toBe(if index < bad then 1 else 0)
        end
      end
    end
  end)

  for name, rest in { setTranslation = {}, rotateAxisAngle = { 30 }, lookAtWithUp = { v(0, 1, 0) } } do
    it(`stops {name} at a handle whose slot has been reused, at a number, and at a bad vector`, function()
      for _, bad in { 1, 7, 32, 33 } do
        for phrase, spoil in
          {
            ["was destroyed"] = function(objects)
              objects[bad] = support.removed()
              row(3)
            end,
            ["must be an object"] = function(objects)
              objects[bad] = 5
            end,
            ["must be finite"] = function(_, vectors)
              vectors[bad] = v(0, 0, support.NAN)
            end,
          }
        do
          local objects, vectors = row(64), table.create(64, v(0, 3, 4))
          local all = table.clone(objects)
          local before = bitsOf(all)
          spoil(objects, vectors)
          local message = support.try(`object.{name}`, objects, vectors, table.unpack(rest))
          support.explains(message, `at item {bad} of the list`, phrase)
          for index, bits in bitsOf(all) do
            expect(bits ~= before[index], `item {index}`).toBe(index < bad)
          end
        end
      end
    end)
  end
end)

describe("getTranslations", function()
  it("gives what getTranslation does, in each space", function()
    for seed = 1, 2 do
      local objects = crowd(seed, false)
      for _, space in SPACES do
        -- The first reading finds the children out of date, and the second finds them worked out.
        object.translate(objects, 1, 0, 0)
        local first, second = object.getTranslations(objects, nil, space), object.getTranslations(objects, nil, space)
        expect(#first).toBe(COUNT)
        expect(second).toEqual(first)
        for index, h in objects do
          expect(first[index]).toEqual(support.at(h, space))
        end
      end
    end
  end)

  it("refills a shorter or a longer list", function()
    local objects = row(3)
    for _, points in { {}, { "one" }, table.create(50, true) } do
      expect(object.getTranslations(objects, points)).toBe(points)
      expect(points).toEqual { v(1, 0, 0), v(2, 0, 0), v(3, 0, 0) }
    end
  end)

  it("refuses what is no list, and a list that is frozen", function()
    local objects = row(2)
    rejects("must be a list of objects", "object.getTranslations", objects[1])
    rejects({ "at item 2", "must be an object" }, "object.getTranslations", { objects[1], 5 })
    local many = row(40)
    many[9] = support.removed()
    rejects({ "at item 9", "was destroyed" }, "object.getTranslations", many)
    rejects("must be a list to refill", "object.getTranslations", objects, "local")
    expect(function()
      object.getTranslations(objects, table.freeze {})
    end).toThrow("readonly")
  end)
end)
