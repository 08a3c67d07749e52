-- A coin, which comes back a while after a hero has taken it.

local Coin = {
  properties = { returnTime = { type = "number", default = 30, min = 0, unit = "s", doc = "Until it is back" } },
}

type Self = Behaviour<typeof(Coin), { returnTime: number }>

function Coin.onOverlapBegin(self: Self, other: Object)
  if object.hasTag(other, "player") and object.isVisible(self.object) then
    object.setVisible(self.object, false)
    sound.play("std:sounds/pickup")
    scene.broadcast("onCoin")
    timer.after(self, self.returnTime, "comeBack")
  end
end

function Coin.comeBack(self: Self)
  object.setVisible(self.object, true)
end

return Coin
