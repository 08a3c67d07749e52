-- Lets a `character` walk up walls, across ceilings and round edges: the surface that it is on becomes its down.

local SurfaceSnapper = {
  order = -20, -- before whatever uses the character's up
  properties = {
    reachAhead = { type = "number", default = 1.2, min = 0, unit = "m", doc = "From its centre to a wall in its way" },
    reachBelow = { type = "number", default = 2, min = 0, unit = "m", doc = "From its feet; further off, it falls" },
    edgeDepth = { type = "number", default = 0.3, min = 0, unit = "m", doc = "How far under an edge it feels about" },
    tag = { type = "string", doc = "If set, it holds only to objects with this tag" },
  },
}

type Self = Behaviour<
  typeof(SurfaceSnapper),
  { reachAhead: number, reachBelow: number, edgeDepth: number, tag: string }
>

function SurfaceSnapper.onInit(self: Self)
  assert(object.getBehaviour(self.object, "character"), "surfaceSnapper needs std:character on the same object")
end

function SurfaceSnapper.onEnterFrame(self: Self)
  local character = object.getBehaviour(self.object, "character")
  local center = vector.create(object.getTranslation(self.object))
  local down = -vector.create(object.getYAxis(self.object)) -- the body's, which eases toward the surface's
  local ahead = character:getHeading()
  local toFeet = character.height / 2

  local normal = self:findNormal(center, ahead, self.reachAhead)
    or self:findNormal(center, down, toFeet + self.reachBelow)
  if not normal then
    -- Just over an edge, the next face is under the feet and behind them. Speed away from it would fling a runner off.
    normal = self:findNormal(center + down * (toFeet + self.edgeDepth), -ahead, self.reachAhead)
    if normal then
      character.velocity -= normal * math.max(vector.dot(character.velocity, normal), 0)
    end
  end
  character.surfaceUp = normal
end

function SurfaceSnapper.onDestroy(self: Self)
  local character = object.getBehaviour(self.object, "character")
  if character then
    character.surfaceUp = nil
  end
end

function SurfaceSnapper.findNormal(self: Self, from: vector, direction: vector, length: number): vector?
  if direction == vector.zero then
    return nil
  end
  local surface, _, _, _, _, x, y, z = scene.raycast(from, direction, length, { ignore = self.object })
  return if surface and (self.tag == "" or object.hasTag(surface, self.tag)) then vector.create(x, y, z) else nil
end

return SurfaceSnapper
