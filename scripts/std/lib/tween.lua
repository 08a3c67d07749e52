-- Takes a number, a vector, a colour or a rotation from one value to another over time.
--
--   tween.start(self, { from = 0, to = 12, duration = 2, easing = "quadOut" }, "setSpeed")

local slerp = require("./slerp")

local tween = {}

export type Options = {
  from: any,
  to: any,
  duration: number, -- seconds
  easing: string?, -- as for `math.ease`
  rotation: boolean?, -- the ends are Euler angles
  onDone: string?, -- a method of the owner
}
-- The name of a method or a field of the owner, or a function.
export type Apply = string | (value: any) -> ()
export type Tween = { value: any, done: boolean }

local TICK = application.getLastFrameTime()
local KEYS = { "from", "to", "duration", "easing", "rotation", "onDone" }

-- (1 - t) from + t to, which is exact at both ends. Colours are vectors.
function tween.mix(from: any, to: any, t: number): any
  return from * (1 - t) + to * t
end

-- The same for Euler angles, along the shortest arc.
tween.mixRotation = slerp

-- Leaves the value where it is, without `onDone`. Nothing happens for nil, or if it has ended.
function tween.cancel(running: Tween?)
  if running then
    running.done = true
  end
end

local function deliver(owner: any, apply: Apply, value: any)
  if type(apply) == "function" then
    apply(value)
  elseif type(owner[apply]) == "function" then
    owner[apply](owner, value)
  else
    owner[apply] = value
  end
end

local function run(owner: any, options: Options, apply: Apply, running: Tween)
  local mix: (any, any, number) -> any = if options.rotation then tween.mixRotation else tween.mix
  local ticks = math.max(math.round(options.duration / TICK), 1)
  for tick = 0, ticks - 1 do
    running.value = mix(options.from, options.to, math.ease(options.easing or "linear", tick / ticks))
    deliver(owner, apply, running.value)
    task.wait()
    if running.done then
      return
    end
  end

  running.value, running.done = options.to, true
  deliver(owner, apply, running.value)
  if options.onDone then
    owner[options.onDone](owner)
  end
end

local function findProblem(owner: any, options: any, apply: any): string?
  if type(owner) ~= "table" or not owner.object then
    return "owner (argument 1) must be a behaviour's self"
  elseif type(options) ~= "table" then
    return "argument 2 must be a table such as { from = 0, to = 1, duration = 2 }"
  elseif type(apply) ~= "string" and type(apply) ~= "function" then
    return "apply (argument 3) must be the name of a method or a field, or a function"
  end
  for key in options do
    if not table.find(KEYS, key) then
      return `there is no option "{key}"; there are {table.concat(KEYS, ", ")}`
    end
  end

  local kind = type(options.from)
  if kind ~= type(options.to) or not (kind == "vector" or kind == "number" and not options.rotation) then
    local wanted = if options.rotation then "vectors of Euler angles" else "numbers or two vectors"
    return `from and to must be two {wanted}, not {kind} and {type(options.to)}`
  elseif not (type(options.duration) == "number" and options.duration >= 0) then
    return `duration must be 0 or more seconds, not {options.duration}`
  elseif options.easing and not pcall(math.ease, options.easing, 0) then
    return `there is no easing "{options.easing}"; use "linear", or a name such as "quadOut" or "sineInOut"`
  elseif options.onDone and type(owner[options.onDone]) ~= "function" then
    return `onDone must name a method of the owner, not {options.onDone}`
  end
  return nil
end

-- Applies `from` at once, then a value in each tick, and exactly `to` at the end. It runs as a task of the owner's,
-- so it pauses and ends with the owner, and a method that is given by name is found in the newest code.
function tween.start(owner: any, options: Options, apply: Apply): Tween
  local problem = findProblem(owner, options, apply)
  if problem then
    error(`tween.start: {problem}`, 2)
  end

  local running: Tween = { value = options.from, done = false }
  task.spawn(owner, run, owner, table.clone(options), apply, running)
  return running
end

return tween
