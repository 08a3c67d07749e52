describe("storage", function()
  it("starts empty, gives the default, and forgets a key set to nil", function()
    expect({ storage.get("a"), storage.get("a", 5) }).toEqual { nil, 5 }
    storage.set("a", false)
    expect(storage.get("a", 5)).toBe(false)
    storage.set("a", nil)
    expect(storage.get("a")).toBe(nil)
  end)

  it("gives back a copy of every kind of value", function()
    local value = {
      list = { 0.1, -7, 2 ^ 60, "é\0" },
      sparse = { [3] = true, [0.5] = "x", [true] = {} },
      ["$vector"] = { 1, 2, 3 },
      place = vector.create(0.1, 2, 3),
    }
    storage.set("all", value)
    storage.get("all").list = nil
    expect(storage.get("all")).toEqual(value)
  end)

  it("refuses what cannot be saved, and keeps the old value", function()
    local loop = {}
    loop.again = loop
    storage.set("a", 1)
    for _, case in
      {
        { print, "cannot be saved" },
        { scene.spawn {}, "an object cannot be saved" },
        { { 0 / 0 }, "NaN" },
        { "\255", "UTF-8" },
        { loop, "contains itself" },
        { string.rep("a", 2 ^ 20), "1 MiB" },
      }
    do
      expect(function()
        storage.set("a", case[1])
      end).toThrow(case[2])
    end
    expect(storage.get("a")).toBe(1)
  end)

  it("counts all keys toward the limit", function()
    storage.set("a", string.rep("a", 600000))
    expect(function()
      storage.set("b", string.rep("a", 600000))
    end).toThrow("1 MiB")
    storage.set("a", nil)
    storage.set("b", string.rep("a", 600000))
  end)
end)
