-- The runtime's own helpers, which are quicker or simpler in Lua than across the boundary.

-- The index that `runEach` has come to. Copying it to an upvalue would stall the processor in every turn.
local position = buffer.create(8)

-- Calls `handler` on each of `selves` that is not a tombstone. After an error, `reached` tells where to go on from.
local function runEach(selves: { any }, handler: (any, number) -> (), first: number, last: number, dt: number)
  for index = first, last do
    local instance = selves[index]
    if instance then
      buffer.writef64(position, 0, index)
      handler(instance, dt)
    end
  end
end

-- Keeps only some runs of a list: `runs` has the first index and the length of each.
local function closeUp(list: { any }, runs: { number })
  local kept = 0
  for run = 1, #runs, 2 do
    table.move(list, runs[run], runs[run] + runs[run + 1] - 1, kept + 1)
    kept += runs[run + 1]
  end
  for index = #list, kept + 1, -1 do
    list[index] = nil
  end
end

local function reached(): number
  return buffer.readf64(position, 0)
end

-- A deep copy that keeps cycles and metatables.
local function copy(original: any): any
  local copies, pending = {}, {}
  local function copyOf(value: any): any
    if type(value) == "table" and not copies[value] then
      copies[value] = {}
      table.insert(pending, value)
    elseif type(value) == "buffer" and not copies[value] then
      copies[value] = buffer.fromstring(buffer.tostring(value))
    end
    return copies[value] or value
  end

  local result = copyOf(original)
  while #pending > 0 do
    local from = table.remove(pending)
    local to = copies[from]
    for key, value in next, from do
      to[key] = copyOf(value)
    end
    local metatable = getmetatable(from)
    if type(metatable) == "table" then
      setmetatable(to, metatable)
    end
  end
  return result
end

-- Addresses differ between runs, so values are numbered as they are first shown.
local ADDRESS = "^%a+: 0x" .. string.rep("%x", 16) .. "$"
local numbers, numbered = setmetatable({}, { __mode = "k" }), 0

local function toText(value: any): string
  local text = tostring(value)
  if type(value) == "string" or not string.find(text, ADDRESS) then
    return text
  end
  if not numbers[value] then
    numbered += 1
    numbers[value] = numbered
  end
  return string.format("%s: 0x%08x", type(value), numbers[value])
end

local function join(...: any): string
  local parts = table.pack(...)
  for index = 1, parts.n do
    parts[index] = toText(parts[index])
  end
  return table.concat(parts, "\t")
end

-- A thrown table has no place of its own, and its __tostring may fail.
local lastTable = ""

local function raise(value: any, level: number?)
  if type(value) == "table" then
    local file, line = debug.info(2, "sl")
    local message = rawget(value, "message")
    lastTable = `{file}:{line}: {if type(message) == "string" then message else "a table was thrown, not a message"}`
  end
  error(value, if level and level <= 0 then 0 else (level or 1) + 1)
end

local function lastTableThrown(): string
  return lastTable
end

return {
  error = raise,
  lastTableThrown = lastTableThrown,
  runEach = runEach,
  closeUp = closeUp,
  reached = reached,
  copy = copy,
  tostring = toText,
  join = join,
}
