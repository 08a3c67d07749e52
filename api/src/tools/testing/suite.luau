-- Gives `describe` and `it` their members. A file is run again for each of its tests, so `it` passes over all but
-- the `wanted` one of its `total` without leaving Lua.

type Declarer = (...any) -> ()

return function(describe: Declarer, it: Declarer, choose: (boolean) -> (), wanted: number?, total: number): (any, any)
  local count = 0

  local function isWanted(): boolean
    count += 1
    return wanted == nil or count == wanted or count > total
  end

  local function withMembers(declare: Declarer, applies: (() -> boolean)?): any
    local function marking(only: boolean): Declarer
      return function(...: any)
        if not applies or applies() then
          choose(only)
          declare(...)
        end
      end
    end
    local function call(_: any, ...: any)
      if not applies or applies() then
        declare(...)
      end
    end
    return table.freeze(setmetatable({ skip = marking(false), only = marking(true) }, table.freeze { __call = call }))
  end

  return withMembers(describe), withMembers(it, isWanted)
end
