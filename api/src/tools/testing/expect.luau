-- `expect`. Each matcher returns whether it holds, and the end of the sentence "expected VALUE to ...".

local compareScreenshot = ...

local MAX_DIFFERENCES = 10
local DEFAULT_TOLERANCE = 1e-4
local MAX_SHOWN_DEPTH, MAX_SHOWN_ENTRIES = 4, 20

local function show(value: any, depth: number?): string
  if type(value) == "string" then
    return `"{value}"`
  elseif type(value) == "vector" then
    return `vector({value})`
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local level = depth or 0
  if level == MAX_SHOWN_DEPTH then
    return "{...}"
  end
  local parts, named = {}, {}
  for key, item in next, value do
    if #parts + #named == MAX_SHOWN_ENTRIES then
      table.insert(named, "~")
      break
    elseif key == #parts + 1 then
      table.insert(parts, show(item, level + 1))
    else
      table.insert(
        named,
        `{if type(key) == "string" then key else `[{show(key, level + 1)}]`} = {show(item, level + 1)}`
      )
    end
  end
  table.sort(named)
  for _, part in named do
    table.insert(parts, if part == "~" then "..." else part)
  end
  return if #parts == 0 then "{}" else "{ " .. table.concat(parts, ", ") .. " }"
end

-- Compares tables key by key, and all else with `same`. `seen` holds the pairs of tables under comparison.
local function matches(a: any, b: any, same: (any, any) -> boolean, seen: any): boolean
  if type(a) ~= "table" or type(b) ~= "table" then
    return same(a, b)
  end
  seen[a] = seen[a] or {}
  if seen[a][b] then
    return true
  end
  seen[a][b] = true
  for key, item in next, a do
    if not matches(item, rawget(b, key), same, seen) then
      return false
    end
  end
  for key in next, b do
    if rawget(a, key) == nil then
      return false
    end
  end
  return true
end

local function equals(a: any, b: any): boolean
  return matches(a, b, rawequal, {})
end

