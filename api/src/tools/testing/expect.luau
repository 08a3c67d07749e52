-- `expect`. Each matcher returns whether it holds, and the end of the sentence "expected VALUE to ...".

local runtime = ...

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

local function comparison(words: string, holds: (number, number) -> boolean): (any, any) -> (boolean, string)
  return function(actual: any, bound: any): (boolean, string)
    need(type(bound) == "number" and bound == bound, `the bound must be a number, not {show(bound)}`)
    need(type(actual) == "number" and actual == actual, `expected a number {words} {bound}, not {show(actual)}`)
    return holds(actual, bound), `be {words} {bound}`
  end
end

matchers.toBeGreaterThan = comparison("greater than", function(actual: number, bound: number): boolean
  return actual > bound
end)
matchers.toBeLessThan = comparison("less than", function(actual: number, bound: number): boolean
  return actual < bound
end)
matchers.toBeAtLeast = comparison("at least", function(actual: number, bound: number): boolean
  return actual >= bound
end)
matchers.toBeAtMost = comparison("at most", function(actual: number, bound: number): boolean
  return actual <= bound
end)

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
  local difference = runtime.toMatchScreenshot(actual, name, tolerance)
  return difference == nil, `match the screenshot {show(name)}{difference or ""}`
end

-- Returns text on one line from which no value's own text is lost. Functions and the like show only as their type.
local function spell(value: any): string
  local kind = type(value)
  if kind == "string" then
    local unsafe = if utf8.len(value) then '[%c"\\]' else '[%c"\\\128-\255]'
    local escaped = string.gsub(value, unsafe, function(byte: string): string
      return if byte == "\n" then "\\n" else string.format("\\%03d", string.byte(byte))
    end)
    return `"{escaped}"`
  elseif kind == "buffer" then
    return `buffer({spell(buffer.tostring(value))})`
  end
  return if kind == "function" or kind == "thread" or kind == "table" then kind else show(value)
end

-- Adds a line for each value in a table, with the whole path to it. `open` has the path of each table that it lies in.
local function listValues(value: any, path: string, open: { [any]: string }, lines: { string })
  if type(value) ~= "table" or open[value] or next(value) == nil then
    table.insert(lines, `{path} = {if type(value) == "table" then open[value] or "{}" else spell(value)}`)
    return
  end
  local keys = {}
  for key in next, value do
    table.insert(keys, key)
  end
  table.sort(keys, function(a: any, b: any): boolean
    if type(a) == "number" or type(b) == "number" then
      return type(a) == "number" and (type(b) ~= "number" or a < b)
    end
    return spell(a) < spell(b)
  end)
  open[value] = path
  for _, key in keys do
    local isName = type(key) == "string" and string.find(key, "^[%a_][%w_]*$") ~= nil
    listValues(rawget(value, key), if isName then `{path}.{key}` else `{path}[{spell(key)}]`, open, lines)
  end
  open[value] = nil
end

function matchers.toMatchSnapshot(actual: any, name: string): (boolean, string)
  need(type(name) == "string", `toMatchSnapshot needs a name for its file, not {show(name)}`)
  local lines = {}
  listValues(actual, "value", {}, lines)
  local difference = runtime.toMatchSnapshot(table.concat(lines, "\n"), name)
  return difference == nil, `match the snapshot {show(name)}{difference or ""}`
end

local Expectation = {}

local MOST_ARGUMENTS =
  { toBe = 1, toEqual = 1, toBeNear = 2, toBeGreaterThan = 1, toBeLessThan = 1, toBeAtLeast = 1, toBeAtMost = 1 }
-- An expectation has this one key, so that every other comes to `__index`.
local STATE = {}

-- `isCrowded` says that it was given more values than the one that counts.
type State = { actual: any, never: boolean, isCrowded: boolean, number: number, preface: string }

-- The place of each `expect` whose matcher has yet to be called, by its number.
local unfinished: { [number]: { file: string, line: number } }, count = {}, 0

local function expect(actual: any, ...: any): any
  local file, line = debug.info(2, "sl")
  count += 1
  unfinished[count] = { file = file, line = line }
  local extras, message = select("#", ...), ...
  local preface = if extras == 1 and type(message) == "string" then `{message}: ` else ""
  local state: State = { actual = actual, never = false, isCrowded = extras > 0, number = count, preface = preface }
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
    local names = {}
    for name in matchers do
      table.insert(names, name)
    end
    table.sort(names)
    error(`there is no matcher {show(key)}\nhelp: choose from {table.concat(names, ", ")}`, 2)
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
        elseif key == "toMatchSnapshot" then "the value"
        else show(actual)
      error(`{state.preface}expected {subject} {if never then "not " else ""}to {wanted}`, 2)
    end
  end
end

table.freeze(Expectation)

return expect, takeUnfinished
