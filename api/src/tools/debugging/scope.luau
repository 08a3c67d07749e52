-- Makes the globals of code that is run in a stopped function, so that it sees that function's variables.

-- `names` has each variable's name as a key, `values` has the values of those that are not nil, and `constant` returns
-- the value of a name that the compiler has replaced. Returns the globals, and a set of the variables that get assigned.
return function(
  names: { [string]: boolean },
  values: { [string]: any },
  globals: { [string]: any },
  constant: (string) -> any
): (any, { [string]: boolean })
  local assigned = {}
  local function read(_: any, name: string): any
    if names[name] then
      return values[name]
    end
    return if globals[name] == nil then constant(name) else globals[name]
  end
  local function write(_: any, name: string, value: any)
    if names[name] then
      values[name], assigned[name] = value, true
    else
      globals[name] = value
    end
  end
  return setmetatable({}, { __index = read, __newindex = write }), assigned
end
