-- How the car looks and sounds. It is on a child of the car, which it leans into turns and jumps.

local shapes = require("shapes")
local types = require("types")

local Bodywork = {
  properties = {
    lean = { type = "number", default = 22, min = 0, max = 60, unit = "deg", doc = "Into a turn at full lock" },
    pitch = { type = "number", default = 25, min = 0, max = 60, unit = "deg", doc = "In the middle of a jump" },
  },
}

type Self = Behaviour<typeof(Bodywork), { lean: number, pitch: number, engine: number }>

function Bodywork.onInit(self: Self)
  self.engine = sound.play("std:sounds/thruster", { loop = true, volume = 0.3 })
  self:onReload()
end

function Bodywork.onReload(self: Self)
  object.setMesh(self.object, shapes.makeCar())
end

function Bodywork.onLateFrame(self: Self)
  local owner = assert(object.getParent(self.object))
  local car: types.Car, hull: types.Hull = object.getBehaviour(owner, "car"), object.getBehaviour(owner, "hull")
  local pitch = math.sin(math.pi * car.jumpLeft / car.jumpTime) * (if car.outside then self.pitch else -self.pitch)
  object.setRotation(self.object, pitch, -car.turning * self.lean / 2, -car.turning * self.lean, object.kParentSpace)
  local isFading = hull.safeLeft < 1 and hull.safeLeft % 0.2 < 0.1
  object.setVisible(assert(object.findChild(self.object, "bubble")), hull.safeLeft > 0 and not isFading)
  sound.setPitch(self.engine, 0.6 + car.speed / 120)
end

function Bodywork.onWrecked(self: Self)
  sound.stop(self.engine)
  scene.destroy(self.object)
end

return Bodywork
