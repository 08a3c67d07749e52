local support = require("./support")
local at, rejects, spawn, turned = support.at, support.rejects, support.spawn, support.turned
local v = vector.create
local X, Y, Z = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1)

describe("axes and angles:", function()
  it("an object faces -Z, with +X to its right and +Y up", function()
    local h = spawn()
    expect(v(object.getDirection(h))).toBeNear(-Z)
    expect(support.axes(h)).toBeNear({ X, Y, Z })
  end)

  it("turns are right-handed, in degrees", function()
    expect(v(object.getYAxis(spawn { rotation = { 90, 0, 0 } }))).toBeNear(Z)
    expect(v(object.getZAxis(spawn { rotation = { 0, 90, 0 } }))).toBeNear(X)
    expect(v(object.getXAxis(spawn { rotation = { 0, 0, 90 } }))).toBeNear(Y)
  end)

  it("Euler angles mean Ry * Rx * Rz", function()
    local axes = support.axes(spawn { rotation = { 20, 50, -70 } })
    for index, axis in { X, Y, Z } do
      expect(axes[index]).toBeNear(turned(turned(turned(axis, Z, -70), X, 20), Y, 50))
    end
  end)

  it("yaw and roll read in -180..180, and pitch in -90..90", function()
    for _, case in
      {
        { v(10, 270, -200), v(10, -90, 160) },
        { v(120, 10, 20), v(60, -170, -160) },
        { v(-80, 179, 725), v(-80, 179, 5) },
      }
    do
      expect(v(object.getRotation(spawn { rotation = case[1] }))).toBeNear(case[2], 1e-3)
    end
  end)

  it("the angles read at and near a pitch of 90 give the same rotation back", function()
    for _, pitch in { 90, -90, 89.99, -89.9 } do
      local h = spawn { rotation = { pitch, 40, 15 } }
      local angles = v(object.getRotation(h))
      expect(angles.x).toBeNear(pitch, 0.02)
      expect(support.axes(spawn { rotation = angles })).toBeNear(support.axes(h), 1e-3)
    end
  end)

  it("quaternions are x, y, z, w", function()
    local x, y, z, w = object.getRotationQuaternion(spawn { rotation = { 0, 60, 0 } })
    expect({ x, y, z, w }).toBeNear({ 0, 0.5, 0, math.sqrt(0.75) })
  end)

  it("Lua's own trigonometry stays in radians", function()
    expect({ math.sin(math.pi / 2), math.acos(-1) }).toBeNear({ 1, math.pi })
  end)
end)

describe("values:", function()
  it("x, y, z may be one vector, and results are plain numbers", function()
    local a, b = spawn(), spawn()
    object.rotateAround(a, 1, 2, 3, 10, 20, 30, "global")
    object.rotateAround(b, v(1, 2, 3), 10, 20, 30, "global")
    expect({ object.getTranslation(b) }).toEqual({ object.getTranslation(a) })
    object.setTranslation(a, v(1, 2, 3))
    expect({ object.getTranslation(a) }).toEqual({ 1, 2, 3 })
  end)

  it("a handle compares with == and works as a key", function()
    local h = spawn { name = "a" }
    expect(scene.find("a") == h).toBe(true)
    expect(({ [h] = "found" })[scene.find("a")]).toBe("found")
    expect(spawn()).never.toBe(h)
  end)

  it("a handle is never reused", function()
    local seen = {}
    for _ = 1, 300 do
      local h = support.removed()
      expect(seen[h]).toBe(nil)
      seen[h] = true
    end
    spawn()
    for h in seen do
      expect(object.isAlive(h)).toBe(false)
    end
  end)

  it("the world holds 32-bit floats", function()
    expect((object.getTranslation(support.spawnAt(2 ^ 24 + 1, 0, 0)))).toBe(2 ^ 24)
  end)

  it("spaces are strings, so a call that Lua cut short is an error with advice", function()
    expect({ object.kGlobalSpace, object.kParentSpace, object.kLocalSpace }).toEqual({ "global", "parent", "local" })
    local h, prey = spawn(), support.spawnAt(1, 2, 3)
    rejects("vector.create", "object.lookAt", h, object.getTranslation(prey), object.kGlobalSpace, 0.1)
    rejects("kLocalSpace", "object.translate", h, 1, 2, 3, 0)
    expect(at(h)).toBe(vector.zero)
  end)
end)

describe("text:", function()
  it("may have a BOM and CRLF", function()
    local bom = utf8.char(0xFEFF)
    expect(support.save {
      ["lib/windows.lua"] = bom .. 'local word = "né"\r\nreturn word\r\n',
      ["prefabs/windows.toml"] = bom .. 'name = "né"\r\nscale = 2\r\n',
    }).toBe("")
    expect({ require("windows"), object.getName(spawn("windows")) }).toEqual({ "né", "né" })
  end)

  for name, text in { ["Latin-1"] = "-- caf\233\nreturn {}", ["UTF-16"] = "\255\254a\0=\0b\0" } do
    it(`in {name} is an error that says so`, function()
      for _, path in { "behaviours/foreign.lua", "prefabs/foreign.toml" } do
        support.explains(support.save { [path] = text }, `api/{path}`, "UTF-8")
      end
    end)
  end
end)

describe("Luau:", function()
  it("has types, continue, += and vectors", function()
    support.save {
      ["lib/dialect.luau"] = [[
        local sum: vector = vector.zero
        for i = 1, 4 do
          if i == 2 then continue end
          sum += vector.one * i
        end
        return sum]],
    }
    expect(require("dialect")).toBe(v(8, 8, 8))
  end)

  for _, case in
    {
      { "goto done", "continue" },
      { "::done::", "continue" },
      { "local a = 6 & 3", "bit32.band" },
      { "local a = 6 | 3", "bit32.bor" },
      { "local a = 1 << 3", "bit32.lshift" },
      { "local a <const> = 1", "plain `local`" },
      { "local a <close> = nil", "plain `local`" },
    }
  do
    it(`says what to write for {case[1]}`, function()
      local message = support.save { ["behaviours/modern.lua"] = `local M = \{}\n{case[1]}\nreturn M` }
      support.explains(message, "api/behaviours/modern.lua:2", case[2])
    end)
  end
end)
