-- The runtime's own helpers, which are quicker or simpler in Lua than across the boundary.

-- The index that `runEach` has come to. Copying it to an upvalue would stall the processor in every turn.
local position = buffer.create(4)

-- Calls `handler` on each of `selves` that is not a tombstone. After an error, `reached` tells where to go on from.
local function runEach(selves: { any }, handler: (any, number) -> (), first: number, last: number, dt: number)
  for index = first, last do
    local instance = selves[index]
    if instance then
      buffer.writeu32(position, 0, index)
      handler(instance, dt)
    end
  end
end

-- Keeps only some runs of a list: `runs` has the first index and the length of each.
local function compact(list: { any }, runs: { number })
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
  return buffer.readu32(position, 0)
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

local function join(...: any): string
  local parts = table.pack(...)
  for index = 1, parts.n do
    parts[index] = tostring(parts[index])
  end
  return table.concat(parts, "\t")
end

return {
  runEach = runEach,
  compact = compact,
  reached = reached,
  copy = copy,
  join = join,
}
