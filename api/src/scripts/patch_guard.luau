-- Stands between the game and the functions that a mod's patch puts in the place of the game's.
--
-- While such a function runs, what it does is charged to the mod. If it fails, the patch is switched off and the game's
-- own function is called instead, unless the patch had already called it.

type Function = (...any) -> ...any
-- A token that stands for a pack.
type Pack = any

-- A function as it was before a patch. `untracked` counts its calls that belong to no known call of the patch's, as
-- after a task has waited within that.
type Original = { run: Function, untracked: number }

-- One call of a patched function. Its list part holds the arguments.
type Call = {
  count: number,
  original: Original?,
  thread: thread?,
  -- The pack that the thread was working for when the call began.
  caller: Pack,
  -- The original's `untracked` when the call began.
  untracked: number?,
  -- "running" while the original is, with the call's own arguments; after it has returned, its results.
  outcome: any,
  [number]: any,
}

-- `setOwner` returns the pack that the thread was working for. `blame` reports the error that `note` was last given,
-- and `rethrowing` keeps that error's traceback as it is thrown on.
local helpers = ...
local setOwner, note, blame, rethrowing = helpers.setOwner, helpers.note, helpers.blame, helpers.rethrowing

local NO_RESULTS = { n = 0 }

local current: Call? = nil
-- A patch that has failed stays off until this changes.
local goodSaves = 0

local function hasArguments(call: Call, ...: any): boolean
  for index = 1, math.max(call.count, select("#", ...)) do
    local given, own = select(index, ...), call[index]
    if not rawequal(given, own) and given == given then
      return false
    end
  end
  return true
end

local function leaveOriginal(call: Call, mod: Pack, ...: any): ...any
  setOwner(mod)
  current = call
  call.outcome = if select("#", ...) == 0 then NO_RESULTS else table.pack(...)
  return ...
end

-- What a patch finds in the place of an original function, and so calls as the old one.
local function tracked(original: Original): Function
  return function(...: any): ...any
    local call = current
    if not call or call.original ~= original or call.thread ~= coroutine.running() then
      original.untracked += 1
      return original.run(...)
    end
    call.outcome = if hasArguments(call, ...) then "running" else nil
    return leaveOriginal(call, setOwner(call.caller), original.run(...))
  end
end

local function guarded(patch: { mod: Pack, failedAt: number? }, replacement: Function, original: Original?): Function
  local function finish(call: Call, outer: Call?, succeeded: boolean, ...: any): ...any
    setOwner(call.caller)
    current = outer
    if succeeded then
      return ...
    elseif call.outcome == "running" then
      rethrowing()
      error((...), 0)
    end
    patch.failedAt = goodSaves
    blame(patch.mod)
    if type(call.outcome) == "table" then
      return table.unpack(call.outcome, 1, call.outcome.n)
    elseif original and call.untracked == original.untracked then
      return original.run(table.unpack(call, 1, call.count))
    end
    return
  end

  return function(...: any): ...any
    if patch.failedAt == goodSaves then
      if original then
        return original.run(...)
      end
      return
    end
    local caller = setOwner(patch.mod)
    -- The mod's own code gets the errors of the mod's own functions.
    if caller == patch.mod then
      return replacement(...)
    end
    local outer = current
    -- The arguments share the table with the rest, which saves an allocation in each call.
    -- selene: allow(mixed_table)
    local call = {
      count = select("#", ...),
      original = original,
      thread = coroutine.running(),
      caller = caller,
      untracked = original and original.untracked,
      outcome = false,
      ...,
    }
    current = call
    return finish(call, outer, xpcall(replacement, note, ...))
  end
end

-- The functions of a table, and those that it inherits.
local function functionsOf(class: any): { [any]: Function }
  local functions, seen = {}, {}
  while type(class) == "table" and not seen[class] do
    seen[class] = true
    for key, value in next, class do
      if type(value) == "function" and functions[key] == nil then
        functions[key] = value
      end
    end
    local metatable = getmetatable(class)
    class = type(metatable) == "table" and rawget(metatable, "__index")
  end
  return functions
end

-- Calls a mod's patch with what a file returned, and guards each function that the patch sets in it.
local function apply(mod: { token: Pack }, change: (any) -> (), class: any)
  if type(class) ~= "table" or table.isfrozen(class) then
    change(class)
    return
  end
  local originals, before, trackers = {}, {}, {}
  for key, original in functionsOf(class) do
    before[key] = rawget(class, key)
    if before[key] == nil or before[key] == original then
      originals[key] = { run = original, untracked = 0 }
      trackers[key] = tracked(originals[key])
      rawset(class, key, trackers[key])
    end
  end
  change(class)
  if table.isfrozen(class) then
    return
  end
  local patch = { mod = mod.token }
  for key, value in next, class do
    if rawequal(value, trackers[key]) then
      rawset(class, key, before[key])
    elseif type(value) == "function" then
      rawset(class, key, guarded(patch, value, originals[key]))
    end
  end
end

local function switchAllOn()
  goodSaves += 1
end

return apply, switchAllOn
