local t = require("./support")

local v, G = vector.create, t.G

local function jointed(place, joint, mass, size)
  local keys = { collider = { box = size or v(0.1, 0.1, 0.1) }, body = { mass = mass or 1 }, joints = { it = joint } }
  return t.probed("body", place, keys)
end

local function stateOf(h, name)
  return (dynamics.getJoint(h, name or "it"))
end

local function forceOn(h, name)
  return (select(2, dynamics.getJoint(h, name or "it")))
end

-- The mean seconds of play from one upward crossing of zero to the next.
local function periodOf(measure, ticks)
  local crossings, last = {}, measure()
  for _ = 1, ticks do
    sim.step()
    local now = measure()
    if last < 0 and now >= 0 then
      table.insert(crossings, application.getTotalFrameTime() - now / (now - last) * application.getLastFrameTime())
    end
    last = now
  end
  return (crossings[#crossings] - crossings[1]) / (#crossings - 1)
end

local function door(joint)
  t.box(v(-0.55, 1, 0), v(0.2, 2, 0.3), nil, { name = "frame" })
  local hinge = t.with({ type = "hinge", to = "frame", at = v(-0.5, 0, 0), axis = t.Y, limits = { -90, 90 } }, joint)
  return jointed(v(0, 1, 0), hinge, 20, v(1, 2, 0.1))
end

describe("a pendulum of 2 m has a period of 2.84 s", function()
  local place = v(0.1, -math.sqrt(3.99), 0)
  for name, joint in
    {
      hinge = { type = "hinge", at = -place, axis = t.Z },
      ball = { type = "ball", at = -place },
      rope = { type = "rope", toAt = vector.zero, length = 2 },
    }
  do
    for _, scale in { 1, 0.25, 4 } do
      it(`on a {name}, at a time scale of {scale}`, function()
        application.setTimeScale(scale)
        local bob = jointed(place, joint)
        local period = periodOf(function()
          return t.at(bob).x
        end, 600 // scale)
        expect(period).toBeNear(2 * math.pi * math.sqrt(2 / G), 0.015)
        expect(vector.magnitude(t.at(bob))).toBeNear(2, 0.005)
      end)
    end
  end
end)

it("a spring sags by its load over its stiffness, and has the period of its mass", function()
  local damped = jointed(v(5, -1, 0), { type = "spring", toAt = v(5, 0, 0), stiffness = 50, damping = 10 }, 2)
  local free = jointed(v(0, -1, 0), { type = "spring", toAt = vector.zero, stiffness = 50, damping = 0 }, 2)
  local period = periodOf(function()
    return t.velocity(free).y
  end, 360)
  expect(period).toBeNear(2 * math.pi * math.sqrt(2 / 50), 0.01)
  expect(stateOf(damped)).toBeNear(1 + 2 * G / 50, 0.01)
  expect(forceOn(damped)).toBeNear(2 * G, 0.5)
end)

describe("a door", function()
  for _, way in { 1, -1 } do
    it(`that is kicked stops at {90 * way} degrees, and stays on its hinge`, function()
      local leaf, widest = door(), 0
      dynamics.addImpulseAt(leaf, v(0, 0, -40 * way), v(0.5, 1, 0))
      for _ = 1, 120 do
        sim.step()
        widest = math.max(widest, stateOf(leaf) * way)
      end
      expect(widest).toBeNear(90, 1)
      expect(t.at(leaf)).toBeNear(v(-0.5, 1, -0.5 * way), 0.02)
    end)
  end

  it("is driven at its motor's speed, and keeps its zero when it gets another motor", function()
    local leaf = door { motor = { speed = 30 } }
    sim.advance(2)
    expect(stateOf(leaf)).toBeNear(60, 0.5)
    local closing = { type = "hinge", to = "frame", at = v(-0.5, 0, 0), limits = { 0, 90 }, motor = { speed = -90 } }
    dynamics.setJoint(leaf, "it", closing)
    sim.advance(2)
    expect(t.at(leaf)).toBeNear(v(0, 1, 0), 0.01)
  end)

  it("goes with a frame that a script moves, and with a shift of the world", function()
    local leaf = door { limits = { 0, 0 } }
    local pinned = jointed(v(9, 0, 0), { type = "fixed" })
    sim.advance(3)
    t.each(60, function()
      object.translate(scene.find("frame"), 0, 0.05, 0)
    end)
    scene.shift(0, 0, 5)
    sim.advance(1)
    expect({ t.at(leaf), t.at(pinned) }).toBeNear({ v(0, 4, 5), v(9, 0, 5) }, 0.01)
  end)

  it("falls when its frame is destroyed, or its joint is taken away", function()
    local leaf, pinned = door(), jointed(v(9, 0, 0), { type = "fixed" })
    sim.advance(3)
    scene.destroy(scene.find("frame"))
    dynamics.setJoint(pinned, "it", nil)
    expect({ stateOf(leaf) == nil, stateOf(pinned) == nil }).toEqual { true, true }
    sim.advance(1)
    expect({ t.at(leaf).y, t.at(pinned).y }).toBeNear({ 1 - G / 2, -G / 2 }, 0.1)
  end)
end)

it("a slider's motor lifts no more than its force, up to its limit", function()
  local function lift(x, force)
    return jointed(v(x, 0, 0), { type = "slider", limits = { -1, 2 }, motor = { speed = 1, force = force } }, 10)
  end
  local strong, weak = lift(0, 120), lift(5, 80)
  sim.advance(4)
  expect({ stateOf(strong), stateOf(weak) }).toBeNear({ 2, -1 }, 0.01)
end)

it("`at` grows with the object's scale, as its collider does", function()
  local hinge = { type = "hinge", at = v(-0.5, 0, 0), axis = t.Z }
  local keys = { scale = v(4, 0.2, 0.2), collider = { box = v(1, 1, 1) }, body = { drag = 3 }, joints = { it = hinge } }
  local beam = scene.spawn(keys)
  sim.advance(10)
  expect(t.at(beam)).toBeNear(v(-2, -2, 0), 0.05)
end)

it("a bridge of ten planks holds ten times a plank's weight", function()
  local planks = {}
  for index = 1, 10 do
    local hinge = { type = "hinge", to = planks[index - 1], at = v(-0.5, 0, 0), axis = t.Z, breaksAt = 1e5 }
    planks[index] = jointed(v(index - 0.5, 0, 0), hinge, 20, v(0.95, 0.1, 2))
  end
  dynamics.setJoint(planks[10], "bank", { type = "hinge", at = v(0.5, 0, 0), axis = t.Z })
  local load = t.crate(v(4.5, 0.6, 0), { mass = 200 })
  sim.advance(10)
  t.between(t.at(load).y, -0.1, 0.56)
  for _, plank in planks do
    local gap = vector.magnitude(t.at(plank) - t.at(planks[5]))
    t.between(gap, 0, 5.03)
    t.between(forceOn(plank), 2000, 1e5)
  end
end)

describe("a rope", function()
  local function hang(mass, breaksAt, drop)
    local rope = { type = "rope", toAt = v(mass, 2, 0), length = 2 + (drop or 0), breaksAt = breaksAt }
    local weight, broken = jointed(v(mass, 0, 0), rope, mass), {}
    t.on(weight, "onJointBroken", function(name)
      table.insert(broken, name)
    end)
    return weight, broken
  end

  it("of 500 N bears 45 kg, and breaks once under 55", function()
    local light, lightBreaks = hang(45, 500)
    local heavy, heavyBreaks = hang(55, 500)
    sim.advance(3)
    expect({ lightBreaks, heavyBreaks }).toEqual { {}, { "it" } }
    expect(forceOn(light)).toBeNear(45 * G, 1)
    expect(t.at(light).y).toBeNear(0, 0.01)
    t.between(t.at(heavy).y, -45, -40)
  end)

  it("breaks at a jerk, in whichever part of a tick that comes", function()
    for step = 0, 9 do
      local _, broken = hang(10, 1000, 1 + step / 100)
      sim.advance(1)
      expect(broken).toEqual { "it" }
    end
  end)

  it("bears nothing while it is slack, though its body is struck and slides on a floor", function()
    t.floor()
    local crate = jointed(v(0, 1, 0), { type = "rope", toAt = v(0, 3, 0), length = 20, breaksAt = 1 }, 50, v(1, 1, 1))
    dynamics.setLinearVelocity(crate, 4, -5, 0)
    sim.advance(2)
    expect(forceOn(crate)).toBe(0)
  end)
end)

it("a joint does not bear what the floor does", function()
  t.floor { friction = 0 }
  local slider = jointed(v(0, 2, 0), { type = "slider", breaksAt = 100 }, 50, v(1, 1, 1))
  sim.advance(2)
  expect(t.at(slider).y).toBeNear(0.5, 0.01)
  t.between(forceOn(slider), 0, 10)
end)

describe("a character", function()
  local function walker(place, velocity, options)
    local own = t.probed("walker", place, { collider = { capsule = { 0.4, 1.8 } } })
    local fall = 0
    t.on(own, "onEnterFrame", function(dt)
      local _, left = dynamics.moveAndSlide(own, velocity + v(0, fall - G * dt, 0), options)
      fall = left
    end)
    return own
  end

  it("pushes a crate of 20 kg along, but not one of a tonne, and nothing if it has no mass", function()
    t.floor()
    local moved = {}
    for index, masses in { { 80, 20 }, { 80, 1000 }, { 0, 20 } } do
      walker(v(0, 0.91, 5 * index), v(2, 0, 0), { mass = masses[1] })
      moved[index] = t.crate(v(1, 0.5, 5 * index), { mass = masses[2], turns = false })
    end
    sim.advance(3)
    t.between(t.at(moved[1]).x, 5.5, 7.1)
    expect({ t.at(moved[2]).x, t.at(moved[3]).x }).toBeNear({ 1, 1 }, 0.02)
  end)

  for weight, angle in { [40] = -15, [160] = 15 } do
    it(`of 80 kg tips a see-saw with {weight} kg on its other end to {angle} degrees`, function()
      local plank = jointed(vector.zero, { type = "hinge", axis = t.Z, limits = { -15, 15 } }, 20, v(6, 0.2, 2))
      jointed(v(-2, -0.3, 0), { type = "fixed", to = plank }, weight)
      local rider = walker(v(2, 1.01, 0), vector.zero)
      sim.advance(4)
      expect(stateOf(plank)).toBeNear(angle, 0.5)
      expect((dynamics.getGround(rider))).toBe(plank)
      expect(forceOn(plank)).toBeNear((100 + weight) * G, 0.35 * (100 + weight) * G)
    end)
  end
end)

it("a save changes a joint where it hangs, and takes one away", function()
  local function save(joints)
    sim.save("scenes/main.toml", `[objects.lift]\nbody = \{\}\n{joints}`)
    sim.advance(2)
  end
  sim.load("main")
  save('joints.it = { type = "slider", limits = [-1, 0] }')
  save('joints.it = { type = "slider", limits = [-2, 0] }')
  expect(t.at(scene.find("lift")).y).toBeNear(-2, 0.01)
  save("")
  t.between(t.at(scene.find("lift")).y, -30, -20)
end)

it("a bad joint is refused with its cause, and makes nothing", function()
  local body, gone = t.crate(vector.zero), scene.spawn {}
  local part = scene.spawn { collider = { sphere = 1 } }
  object.setParent(part, body)
  scene.destroy(gone)
  for cause, joint in
    {
      ["no object named `nobody`"] = { type = "fixed", to = "nobody" },
      ["was destroyed"] = { type = "fixed", to = gone },
      ["on one body"] = { type = "fixed", to = part },
      ["must not be zero"] = { type = "hinge", axis = vector.zero },
      ["wrong way round"] = { type = "hinge", limits = { 90, -90 } },
      ["from -180 to 180"] = { type = "hinge", limits = { 0, 270 } },
      ["takes no `motor`"] = { type = "ball", motor = { speed = 1 } },
      ["did you mean `hinge`"] = { type = "hing" },
      ["needs `type`"] = {},
    }
  do
    t.rejects(cause, dynamics.setJoint, body, "it", joint)
    expect(stateOf(body)).toBe(nil)
  end
  t.rejects("has no body", scene.spawn, { joints = { it = { type = "ball" } } })
end)
