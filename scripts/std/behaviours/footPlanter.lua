-- Puts a character's feet on slopes and steps. Its clips are made for flat ground, so each foot is raised or lowered by
-- as much as the ground under it, and the body sinks so that the lower foot can get there.

local FootPlanter = {
  order = 10, -- before cameras and weapons, which may follow bones
  properties = {
    feet = { type = "list", of = "object", doc = "The ankle bones, each below a knee and a hip" },
    body = { type = "object", doc = "What sinks: the child that has the model" },
    height = { type = "number", default = 0.9, unit = "m", doc = "From the soles up to the object's origin" },
    range = { type = "number", default = 0.45, min = 0, unit = "m", doc = "The most that a foot is moved" },
    easeTime = { type = "number", default = 0.04, min = 0.001, unit = "s", doc = "Softens each change" },
  },
  state = { footings = {}, sunk = 0 },
}

-- The ground under a foot: how far it is above the soles, and its normal.
type Footing = { rise: number, normal: vector }
type Self = Behaviour<typeof(FootPlanter), {
  feet: { Object },
  body: Object?,
  height: number,
  range: number,
  easeTime: number,
  footings: { Footing },
  sunk: number,
}>

local STEEPEST = 0.5 -- the cosine of the steepest slope that a foot lies flat on
local LEAST_MOVE = 0.001 -- m

-- Returns a foot's rotation as a quaternion, tilted as much as `normal` is from `up`.
local function tilted(foot: Object, up: vector, normal: vector): { number }
  local x, y, z, w = math.quaternionFromTo(up, normal)
  local ownX, ownY, ownZ, ownW = object.getRotationQuaternion(foot)
  local axis, ownAxis = vector.create(x, y, z), vector.create(ownX, ownY, ownZ)
  local both = axis * ownW + ownAxis * w + vector.cross(axis, ownAxis)
  return { both.x, both.y, both.z, w * ownW - vector.dot(axis, ownAxis) }
end

function FootPlanter.onLateFrame(self: Self, dt: number)
  local up, share = vector.create(object.getYAxis(self.object)), 1 - math.exp(-dt / self.easeTime)
  local lowest = 0
  for index, foot in self.feet do
    local rise, normal = self:findGround(foot, up)
    local footing: Footing = self.footings[index] or { rise = 0, normal = up }
    footing.rise += (rise - footing.rise) * share
    footing.normal = vector.normalize(footing.normal + (normal - footing.normal) * share)
    self.footings[index], lowest = footing, math.min(lowest, footing.rise)
  end
  self:sink(-lowest)
  for index, foot in self.feet do
    local footing = self.footings[index]
    local move = footing.rise + self.sunk
    if object.isAlive(foot) and (math.abs(move) > LEAST_MOVE or vector.magnitude(footing.normal - up) > LEAST_MOVE) then
      local target = vector.create(object.getTranslation(foot)) + up * move
      object.reach(foot, target, { rotation = tilted(foot, up, footing.normal) })
    end
  end
end

function FootPlanter.onDestroy(self: Self)
  self:sink(0)
end

-- In the air, and over a drop, the ground counts as flat.
function FootPlanter.findGround(self: Self, foot: Object, up: vector): (number, vector)
  if not object.isAlive(foot) or not dynamics.getGround(self.object) then
    return 0, up
  end
  local at = vector.create(object.getTranslation(foot))
  local aboveSoles = vector.dot(at - vector.create(object.getTranslation(self.object)), up) + self.height
  local from = at + up * (self.range - aboveSoles)
  local hit, distance, _, _, _, x, y, z = scene.raycast(from, -up, 2 * self.range, { ignore = self.object })
  if not hit or distance == 0 then
    return 0, up
  end
  local normal = vector.create(x, y, z)
  return self.range - distance, if vector.dot(normal, up) >= STEEPEST then normal else up
end

function FootPlanter.sink(self: Self, depth: number)
  if self.body and object.isAlive(self.body) then
    object.translate(self.body, 0, self.sunk - depth, 0, object.kParentSpace)
    self.sunk = depth
  end
end

return FootPlanter
