-- Returns a function to put in the place of `original`, and the list in which it notes each call's arguments. If `only`
-- is given, it notes just the calls of which that is the `self`.

return function(original: (...any) -> ...any, only: any): ((...any) -> ...any, { { any } })
  local calls = {}
  local function spy(...: any): ...any
    if only == nil or rawequal(only, (...)) then
      table.insert(calls, { ... })
    end
    return original(...)
  end
  return spy, calls
end
