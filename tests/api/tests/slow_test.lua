-- Calls that could outlast the time limit can be stopped part of the way, which must not change their answers.

local PART = "<" .. string.rep("x", 9998) .. ">"
local LENGTH = 120000

-- Dots, with `PART` at each of the positions.
local function textWith(...)
  local bytes = buffer.create(LENGTH)
  buffer.fill(bytes, 0, string.byte("."))
  for _, position in { ... } do
    buffer.writestring(bytes, position - 1, PART)
  end
  return buffer.tostring(bytes)
end

-- A search for one byte is quick, and "<" is found only where `PART` is.
local function expectSameFind(text, init)
  local first = string.find(text, "<", init, true)
  local expected = table.pack(first)
  if first then
    expected = table.pack(first, first + #PART - 1)
  end
  expect(table.pack(string.find(text, PART, init, true))).toEqual(expected)
  expect(table.pack(text:find(PART, init))).toEqual(expected)
end

describe("a long string.find", function()
  it("finds a part at either end, and in between", function()
    for _, position in { 1, 2, 9999, 10000, 20001, LENGTH - #PART + 1 } do
      expectSameFind(textWith(position))
    end
  end)

  it("gives one nil for a part that is missing, cut off or longer than the text", function()
    expectSameFind(textWith())
    expect(string.find(textWith(LENGTH - #PART + 1):sub(1, -2), PART)).toBe(nil)
    expect(string.find(textWith(), textWith() .. ".", 1, true)).toBe(nil)
  end)

  it("starts where it is told, from either end or beyond", function()
    local text = textWith(1, 50000)
    for _, init in { 0, 1, 2, 50000, 50000.9, 50001, LENGTH + 1, 1e9, -1, -70000, -70001, -LENGTH, -1e9 } do
      expectSameFind(text, init)
    end
  end)

  it("reads a pattern as a pattern, unless it is told not to", function()
    local text, dotted = textWith(30000), "." .. PART:sub(2)
    expect({ string.find(text, dotted) }).toEqual({ 30000, 39999 })
    expect(string.find(text, dotted, 1, true)).toBe(nil)
  end)
end)

describe("a long string.split", function()
  it("keeps the empty pieces at the ends and between separators", function()
    for _, positions in { {}, { 1 }, { 40000 }, { 1, 10001, 50000, LENGTH - #PART + 1 } } do
      local text = textWith(table.unpack(positions))
      local short = string.gsub(text, "<x+>", ",")
      expect(string.split(text, PART)).toEqual(string.split(short, ","))
    end
  end)

  it("does not let separators overlap", function()
    local pieces = string.rep("a", 12 * 10000 + 3):split(string.rep("a", 10000))
    expect(pieces).toEqual(string.rep("a", 12 * 10 + 3):split(string.rep("a", 10)))
  end)
end)

describe("table.sort with no order", function()
  it("sorts numbers and strings", function()
    local numbers, words = { 3, -math.huge, 2.5, 3, 0, math.huge, -1 }, { "b", "a\0b", "", "B", "é", "a", "10", "9" }
    expect(select("#", table.sort(numbers))).toBe(0)
    expect(numbers).toEqual({ -math.huge, -1, 0, 2.5, 3, 3, math.huge })
    table.sort(words, nil)
    expect(words).toEqual({ "", "10", "9", "B", "a", "a\0b", "b", "é" })
  end)

  it("goes by __lt", function()
    local meta, list = {}, {}
    function meta.__lt(a, b)
      return a.rank < b.rank
    end
    for index = 1, 101 do
      list[index] = setmetatable({ rank = index * 37 % 101 }, meta)
    end
    table.sort(list)
    for index, item in list do
      expect(item.rank).toBe(index - 1)
    end
  end)

  it("refuses mixed and frozen lists", function()
    expect(function()
      table.sort({ 1, "2" })
    end).toThrow("attempt to compare")
    expect(function()
      table.sort(table.freeze({ 2, 1 }))
    end).toThrow("readonly")
  end)
end)

describe("a long table.move", function()
  -- Only the ends are marked, so a short move must leave the same ends.
  local LONG, SHORT = 1e6 + 2, 100

  local function marked(count)
    local list = table.create(count + 2, ".")
    list[1], list[2], list[3], list[count - 1], list[count], list[count + 1] = "a", "b", nil, "x", "y", "z"
    return list
  end

  local function endsOf(list, count)
    return { { table.unpack(list, 1, 6) }, { table.unpack(list, count - 3, count + 2) } }
  end

  for name, shift in { up = 1, down = -1 } do
    it(`shifts {name} over itself`, function()
      local function shifted(count)
        local list = marked(count)
        expect(table.move(list, 2, count + 1, 2 + shift) == list).toBe(true)
        return endsOf(list, count)
      end
      expect(shifted(LONG)).toEqual(shifted(SHORT))
    end)
  end

  it("copies values and gaps into another table, past the metamethods of both", function()
    local function copied(count)
      local source = setmetatable({ "a", "b" }, { __index = error })
      local target = setmetatable(marked(count), { __newindex = error })
      expect(table.move(source, 1, count, 2, target) == target).toBe(true)
      return endsOf(target, count)
    end
    expect(copied(LONG)).toEqual(copied(SHORT))
  end)
end)
