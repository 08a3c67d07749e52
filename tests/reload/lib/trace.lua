-- What the scripts under test did, in order.
local trace = {}
local notes = {}

function trace.note(what)
  table.insert(notes, what)
end

-- The notes since the last call.
function trace.take()
  local taken = notes
  notes = {}
  return taken
end

return trace
