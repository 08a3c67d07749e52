-- Shows what a `car` is doing: its lean, its flames and its sounds. None of it changes how the car drives.

local Trim = {
  properties = {
    chassis = { type = "object", doc = "What leans" },
    lean = { type = "number", default = 22, min = 0, max = 60, unit = "deg", doc = "Into a turn at full lock" },
  },
  state = { pitch = 0 },
}

type Self = Behaviour<typeof(Trim), { chassis: Object, lean: number, pitch: number, hum: number? }>

function Trim.onInit(self: Self)
  self:showFlames(0, false)
end

function Trim.onLateFrame(self: Self, dt: number)
  local car = object.getBehaviour(self.object, "car")
  local _, climb = dynamics.getLinearVelocity(self.object)
  self.pitch = math.lerp(self.pitch, if car.ground then 0 else math.clamp(climb * 1.3, -18, 14), 8 * dt)
  local sway = math.sin(application.getTotalFrameTime() * 2.3)
  object.setRotation(self.chassis, self.pitch, -car.steering * 7, sway - car.steering * self.lean, object.kParentSpace)
  self:showFlames(if car.boosting then 2 else car.throttle, car.flying == true)

  local hum = self.hum or sound.play("std:sounds/thruster", { at = self.object, loop = true, volume = 0, near = 15 })
  self.hum = hum
  sound.setVolume(hum, if car.flying or car.boosting then 0.7 else 0.2 + 0.2 * car.throttle)
  sound.setPitch(hum, 0.7 + math.abs(car.speed) / car.boostSpeed)
end

-- `thrust` is 1 at full throttle. An engine that has broken off leaves no flame, and a wing no vapour.
function Trim.showFlames(self: Self, thrust: number, isFlying: boolean)
  for _, side in { "Left", "Right" } do
    local function find(name: string): Object?
      return object.findChild(self.chassis, name .. side)
    end
    local jet, lift, vapor = find("jet"), find("lift"), find("vapor")
    if jet and lift and vapor then
      object.setUniformScale(jet, 0.55 + 0.45 * thrust)
      object.setVisible(jet, find("engine") ~= nil)
      object.setVisible(lift, isFlying)
      object.setVisible(vapor, find("wing") ~= nil)
    end
  end
end

function Trim.onTakeOff(self: Self)
  sound.play("std:sounds/jump", { at = self.object, near = 15, volume = 0.6, pitch = 0.8 })
end

function Trim.onLand(self: Self, speed: number)
  if speed > 4 then
    sound.play("std:sounds/land", { at = self.object, near = 15, volume = math.min(speed / 20, 1) })
    scene.broadcast("onShake", math.min(speed / 80, 0.4))
  end
end

return Trim
