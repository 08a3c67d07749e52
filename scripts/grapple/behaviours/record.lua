-- Adds the best score to the subtitle of this object's title menu.

local Record = {}

function Record.onInit(self: Behaviour<typeof(Record)>)
  local best = storage.get("best", 0)
  if best > 0 then
    object.getBehaviour(self.object, "std:titleMenu").subtitle ..= ` Best: {best}`
  end
end

return Record
