-- Shows its children, in a colour, while a multiplier stat of the owner's is off 1.

local stats = require("@std/stats")

local Aura = {
  properties = {
    owner = { type = "object", doc = "Whose stat it shows" },
    stat = { type = "string", doc = "The stat's name" },
    lowered = { type = "boolean", default = false, doc = "It shows under 1, and not over it" },
    color = { type = "color", doc = "Tints the children" },
  },
}

type Self = Behaviour<typeof(Aura), { owner: Object, stat: string, lowered: boolean, color: vector }>

function Aura.onEnterFrame(self: Self)
  local value = stats.get(self.owner, self.stat, 1)
  object.setVisible(self.object, if self.lowered then value < 1 else value > 1)
  for index = 0, object.getChildCount(self.object) - 1 do
    object.setTint(object.getChildAt(self.object, index), self.color)
  end
end

return Aura
