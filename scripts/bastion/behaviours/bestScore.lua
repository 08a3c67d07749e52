-- Puts the saved best score under the title of this object's std:titleMenu.

local BestScore = {}

type Self = Behaviour<typeof(BestScore), {}>

function BestScore.onInit(self: Self)
  local best = storage.get("best", 0)
  if best > 0 then
    object.getBehaviour(self.object, "std:titleMenu").subtitle = `Best score {best}`
  end
end

return BestScore
