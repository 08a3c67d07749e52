-- States with enter, loop and leave handlers. A machine is made at file level and holds only code; each `self` holds
-- only its state's name and age. So a reload swaps the handlers, and every instance stays in its state.

local sortedKeys = require("./sortedKeys")

local stateMachine = {}

export type State = {
  enter: ((owner: any, ...any) -> ())?,
  loop: ((owner: any, dt: number) -> ...string?)?, -- may return the next state's name
  leave: ((owner: any, nextName: string) -> ())?,
}
export type Options = {
  initial: string,
  states: { [string]: State },
  field: string?, -- where `self` holds the state's name, by default "mode"; its age in seconds is in "modeTime"
}
export type Machine = {
  go: (owner: any, name: string, ...any) -> (),
  update: (owner: any, dt: number) -> (),
}

-- Level 3 is the line that called the public function.
local function checkName(states: { [string]: State }, name: any)
  if not states[name] then
    error(`stateMachine: there is no state "{name}"; there are {table.concat(sortedKeys(states), ", ")}`, 3)
  end
end

local function checkStates(states: any)
  if type(states) ~= "table" then
    error("stateMachine.new: it takes { initial = name, states = { name = { enter, loop, leave } } }", 3)
  end
  for name, state in states :: { [string]: { [string]: any } } do
    for key, handler in state do
      if not (key == "enter" or key == "loop" or key == "leave") or type(handler) ~= "function" then
        error(`stateMachine.new: {name}.{key} is not a handler; those are the functions enter, loop and leave`, 3)
      end
    end
  end
end

function stateMachine.new(options: Options): Machine
  checkStates(type(options) == "table" and options.states)
  local states, field = options.states, options.field or "mode"
  checkName(states, options.initial)

  -- Leaves the present state and enters this one, which gets the further arguments.
  local function go(owner: any, name: string, ...: any)
    checkName(states, name)
    local old, new = states[owner[field]], states[name]
    owner[field] = nil -- so that a `go` from within `leave` does not leave again
    if old and old.leave then
      old.leave(owner, name)
    end
    if owner[field] then
      return
    end

    owner[field], owner[`{field}Time`] = name, 0
    if new.enter then
      new.enter(owner, ...)
    end
  end

  -- Call it in every tick. An owner in no state, or in one that a save took away, enters the initial one.
  local function update(owner: any, dt: number)
    if not states[owner[field]] then
      go(owner, options.initial)
    end
    owner[`{field}Time`] = (owner[`{field}Time`] or 0) + dt
    local loop = states[owner[field]].loop
    local nextName = loop and loop(owner, dt)
    if nextName then
      checkName(states, nextName)
      go(owner, nextName)
    end
  end

  return { go = go, update = update }
end

return stateMachine
