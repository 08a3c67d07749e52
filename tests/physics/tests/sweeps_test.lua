local t = require("./support")

local v, O, X, Y = vector.create, vector.zero, t.X, t.Y
local SWEPT = { sphere = 0.02, swept = true }

local function target(name, place, key, shape)
  return scene.spawn { name = name, translation = place, [key or "sensor"] = shape or { box = { 0.1, 1, 1 } } }
end

-- A swept sensor that has been through a tick.
local function settled(place, name)
  local h = t.sensor(name or "shot", place, SWEPT)
  t.notes()
  return h
end

describe("a 300 m/s bullet hits a 0.1 m trigger exactly once, whatever the phase", function()
  -- It goes 5 m in a tick. Some of these end a tick inside the trigger, or just touching it.
  local PHASES = { -0.071, -0.07, -0.05, 0, 0.05, 0.07, 0.071, 0.5, 1.3, 2.5, 4.4 }
  local TRIGGERS = {
    box = { "sensor", { box = { 0.1, 1, 1 } } },
    sphere = { "sensor", { sphere = 0.05 } },
    capsule = { "sensor", { capsule = { 0.05, 1 } } },
    collider = { "collider", { box = { 0.1, 1, 1 } } },
    mesh = { "collider", { mesh = { vertices = { v(0, -1, -1), v(0, -1, 1), Y }, triangles = { { 1, 2, 3 } } } } },
  }
  for _, mover in { "script", "body", "parent" } do
    for kind, trigger in TRIGGERS do
      it(`moved by its {mover}, at a {kind}`, function()
        t.weightless()
        target("it", X * 15, trigger[1], trigger[2])
        for _, phase in PHASES do
          local shot = t.sensor("shot", X * phase, SWEPT)
          local moved = if mover == "parent" then scene.spawn {} else shot
          if mover == "body" then
            dynamics.setBody(shot, { velocity = X * 300 })
          else
            object.setParent(shot, if moved ~= shot then moved else nil, true)
            t.on(moved, "onEnterFrame", function(dt)
              object.translate(moved, X * 300 * dt)
            end)
          end
          expect(`{phase}: {t.notes(7)}`).toBe(`{phase}: shot+it shot-it`)
          scene.destroy(moved)
        end
      end)
    end
  end
end)

describe("a sweep", function()
  it("is only for a sensor that asks", function()
    target("it", X * 2)
    local h = t.sensor("slow", O)
    sim.step()
    object.translate(h, X * 5)
    expect(t.notes(2)).toBe("")
  end)

  it("is as wide as the sensor, and as long as the way", function()
    target("grazed", v(2, 0.51, 0))
    target("beside", v(3, 0.53, 0))
    target("behind", X * -0.08)
    target("beyond", X * 5.08)
    object.translate(settled(O), X * 5)
    expect(t.notes()).toBe("shot+grazed")
  end)

  it("ends what it passed through a tick later, though it stops", function()
    target("it", X * 2)
    object.translate(settled(O), X * 5)
    expect({ t.notes(), t.notes(), t.notes() }).toEqual({ "shot+it", "shot-it", "" })
  end)

  it("keeps what it stops in, until the tick in which it leaves", function()
    target("it", X * 5)
    local shot = settled(O)
    object.translate(shot, X * 5)
    expect(t.notes(5)).toBe("shot+it")
    object.translate(shot, X * 5)
    expect({ t.notes(), t.notes(3) }).toEqual({ "shot-it", "" })
  end)

  it("meets things in the order of its path, ahead of older pairs", function()
    t.sensor("a", Y * 9)
    local b = target("b", Y * 20)
    target("far", X * 4)
    target("near", X, "collider")
    target("middle", X * 2)
    object.translate(settled(O), X * 5)
    object.setTranslation(b, Y * 9)
    expect(t.notes()).toBe("shot+near shot+middle shot+far a+b")
  end)

  it("stops at the nearest thing if that destroys it", function()
    target("far", X * 4)
    target("near", X)
    local shot = settled(O)
    t.on(shot, "onOverlapBegin", function()
      scene.destroy(shot)
    end)
    object.translate(shot, X * 5)
    expect(t.notes(3)).toBe("shot+near")
  end)

  it("gives a target to the bullet that gets there first", function()
    t.on(target("it", O), "onOverlapBegin", function()
      scene.destroy(scene.find("it"))
    end)
    local old, young = settled(v(-4, 0.2, 0), "old"), settled(X, "young")
    object.translate(old, X * 5)
    object.translate(young, X * -5)
    expect(t.notes()).toBe("it+young young+it young-it")
  end)

  it("meets another sweep only if both are there at once", function()
    local a, b, c = settled(X * -2, "a"), settled(Y * -2, "b"), settled(t.Z * -1, "c")
    object.translate(a, X * 4)
    object.translate(b, Y * 4)
    object.translate(c, t.Z * 4)
    expect(t.notes()).toBe("a+b b+a")
  end)

  it("is a straight line, however the script went", function()
    target("detour", Y * 5)
    target("between", X * 2)
    local shot = settled(O)
    object.setTranslation(shot, Y * 5)
    scene.findInSphere(O, 1)
    object.setTranslation(shot, X * 5)
    expect(t.notes()).toBe("shot+between")
  end)

  it("starts afresh at a teleport", function()
    target("skipped", X * 2)
    target("passed", X * 7)
    local shot = settled(O)
    object.teleport(shot, X * 5)
    object.translate(shot, X * 5)
    expect(t.notes()).toBe("shot+passed")
  end)

  it("starts afresh at an ancestor's teleport", function()
    target("it", X * 2)
    local parent = scene.spawn {}
    object.setParent(settled(O), parent, true)
    object.teleport(parent, X * 5)
    expect(t.notes(2)).toBe("")
  end)

  it("leaves out the placing of a new object", function()
    target("it", X * 2)
    object.setTranslation(t.sensor("shot", O, SWEPT), X * 5)
    expect(t.notes(2)).toBe("")
  end)

  it("covers the first move of a body", function()
    target("it", X * 2)
    t.probed("shot", O, { sensor = SWEPT, body = { velocity = X * 300 } })
    expect(t.notes()).toBe("shot+it")
  end)

  for _, handler in { "onEnterFrame", "onLateFrame" } do
    it(`covers the first move of a bullet fired in {handler}`, function()
      target("it", X * 2)
      local gun = scene.spawn {}
      t.on(gun, handler, function()
        local shot = t.sensor("shot", O, SWEPT)
        t.on(shot, "onEnterFrame", function()
          object.translate(shot, X * 5)
        end)
        scene.destroy(gun)
      end)
      expect(t.notes(5)).toBe("shot+it shot-it")
    end)
  end

  it("does not reach back to before the sensor was swept", function()
    target("it", X * 2)
    local h = settled(O)
    dynamics.setSensor(h, { sphere = 0.02 })
    object.translate(h, X * 5)
    sim.step(5)
    dynamics.setSensor(h, SWEPT)
    expect(t.notes(2)).toBe("")
  end)

  it("passes over ignored layers", function()
    target("it", X * 2, "sensor", { sphere = 1, ignores = { "default" } })
    object.translate(settled(O), X * 5)
    expect(t.notes(2)).toBe("")
  end)
end)
