-- Gives a `character` the velocity of moving ground as it leaves it, so that a jump on a platform comes down on it.
-- On the ground the runtime carries the character, whose own velocity is then relative to the ground.

local Rider = {
  order = 1, -- after the character moves
  properties = {
    share = { type = "number", default = 1, min = 0, max = 1, doc = "The part of the ground's velocity that it keeps" },
  },
}

-- Where it stood in the last tick: `spot` in the ground's frame, and `point` in the world's.
type Footing = { ground: Object, spot: vector, point: vector, isLanding: boolean }

type Self = Behaviour<typeof(Rider), { share: number, footing: Footing? }>

function Rider.onInit(self: Self)
  assert(object.getBehaviour(self.object, "character"), "rider needs std:character on the same object")
end

function Rider.onEnterFrame(self: Self, dt: number)
  local character = object.getBehaviour(self.object, "character")
  local ground, last = dynamics.getGround(self.object), self.footing

  if last and object.isAlive(last.ground) then
    local point = vector.create(object.transformPoint(last.ground, last.spot, object.kLocalSpace, object.kGlobalSpace))
    local groundVelocity = (point - last.point) / dt * self.share
    if last.isLanding then
      character.velocity -= character:flatten(groundVelocity)
    end
    if not ground then
      character.velocity += groundVelocity
    end
  end

  self.footing = nil
  if ground then
    local point = vector.create(object.getTranslation(self.object))
    local spot = vector.create(object.transformPoint(ground, point, object.kGlobalSpace, object.kLocalSpace))
    self.footing = { ground = ground, spot = spot, point = point, isLanding = last == nil }
  end
end

function Rider.onWarp(self: Self)
  self.footing = nil
end

return Rider
