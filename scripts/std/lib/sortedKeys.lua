-- A map's keys in the order of their text, for what must not depend on the order of a table.

return function(map: { [string]: any }): { string }
  local keys = {}
  for key in map do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end
