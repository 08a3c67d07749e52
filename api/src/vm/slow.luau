-- Stand-ins for library functions that the time limit cannot interrupt, used when their arguments are large enough to
-- take seconds. Each does the work in pieces, from a Lua loop.

local find, sub, sort = string.find, string.sub, table.sort

-- Of byte comparisons in one piece, at worst.
local WORK = 1e8

local function findPlain(text: string, part: string, init: number?): (number?, number?)
  local start = math.max(if init and init < 0 then #text + init + 1 else init or 1, 1) // 1
  local stride = math.max(WORK // #part, 1)
  for from = start, #text - #part + 1, stride do
    local found = find(sub(text, from, from + stride + #part - 2), part, 1, true)
    if found then
      return from + found - 1, from + found + #part - 2
    end
  end
  return nil
end

local function split(text: string, separator: string): { string }
  local parts, from = {}, 1
  while true do
    local first, last = findPlain(text, separator, from)
    table.insert(parts, sub(text, from, (first or #text + 1) - 1))
    if not last then
      return parts
    end
    from = last + 1
  end
end

local function isLess(a: any, b: any): boolean
  return a < b
end

local function sortPlain(list: { any })
  sort(list, isLess)
end

local function move(source: { any }, first: number, last: number, to: number, into: { any }?): { any }
  local target = into or source
  local isBackward = to > first and to <= last and rawequal(source, target)
  for step = 0, last - first do
    local offset = if isBackward then last - first - step else step
    rawset(target, to + offset, rawget(source, first + offset))
  end
  return target
end

return { find = findPlain, split = split, sort = sortPlain, move = move }
