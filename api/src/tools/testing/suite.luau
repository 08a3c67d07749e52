-- Gives `describe` and `it` their members. A file is run again for each of its tests, so `it` passes over all but
-- the `wanted` one of its `total` without leaving Lua.

type Declarer = (...any) -> ()

local function wordFor(value: any): string
  if type(value) ~= "table" then
    return tostring(value)
  end
  local words = {}
  for index, item in ipairs(value) do
    words[index] = if type(item) == "table" then "..." else tostring(item)
  end
  return `\{{table.concat(words, ", ")}}`
end

-- Fills in each `%s` or `%d` with the next argument, and each `$key` with that field of the case. A name that has
-- neither gets the case's number.
local function nameOf(pattern: string, number: number, case: any, arguments: { any }): string
  local used, isFilled = 0, false
  local name = string.gsub(pattern, "([%%$])([%w_]+)", function(sign: string, word: string): string?
    if sign == "%" and string.find(word, "^[sd]") then
      used, isFilled = used + 1, true
      return wordFor(arguments[used]) .. string.sub(word, 2)
    elseif sign == "$" and type(case) == "table" and case[word] ~= nil then
      isFilled = true
      return wordFor(case[word])
    end
    return nil
  end)
  return if isFilled then name else `{name} ({number})`
end

-- A case that is a list gives the body its items. Any other is given whole.
local function forEach(declare: Declarer): (any) -> Declarer
  return function(cases: any): Declarer
    if type(cases) ~= "table" or #cases == 0 then
      error("each needs a list of one case or more", 2)
    end
    return function(pattern: any, body: any, seconds: any)
      if type(pattern) ~= "string" or type(body) ~= "function" then
        error("each(cases) must be called with a name and a function", 2)
      end
      for number, case in ipairs(cases) do
        local arguments = if type(case) == "table" and table.maxn(case) > 0 then case else { case }
        declare(nameOf(pattern, number, case, arguments), function()
          body(table.unpack(arguments, 1, table.maxn(arguments)))
        end, seconds)
      end
    end
  end
end

local function callable(declare: Declarer, members: { [string]: any }): any
  members.each = forEach(declare)
  local function call(_: any, ...: any)
    declare(...)
  end
  return table.freeze(setmetatable(members, table.freeze { __call = call }))
end

return function(openGroup: Declarer, it: Declarer, hidden: any, wanted: number?, total: number): (any, any)
  local count = 0

  local function group(mark: string?): Declarer
    return function(name: any, body: any, ...: any)
      hidden.mark(mark)
      openGroup(name, body, ...)
      body()
      hidden.closeGroup()
    end
  end

  local function test(mark: string?): Declarer
    return function(...: any)
      count += 1
      if wanted == nil or count == wanted or count > total then
        hidden.mark(mark)
        it(...)
      end
    end
  end

  local function todo(name: any, body: any)
    if body ~= nil then
      error("it.todo takes only a name\nhelp: to skip a test that has a body, use it.skip", 2)
    end
    test("todo")(name, function() end)
  end

  local function marked(declarer: (string?) -> Declarer, members: { [string]: any }): any
    members.skip, members.only = callable(declarer("skip"), {}), callable(declarer("only"), {})
    return callable(declarer(nil), members)
  end

  return marked(group, {}), marked(test, { todo = todo, failing = callable(test("failing"), {}) })
end
