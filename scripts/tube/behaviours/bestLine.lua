-- Puts the best distance under the title.

local BestLine = {}

function BestLine.onInit(self: Behaviour<typeof(BestLine)>)
  local best = storage.get("best", 0)
  if best > 0 then
    object.getBehaviour(self.object, "std:titleMenu").subtitle = `Your best is {best} m`
  end
end

return BestLine
