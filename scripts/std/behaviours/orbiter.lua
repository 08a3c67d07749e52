-- Circles a centre from where it stands. Unlike the `orbit` key, it follows its properties as a script or a tween
-- changes them, and it can keep its face to the centre.

local Orbiter = {
  properties = {
    center = { type = "object", meaning = "target", doc = "What it circles; without one, the world's origin" },
    speed = { type = "number", default = 10, unit = "deg/s", meaning = "orbitRate", doc = "Negative runs backward" },
    bank = { type = "number", default = 0, unit = "deg", doc = "The tilt of its plane" },
    facesCenter = { type = "boolean", default = false, doc = "As the Moon does" },
  },
  state = { centerPoint = vector.zero },
}

type Course = { center: Object?, speed: number, bank: number, axis: vector }
type Self = Behaviour<typeof(Orbiter), {
  center: Object?,
  speed: number,
  bank: number,
  facesCenter: boolean,
  centerPoint: vector,
  course: Course?,
}>

function Orbiter.onEnterFrame(self: Self)
  local course = self.course
  if not course or course.center ~= self.center or course.bank ~= self.bank then
    local radial = vector.create(object.getTranslation(self.object)) - self:locateCenter()
    self:setCourse(vector.create(orbit.getNormal(radial, self.bank)))
  elseif course.speed ~= self.speed then
    -- The same bank would give another plane from here, so the axis is kept.
    self:setCourse(course.axis)
  end
end

function Orbiter.onLateFrame(self: Self)
  local centerPoint = self:locateCenter()
  if self.facesCenter and self.course then
    object.lookAtWithUp(self.object, centerPoint, self.course.axis)
  end
end

function Orbiter.onDestroy(self: Self)
  orbit.stop(self.object)
end

function Orbiter.setCourse(self: Self, axis: vector)
  self.course = { center = self.center, speed = self.speed, bank = self.bank, axis = axis }
  local center: any = if object.isAlive(self.center) then self.center else self.centerPoint
  orbit.start(self.object, { center = center, speed = self.speed, axis = axis })
end

-- If the centre is destroyed, its last position serves.
function Orbiter.locateCenter(self: Self): vector
  if not self.center then
    self.centerPoint = vector.zero
  elseif object.isAlive(self.center) then
    self.centerPoint = vector.create(object.getTranslation(self.center))
  end
  return self.centerPoint
end

return Orbiter
