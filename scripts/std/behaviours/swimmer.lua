-- Lets `water` float a `character`. Once it is deep enough in, it moves along the way that it looks.

local aim = require("aim")

local Swimmer = {
  order = -10, -- before the character moves
  properties = {
    stroke = { type = "number", default = 12, min = 0, unit = "m/s²", doc = "Over the water's drag, it is the speed" },
    wadeDepth = { type = "number", default = 0.6, min = 0, max = 1, doc = "Up to this part of its height, it walks" },
    leapSpeed = { type = "number", default = 7, min = 0, unit = "m/s", doc = "Of a jump with its head out of water" },
  },
  state = { immersion = 0, isSwimming = false },
}

type Self = Behaviour<
  typeof(Swimmer),
  { stroke: number, wadeDepth: number, leapSpeed: number, immersion: number, isSwimming: boolean }
>

function Swimmer.onInit(self: Self)
  assert(object.getBehaviour(self.object, "character"), "swimmer needs std:character on the same object")
end

function Swimmer.onEnterFrame(self: Self, dt: number)
  local character = object.getBehaviour(self.object, "character")
  local water = self:findWater()
  self.immersion = if water then water:getImmersion(self.object, character.up, character.height) else 0
  self.isSwimming = self.immersion > self.wadeDepth

  if water then
    character.velocity = water:soak(character.velocity, character:getGravity(), self.immersion, dt)
  end
  if self.isSwimming then
    local head = aim.getHead(self.object)
    local way = vector.create(object.transformVector(head, character.move, object.kLocalSpace, object.kGlobalSpace))
    character.velocity += vector.create(math.vectorSetLength(way, vector.magnitude(character.move) * self.stroke * dt))
    character:lift(0)
  end
end

function Swimmer.onJump(self: Self)
  if self.isSwimming and self.immersion < 1 then
    local character = object.getBehaviour(self.object, "character")
    character.velocity = character:flatten(character.velocity) + character.up * self.leapSpeed
  end
end

-- The `self` of the water that it touches, or nil.
function Swimmer.findWater(self: Self): any
  for _, other in dynamics.getOverlaps(self.object) do
    local water = object.getBehaviour(other, "water")
    if water then
      return water
    end
  end
  return nil
end

return Swimmer
