-- Returns a metatable by which a table takes the names of a pack's things both bare and qualified. `prefix` is the
-- pack's name and a colon.

local prefix, areKeysQualified = ...

local function meant(key: any): any
  if type(key) ~= "string" then
    return key
  elseif areKeysQualified then
    return if string.find(key, ":") or key == "remove" then key else prefix .. key
  end
  return if string.sub(key, 1, #prefix) == prefix then string.sub(key, #prefix + 1) else key
end

return table.freeze {
  __index = function(self: any, key: any): any
    return rawget(self, meant(key))
  end,
  __newindex = function(self: any, key: any, value: any)
    rawset(self, meant(key), value)
  end,
}