-- A line for each place at which two tables differ.
local function differences(actual: any, expected: any, same: (any, any) -> boolean): string
  local lines, seen = {}, {}
  local function visit(a: any, b: any, path: string)
    if type(a) ~= "table" or type(b) ~= "table" then
      if not same(a, b) then
        table.insert(lines, `\n  {path}: {show(a)}, expected {show(b)}`)
      end
    elseif not seen[a] then
      seen[a] = true
      local keys = {}
      for _, side in { a, b } do
        for key in next, side do
          keys[key] = if type(key) == "string" then `{path}.{key}` else `{path}[{show(key)}]`
        end
      end
      for key, inner in keys do
        visit(rawget(a, key), rawget(b, key), inner)
      end
      seen[a] = nil
    end
  end
  if type(actual) == "table" and type(expected) == "table" then
    visit(actual, expected, "")
  end
  table.sort(lines)
  local rest = if #lines > MAX_DIFFERENCES then `\n  and {#lines - MAX_DIFFERENCES} more` else ""
  return table.concat(lines, "", 1, math.min(#lines, MAX_DIFFERENCES)) .. rest
end

-- A matcher that is given the wrong kind of value fails, under `never` too.
local function need(condition: boolean, message: string)
  if not condition then
    error(message, 4)
  end
end

local matchers = {}

function matchers.toBe(actual: any, expected: any): (boolean, string)
  local holds = actual == expected
  local isCopy = not holds and equals(actual, expected)
  return holds,
    `be {show(expected)}` .. (if isCopy
      then "\nhelp: they are two tables alike; toEqual compares what is in them"
      else "")
end

function matchers.toEqual(actual: any, expected: any): (boolean, string)
  local holds = equals(actual, expected)
  return holds, `equal {show(expected)}{if holds then "" else differences(actual, expected, rawequal)}`
end

function matchers.toBeNear(actual: any, expected: any, tolerance: number?): (boolean, string)
  local kind, limit = type(expected), tolerance or DEFAULT_TOLERANCE
  need(
    kind == "number" or kind == "vector" or kind == "table",
    `toBeNear needs a number, a vector or a table, not {show(expected)}`
  )
  need(type(actual) == kind, `expected a {kind} near {show(expected)}, not {show(actual)}`)
  need(type(limit) == "number" and limit >= 0, `the tolerance must be a number from 0, not {show(limit)}`)
  local function near(a: any, b: any): boolean
    if type(a) == "vector" and type(b) == "vector" then
      return near(a.x, b.x) and near(a.y, b.y) and near(a.z, b.z)
    end
    return a == b or (type(a) == "number" and type(b) == "number" and math.abs(a - b) <= limit)
  end
  local holds = matches(actual, expected, near, {})
  return holds, `be within {limit} of {show(expected)}{if holds then "" else differences(actual, expected, near)}`
end

function matchers.toThrow(actual: any, text: string?): (boolean, string)
  need(type(actual) == "function", `toThrow needs a function to call, not {show(actual)}`)
  need(text == nil or type(text) == "string", `toThrow takes a part of the message, not {show(text)}`)
  local returned, thrown = pcall(actual)
  local wanted = if text then `throw an error with {show(text)} in it` else "throw"
  if returned then
    return false, `{wanted}, but it returned`
  end
  -- The thrown message's own help must not pass for this one's.
  return string.find(tostring(thrown), text or "", 1, true) ~= nil,
    `{wanted}; it threw {string.gsub(show(thrown), "\n", " ")}`
end

function matchers.toContain(actual: any, part: any): (boolean, string)
  local wanted = `contain {show(part)}`
  if type(actual) == "string" then
    need(type(part) == "string", `a string can contain only a string, not {show(part)}`)
    return string.find(actual, part, 1, true) ~= nil, wanted
  end
  need(type(actual) == "table", `toContain needs a string or a table, not {show(actual)}`)
  for _, item in next, actual do
    if equals(item, part) then
      return true, wanted
    end
  end
  return false, wanted
end

function matchers.toMatchScreenshot(actual: any, name: string, tolerance: any): (boolean, string)
  need(type(actual) == "table", `toMatchScreenshot needs what sim.screenshot returns, not {show(actual)}`)
  need(
    tolerance == nil or type(tolerance) == "table",
    `the tolerance must be a table such as \{ pixels = 0.01, channel = 8 }, not {show(tolerance)}`
  )
  local difference = compareScreenshot(actual, name, tolerance)
  return difference == nil, `match the screenshot {show(name)}{difference or ""}`
end

local Expectation = {}

local MOST_ARGUMENTS = { toBe = 1, toEqual = 1, toBeNear = 2 }
-- An expectation has this one key, so that every other comes to `__index`.
local STATE = {}

-- `isCrowded` says that it was given more values than the one that counts.
type State = { actual: any, never: boolean, isCrowded: boolean, number: number }

-- The place of each `expect` whose matcher has yet to be called, by its number.
local unfinished: { [number]: { file: string, line: number } }, count = {}, 0

local function expect(actual: any, ...: any): any
  local file, line = debug.info(2, "sl")
  count += 1
  unfinished[count] = { file = file, line = line }
  local state: State = { actual = actual, never = false, isCrowded = select("#", ...) > 0, number = count }
  return setmetatable({ [STATE] = state }, Expectation)
end

-- Returns the file and the line of the first `expect` that has had no matcher, and forgets them all.
local function takeUnfinished(): (string?, number?)
  local first = math.huge
  for number in unfinished do
    first = math.min(first, number)
  end
  local place = unfinished[first]
  table.clear(unfinished)
  return place and place.file, place and place.line
end

function Expectation.__index(expectation: any, key: any): any
  local state: State = rawget(expectation, STATE)
  local actual, never = state.actual, state.never
  if key == "never" then
    local opposite = table.clone(state)
    opposite.never = not never
    return setmetatable({ [STATE] = opposite }, Expectation)
  end
  local matcher = matchers[key]
  if not matcher then
    unfinished[state.number] = nil
    error(
      `there is no matcher {show(key)}\nhelp: choose from toBe, toEqual, toBeNear, toThrow, toContain and toMatchScreenshot`,
      2
    )
  end
  return function(...: any)
    unfinished[state.number] = nil
    local first, second = ...
    if rawequal(first, expectation) then
      error(`a matcher is called with a dot\nhelp: write expect(value).{key}(...)`, 2)
    end
    if state.isCrowded and select("#", ...) > (MOST_ARGUMENTS[key] or math.huge) then
      error(
        `{key} would compare only the first value\nhelp: put them in tables: expect(\{ f() }).{key} \{ 1, 2, 3 }`,
        2
      )
    end
    local holds, wanted = matcher(actual, first, second)
    if holds == never then
      local subject = if type(actual) == "function"
        then "the function"
        elseif key == "toMatchScreenshot" then "the picture"
        else show(actual)
      error(`expected {subject} {if never then "not " else ""}to {wanted}`, 2)
    end
  end
end

table.freeze(Expectation)

return expect, takeUnfinished
