-- Named numbers on any object, with modifiers that stack. A stat is (base + adds) × factors over its live modifiers.
-- The base is never written over, so it comes back exactly, in whatever order the modifiers end.

local stats = {}

export type Change = { factor: number?, add: number?, duration: number? }
type Modifier = { id: number, factor: number, add: number, endTick: number }
type Stat = { base: number?, modifiers: { Modifier } }
type Sheet = { stats: { [string]: Stat }, seenDeadAt: number? }
type Kept = { sheets: { [Object]: Sheet }, statOf: { [number]: Stat }, lastId: number, untilSweep: number }

local TICK = application.getLastFrameTime()
local FEWEST_BETWEEN_SWEEPS = 64

local kept: Kept = script.keep("stats", { sheets = {}, statOf = {}, lastId = 0, untilSweep = FEWEST_BETWEEN_SWEEPS })

-- Whole ticks, so that no rounding moves the end of a modifier. They stop while the game is paused.
local function ticksPlayed(): number
  return math.round(application.getTotalFrameTime() / TICK)
end

local function isFinite(value: any): boolean
  return type(value) == "number" and math.abs(value) < math.huge
end

-- Level 3 is the line that called the public function.
local function check(isGood: boolean, problem: string, value: any)
  if not isGood then
    error(`stats.{problem}, not {if type(value) == "string" then `"{value}"` else tostring(value)}`, 3)
  end
end

-- Forgets destroyed objects, but not in the tick that finds them: their `onDestroy` may still read a stat.
-- The next sweep waits for as many new objects as there are living ones, so the cost for each stays constant.
local function sweep()
  local tick, living = application.getTick(), 0
  for owner, sheet in kept.sheets do
    if object.isAlive(owner) then
      living += 1
    elseif not sheet.seenDeadAt then
      sheet.seenDeadAt = tick
    elseif sheet.seenDeadAt < tick then
      kept.sheets[owner] = nil
      for _, stat in sheet.stats do
        for _, modifier in stat.modifiers do
          kept.statOf[modifier.id] = nil
        end
      end
    end
  end
  kept.untilSweep = math.max(living, FEWEST_BETWEEN_SWEEPS)
end

local function findOrAdd(owner: Object, name: string): Stat
  if not kept.sheets[owner] then
    kept.untilSweep -= 1
    if kept.untilSweep <= 0 then
      sweep()
    end
    kept.sheets[owner] = { stats = {} }
  end
  local named = kept.sheets[owner].stats
  named[name] = named[name] or { modifiers = {} }
  return named[name]
end

local function dropEnded(stat: Stat)
  for index = #stat.modifiers, 1, -1 do
    local modifier = stat.modifiers[index]
    if modifier.endTick <= ticksPlayed() then
      kept.statOf[modifier.id] = nil
      table.remove(stat.modifiers, index)
    end
  end
end

-- Sets the base. The modifiers stay.
function stats.set(owner: Object, name: string, base: number)
  check(type(owner) == "userdata", "set: object (argument 1) must be an object", owner)
  check(type(name) == "string", "set: name (argument 2) must be a string", name)
  check(isFinite(base), "set: base (argument 3) must be a finite number", base)
  findOrAdd(owner, name).base = base
end

-- A stat that was never set has the base `fallback`, by default 0.
function stats.get(owner: Object, name: string, fallback: number?): number
  check(type(owner) == "userdata", "get: object (argument 1) must be an object", owner)
  check(type(name) == "string", "get: name (argument 2) must be a string", name)
  check(fallback == nil or isFinite(fallback), "get: fallback (argument 3) must be a finite number", fallback)
  local sheet = kept.sheets[owner]
  local stat = sheet and sheet.stats[name]
  if not stat then
    return fallback or 0
  end

  dropEnded(stat)
  local sum, product = stat.base or fallback or 0, 1
  for _, modifier in stat.modifiers do
    sum += modifier.add
    product *= modifier.factor
  end
  return sum * product
end

-- Returns an id for `remove`. The duration is rounded as a timer's is; without one, it lasts until it is removed.
function stats.modify(owner: Object, name: string, change: Change): number
  check(type(owner) == "userdata", "modify: object (argument 1) must be an object", owner)
  check(type(name) == "string", "modify: name (argument 2) must be a string", name)
  check(type(change) == "table", "modify: argument 3 must be a table such as { factor = 2, duration = 15 }", change)
  for key, value in change :: any do
    check(key == "factor" or key == "add" or key == "duration", "modify: a key must be factor, add or duration", key)
    check(isFinite(value), `modify: {key} must be a finite number`, value)
  end
  local duration = change.duration or math.huge
  check(duration >= 0, "modify: duration must be 0 or more seconds", duration)

  local stat = findOrAdd(owner, name)
  dropEnded(stat)
  kept.lastId += 1
  kept.statOf[kept.lastId] = stat
  table.insert(stat.modifiers, {
    id = kept.lastId,
    factor = change.factor or 1,
    add = change.add or 0,
    endTick = ticksPlayed() + math.max(math.round(duration / TICK), 1),
  })
  return kept.lastId
end

-- Ends a modifier. Nothing happens for nil, or if it has ended.
function stats.remove(id: number?)
  check(id == nil or type(id) == "number", "remove: id (argument 1) must be a number from stats.modify", id)
  local stat = id and kept.statOf[id]
  if stat then
    for _, modifier in stat.modifiers do
      if modifier.id == id then
        modifier.endTick = -math.huge
      end
    end
    dropEnded(stat)
  end
end

return stats
