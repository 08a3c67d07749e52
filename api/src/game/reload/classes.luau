-- Works out which class or function of a file's new version stands for which of the old.
--
-- The two versions are walked side by side, from what the files returned, through fields, metatables, upvalues and
-- globals. A module may have changed its own fields as it ran, so a value can be met beside several others.

local upvaluesOf: (any) -> { [string]: any } = ...

local function isClass(value: { [any]: any }): boolean
  for key, item in next, value do
    if type(item) == "function" or key == "__index" then
      return true
    end
  end
  return false
end

local function areAlike(old: any, new: any): boolean
  if type(old) ~= type(new) or rawequal(old, new) then
    return false
  elseif type(old) == "function" then
    local oldFile, oldName = debug.info(old, "sn")
    local newFile, newName = debug.info(new, "sn")
    return oldFile == newFile and oldName == newName and oldFile ~= "[C]"
  end
  return type(old) == "table"
end

-- `olds` and `news` list what the files returned. Returns the new class or function for each old one.
return function(olds: { any }, news: { any }): { [any]: any }
  local met, partners = {}, {}
  local function meet(old: any, new: any)
    if not areAlike(old, new) then
      return
    elseif not partners[old] then
      partners[old] = {}
    elseif table.find(partners[old], new) or #partners[old] == 4 then
      return
    end
    table.insert(partners[old], new)
    table.insert(met, { old, new })
  end

  for index, old in olds do
    meet(old, news[index])
  end
  for _, pair in ipairs(met) do
    local old, new = pair[1], pair[2]
    if type(old) == "function" then
      old, new = upvaluesOf(old), upvaluesOf(new)
    end
    for key, value in next, old do
      meet(value, rawget(new, key))
    end
    meet(getmetatable(old), getmetatable(new))
  end

  -- Those that were met beside just one other are settled first, and no new value is taken twice.
  local replacements, taken = {}, {}
  for _, isSure in { true, false } do
    for _, pair in met do
      local old, new = pair[1], pair[2]
      local isFree = not replacements[old] and not taken[new]
      if isFree and (#partners[old] == 1) == isSure and (type(old) == "function" or isClass(old)) then
        replacements[old], taken[new] = new, true
      end
    end
  end
  return replacements
end
