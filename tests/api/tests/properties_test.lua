local support = require("./support")
local rejects, spawn = support.rejects, support.spawn
local v = vector.create

local function typed(properties)
  return object.getBehaviour(spawn { behaviours = { typed = properties } }, "typed")
end

local function declare(properties)
  return support.save { ["behaviours/declared.lua"] = `return \{ properties = \{ {properties} } }` }
end

describe("self", function()
  it("is an ordinary table of the object, the defaults and the state", function()
    local h = spawn { behaviours = { typed = {} } }
    expect(object.getBehaviour(h, "typed")).toEqual({
      object = h,
      speed = 30,
      armed = true,
      title = "none",
      axis = v(0, 1, 0),
      limit = 5,
      tint = v(1, 0, 0),
      steps = { 1, 2 },
      friends = {},
      prices = {},
      waves = {},
      turned = 0,
      bag = { items = {} },
    })
  end)

  it("has its own copies, to any depth", function()
    local given = { waves = { { count = 1 } } }
    local a, b = typed(given), typed(given)
    a.steps[1], a.prices.fuel, a.waves[1].count, a.bag.items[1] = 9, 9, 9, 9
    for _, other in { b, typed(given) } do
      expect({ other.steps, other.prices, other.waves, other.bag.items }).toEqual({
        { 1, 2 },
        {},
        { { count = 1 } },
        {},
      })
    end
  end)

  it("has its own copies of a prefab's values", function()
    object.getBehaviour(spawn("ship"), "typed").steps[1] = 0
    expect(object.getBehaviour(spawn("ship"), "typed").steps).toEqual({ 7, 8, 9 })
  end)

  it("is one for each object and behaviour, and reaches the behaviour's methods", function()
    local h, self = support.traced("a", "probe", "alpha")
    self.stored = 1
    expect(object.getBehaviour(h, "alpha").stored).toBe(nil)
    self:ring()
    expect(require("@api-base/trace").who("ring")).toBe("a.probe")
  end)
end)

describe("a property", function()
  for _, case in
    {
      -- Its name, a value in TOML, that value in `self`, a wrong value, and a part of the error.
      { "speed", "-2.5", -2.5, "fast", "a number" },
      { "armed", "false", false, 0, "true or false" },
      { "title", '"é"', "é", 5, "a string" },
      { "axis", "[1, 2, 3]", v(1, 2, 3), { 1, 2 }, "[x, y, z]" },
      { "limit", "10", 10, 10.5, "0 to 10" },
      { "limit", "0", 0, -1, "0 to 10" },
      { "tint", '"#0033ff"', v(0, 0.2, 1), "#12", "#rrggbb" },
      { "tint", "[0, 0.5, 1]", v(0, 0.5, 1), { 255, 0, 0 }, "0 to 1" },
      { "drops", '"ship"', "api:ship", "shp", "ship" },
      { "skin", '"api-base:wood"', "api-base:wood", "rok", "rock" },
      { "noise", '"bang"', "api:bang", 5, "a string" },
      { "trigger", '"fire"', "api:fire", "fier", "fire" },
      { "steps", "[3]", { 3 }, { 1, "two" }, "a number" },
      { "prices", "{ oil = 2 }", { oil = 2 }, { 1, 2 }, "table" },
      { "waves", '[{ enemy = "ship" }]', { { enemy = "api:ship", count = 3 } }, { { cont = 1 } }, "`count`" },
    }
  do
    local name, text, held, wrong, advice = table.unpack(case)
    it(`{name} takes {text}, and refuses what does not fit`, function()
      expect(support.save { ["prefabs/given.toml"] = `behaviours.typed.{name} = {text}` }).toBe("")
      expect(object.getBehaviour(spawn("given"), "typed")[name]).toEqual(held)
      expect(typed { [name] = held }[name]).toEqual(held)
      rejects(advice, "scene.spawn", { behaviours = { typed = { [name] = wrong } } })
      local h = spawn()
      rejects(advice, "object.addBehaviour", h, "typed", { [name] = wrong })
      expect(object.getBehaviour(h, "typed")).toBe(nil)
    end)
  end

  it("takes no NaN, infinity or number too large", function()
    for _, number in { support.NAN, -math.huge, 1e39 } do
      for name, value in { speed = number, axis = { 0, number, 0 }, steps = { number }, tint = { number, 0, 0 } } do
        rejects(name, "scene.spawn", { behaviours = { typed = { [name] = value } } })
      end
    end
  end)

  it("of type object takes only a name or a handle", function()
    rejects("an object", "scene.spawn", { behaviours = { typed = { target = 5 } } })
  end)

  it("that is not declared is an error, and state is not one", function()
    rejects({ "sped", "`speed`" }, "scene.spawn", { behaviours = { typed = { sped = 1 } } })
    rejects("turned", "scene.spawn", { behaviours = { typed = { turned = 1 } } })
  end)

  it("with no default starts blank, or at the nearest limit", function()
    declare [[n = { type = "number" }, low = { type = "number", min = 2 }, b = { type = "boolean" },
      s = { type = "string" }, v = { type = "vector" }, c = { type = "color" }, o = { type = "object" }]]
    local h = spawn()
    local blank = { object = h, n = 0, low = 2, b = false, s = "", v = vector.zero, c = vector.one }
    expect(object.addBehaviour(h, "declared")).toEqual(blank)
  end)

  it("that data sets replaces its default whole", function()
    declare('prices = { type = "map", of = "number", default = { fuel = 1 } }')
    expect(object.addBehaviour(spawn(), "declared", { prices = { oil = 2 } }).prices).toEqual({ oil = 2 })
  end)

  it("whose default names a missing prefab is an error", function()
    local message = declare('a = { type = "prefab", default = "shp" }')
    support.explains(message .. (support.try("object.addBehaviour", spawn(), "declared") or ""), "shp", "ship")
  end)

  for _, case in
    {
      { 'a = { type = "nubmer" }', "`number`" },
      { 'a = { type = "number", defualt = 1 }', "`default`" },
      { 'a = { type = "number", default = "one" }', "a number" },
      { 'a = { type = "number", default = 3, max = 2 }', "at most 2" },
      { 'a = { type = "number", min = 3, max = 2 }', "`min`" },
      { 'a = { type = "list" }', "`of`" },
      { "a = { 1, 2 }", "`type`" },
      { "a = 0 / 0", "finite" },
      { "object = 1", "object" },
    }
  do
    it(`cannot be declared as {case[1]}`, function()
      support.explains(declare(case[1]), "api/behaviours/declared.lua", case[2])
    end)
  end
end)
