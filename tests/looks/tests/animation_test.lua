-- Skins, morph targets, fades, layers, blends and reaching.
local gltf, support = require("./gltf"), require("./support")
local place, save, seen, show, v = support.place, support.save, support.seen, support.show, vector.create
local BLACK, WHITE = support.BLACK, support.WHITE

beforeEach(support.stage)

-- The square hangs on the bone `b`. Its clips hold the bones `a` and `b` at a height, or raise them in a second.
local function rig()
  local model =
    gltf { { name = "root", children = { 1, 2, 3 } }, { name = "a" }, { name = "b" }, { name = "sail", mesh = 0 } }
  model:skin(3, { 2 }, table.create(16, 0), table.create(16, 0.25))
  for _, clip in { { "low", 2, 2 }, { "high", 10, 10 }, { "rise", 0, 6 } } do
    model:animate(clip[1], 1, "translation", { 0, 1 }, { 0, clip[2], 0, 0, clip[3], 0 })
    local channels = model.doc.animations[#model.doc.animations].channels
    channels[2] = { sampler = 0, target = { node = 2, path = "translation" } }
  end
  return model
end

local function heightsAfter(h, seconds)
  sim.advance(seconds)
  return { place(h, "a").y, place(h, "b").y }
end

describe("a skin", function()
  local function random(size)
    return v(math.random() * 2 - 1, math.random() * 2 - 1, math.random() * 2 - 1) * size
  end

  local function listed(...)
    local numbers = {}
    for _, each in { ... } do
      table.move({ each.x, each.y, each.z }, 1, 3, #numbers + 1, numbers)
    end
    return numbers
  end

  local function randomTurn()
    local axis, half = vector.normalize(random(1)), math.random() * math.pi
    axis *= math.sin(half)
    return { axis.x, axis.y, axis.z, math.cos(half) }
  end

  local function randomNode(children)
    return {
      translation = listed(random(1.5)),
      rotation = randomTurn(),
      scale = listed(vector.one + random(0.3)),
      children = children,
    }
  end

  local function apply(node, point)
    local axis, scaled = v(table.unpack(node.rotation, 1, 3)), point * v(table.unpack(node.scale))
    local twice = 2 * vector.cross(axis, scaled)
    return scaled + node.rotation[4] * twice + vector.cross(axis, twice) + v(table.unpack(node.translation))
  end

  -- The specification: a vertex, after its morph targets, goes to the sum over its joints of weight * the joint's
  -- global transform * its inverse bind matrix * the vertex. The transform of the mesh's own node is ignored.
  for seed = 1, 6 do
    it(`puts vertices where the specification's formula does, with seed {seed}`, function()
      math.randomseed(seed)
      local nodes = { randomNode { 1, 4 }, randomNode { 2 }, randomNode { 3 }, randomNode(), randomNode() }
      local model, binds, matrices = gltf(nodes), {}, {}
      for joint = 1, 4 do
        binds[joint] = randomNode()
        local origin = apply(binds[joint], vector.zero)
        for column, axis in { v(1, 0, 0), v(0, 1, 0), v(0, 0, 1), vector.zero } do
          local part = apply(binds[joint], axis) - if column < 4 then origin else vector.zero
          table.move({ part.x, part.y, part.z, column // 4 }, 1, 4, #matrices + 1, matrices)
        end
      end
      local points, offsets, joints, weights = {}, {}, {}, {}
      for vertex = 1, 8 do
        points[vertex], offsets[vertex] = random(2), random(1)
        local one, two = math.random(), math.random()
        for slot, weight in { one * two, one * (1 - two), (1 - one) * two, (1 - one) * (1 - two) } do
          table.insert(joints, (slot + vertex) % 4)
          table.insert(weights, weight)
        end
      end
      model.primitive.attributes = { POSITION = model:floats("VEC3", listed(table.unpack(points))) }
      model.primitive.targets = { { POSITION = model:floats("VEC3", listed(table.unpack(offsets))) } }
      model.primitive.mode, model.primitive.indices, nodes[5].mesh, nodes[5].weights = 0, nil, 0, { 0.5 }
      model:skin(4, { 0, 1, 2, 3 }, joints, weights, matrices)
      local turn = randomTurn()
      model:animate("bend", 2, "rotation", { 0, 0.1 }, { 0, 0, 0, 1, table.unpack(turn) })
      local h = show(model, { model = { file = "it", animation = "bend", loop = false } })
      nodes[3].rotation = turn

      -- From two sides, so that depth counts too. A pixel is 5 cm.
      for _, yaw in { 0, 90 } do
        object.setRotation(h, 0, yaw, 0)
        sim.step(8)
        local picture = sim.screenshot(400, 400)
        for vertex, point in points do
          local at = vector.zero
          for slot = 4 * vertex - 3, 4 * vertex do
            local moved = apply(binds[joints[slot] + 1], point + offsets[vertex] * 0.5)
            for joint = joints[slot] + 1, 1, -1 do
              moved = apply(nodes[joint], moved)
            end
            at += moved * weights[slot]
          end
          at = if yaw == 0 then at else v(at.z, at.y, -at.x)
          expect({ vertex, seen(at.x * 10 / (10 - at.z), at.y * 10 / (10 - at.z), picture) }).toEqual { vertex, WHITE }
        end
        expect(support.find(picture).count, "more is drawn than the points").toBeAtMost(4 * #points)
      end
    end)
  end

  it("is seen wherever its bones take it, and carries what is hung on them", function()
    local h = show(rig(), { translation = v(0, -500, 0) })
    local sword = scene.spawn { translation = v(1, 0, 0) }
    object.setParent(sword, object.findChild(h, "b"))
    expect(seen(0, 0)).toBe(BLACK)
    object.setTranslation(object.findChild(h, "b"), 0, 0, 0)
    expect({ seen(0, 0), v(object.getTranslation(sword)) }).toEqual { WHITE, v(1, 0, 0) }
  end)

  it("casts its shadow from where it is posed", function()
    support.sky { sun = { color = "#ffffff", direction = v(0, 0, 1) } }
    support.wall("matte")
    local model = rig()
    model.material.pbrMetallicRoughness.baseColorFactor = { 1, 0, 0, 1 }
    local h = show(model, { translation = v(0, 0, 12), model = { file = "it", animation = "high" } })
    sim.step(2)
    assert(
      seen(0, 4).y < 10 and seen(0, 0).y > 100,
      `{seen(0, 4)} in the shadow of {place(h, "b")}, and {seen(0, 0)} below`
    )
  end)

  it("is drawn in as many calls for many copies as for one, each in its own pose", function()
    local function spawn(x, clip)
      scene.spawn { model = { file = "it", animation = clip }, translation = v(x, -2, 0), scale = 0.25 }
      sim.step(2)
    end
    save { ["assets/it.glb"] = rig():glb() }
    spawn(-4, "low")
    local calls = support.shoot().drawCalls
    for _ = 1, 20 do
      spawn(4, "high")
    end
    expect({ seen(-4, 2), seen(4, 2), support.shoot().drawCalls }).toEqual { BLACK, WHITE, calls }
  end)
end)

describe("a morph target", function()
  local function sliding()
    local model = gltf { { name = "sail", mesh = 0, scale = { 0.25, 0.25, 0.25 } } }
    local function target(x, y)
      return { POSITION = model:floats("VEC3", { x, y, 0, x, y, 0, x, y, 0, x, y, 0 }) }
    end
    model.primitive.targets = { target(16, 0), target(0, 16) }
    model.doc.meshes[1].weights, model.doc.meshes[1].extras = { 0.25, 0 }, { targetNames = { "right", "up" } }
    model:animate("rise", 0, "weights", { 0, 1 }, { 0, 0, 0, 1 })
    return model
  end

  it("starts at the file's weight, and is set by name", function()
    local h = show(sliding())
    expect({ object.getMorph(h, "right"), (support.blot()) }).toBeNear { 0.25, v(1, 0, 0) }
    object.setMorph(h, "up", -1)
    expect((support.blot())).toBeNear(v(1, -4, 0))
    support.refuses("`right`", object.setMorph, h, "rigth", 1)
  end)

  it("is animated", function()
    local h = show(sliding(), { model = { file = "it", animation = "rise" } })
    sim.advance(0.5)
    expect({ object.getMorph(h, "up"), (support.blot()) }).toBeNear { 0.5, v(0, 2, 0) }
  end)
end)

describe("playAnimation", function()
  local h

  beforeEach(function()
    h = show(rig(), { model = { file = "it", animation = "low" } })
    sim.step()
  end)

  it("fades from what its layer showed, even in the middle of a fade", function()
    object.playAnimation(h, "high", { fade = 1 })
    expect(heightsAfter(h, 0.25)).toBeNear { 4, 4 }
    object.playAnimation(h, "low", { fade = 0.5 })
    expect(heightsAfter(h, 0.25)).toBeNear { 4, 4 } -- halfway from 6 to 2
    expect(heightsAfter(h, 0.25)).toBeNear { 2, 2 }
  end)

  it("lays a higher layer over a lower, by its weight and within its mask", function()
    object.playAnimation(h, "high", { layer = 2, weight = 0.5, mask = "b" })
    expect(heightsAfter(h, 0.1)).toBeNear { 2, 6 }
    object.stopAnimation(h, { layer = 2, fade = 1 })
    expect(heightsAfter(h, 0.5)).toBeNear { 2, 4 }
    support.refuses("`root`", object.playAnimation, h, "high", { mask = "rot" })
  end)

  it("tells of a clip's end once, in its tick; layer 1 then holds it, and a higher one lets go", function()
    local ends, start = {}, application.getTick()
    object.addBehaviour(h, "hooks").on = {
      onAnimationEnd = function(name)
        table.insert(ends, { name, application.getTick() - start })
      end,
    }
    object.playAnimation(h, "rise", { loop = false, speed = 2 })
    object.playAnimation(h, "high", { loop = false, layer = 3 })
    expect(heightsAfter(h, 3)).toBeNear { 6, 6 }
    expect(ends).toEqual { { "rise", 30 }, { "high", 60 } }
  end)

  it("says what is playing", function()
    object.playAnimation(h, "rise", { phase = 0.5 })
    sim.advance(0.75)
    expect({ object.getAnimation(h) }).toBeNear { "rise", 0.25 }
    expect({ object.getAnimationLength(h, "rise"), object.getAnimation(h, 2) }).toEqual { 1 }
  end)

  it("takes animations from other files, and one alone by its file's name", function()
    local other = gltf { { name = "a" } }
    other:animate("mixamo.com", 0, "translation", { 0 }, { 0, -3, 0 })
    save { ["assets/moves/duck.glb"] = other:glb() }
    h = scene.spawn { model = { file = "it", animations = { "moves/duck.glb" }, animation = "duck" } }
    expect(heightsAfter(h, 0.1)).toBeNear { -3, 0 }
  end)
end)

describe("std:animator", function()
  it("blends a descendant's model's clips by speed, and layers its own over them", function()
    local clips = {
      hop = { fade = 0, parts = { a = { translation = { v(0, -1, 0) } } } },
      rise = { loops = false, fade = 0, mask = "b" },
    }
    local given = { blend = { low = 0, high = 4 }, measuresSpeed = false, speed = 1, clips = clips }
    save { ["assets/it.glb"] = rig():glb() }
    local h = scene.spawn { behaviours = { ["std:animator"] = given }, children = { body = { model = "it" } } }
    local animator = object.getBehaviour(h, "std:animator")
    expect(heightsAfter(h, 0.1)).toBeNear { 4, 4 }
    animator:play("hop")
    animator:play("rise")
    expect(heightsAfter(h, 0.5)).toBeNear { -1, 3 }
    animator:stop("hop")
    expect(heightsAfter(h, 1)).toBeNear { 4, 4 }
  end)
end)

describe("reach", function()
  local arm, hand

  beforeEach(function()
    local elbow = { translation = v(0, -3, 0), children = { hand = { translation = v(0, -4, 0) } } }
    arm = scene.spawn { children = { elbow = elbow } }
    hand = object.findChild(arm, "hand")
  end)

  it("brings a hand to a point, with the elbow toward the pole, for one tick", function()
    object.reach(hand, 5, 0, 0, { pole = v(0, 0, 9), rotation = v(0, 30, 0) })
    sim.step()
    expect({ place(arm, "hand"), place(arm, "elbow"), v(object.getRotation(hand)) }).toBeNear(
      { v(5, 0, 0), v(1.8, 0, 2.4), v(0, 30, 0) },
      1e-3
    )
    sim.step()
    expect(place(arm, "hand")).toBeNear(v(0, -7, 0))
  end)

  it("points straight at what is too far, and goes part of the way by weight", function()
    object.reach(hand, 70, 0, 0, { weight = 0.5 })
    expect(place(arm, "hand")).toBeNear(v(1, -1, 0) * 7 / math.sqrt(2), 1e-2)
    support.refuses("no grandparent", object.reach, object.findChild(arm, "elbow"), 0, 0, 0)
  end)
end)
