-- Hunts a target along the great circle. On reaching it, it sends it `onCaught` and runs off to give it a new start.

local Chaser = {
  properties = {
    target = { type = "object", doc = "What it hunts, on the same sphere" },
    speed = { type = "number", default = 6, min = 0, unit = "m/s", doc = "Keep it under the ship's" },
    turnRate = { type = "number", default = 140, min = 0, unit = "deg/s", doc = "A slow turner can be dodged" },
    reach = { type = "number", default = 2.5, min = 0, unit = "m", doc = "This near is a catch" },
    wakeTime = { type = "number", default = 4, min = 0, unit = "s", doc = "It lies still at the start" },
    retreatTime = { type = "number", default = 5, min = 0, unit = "s", doc = "It backs away after a catch" },
  },
  state = { mode = "asleep" },
}

type Self = Behaviour<typeof(Chaser), {
  target: Object?,
  speed: number,
  turnRate: number,
  reach: number,
  wakeTime: number,
  retreatTime: number,
  mode: "asleep" | "hunting" | "retreating",
}>

function Chaser.onInit(self: Self)
  timer.after(self, self.wakeTime, "startHunting")
end

function Chaser.onEnterFrame(self: Self, dt: number)
  local target = self.target
  if not (target and object.isAlive(target)) then
    return
  end

  sphere.turnToward(self.object, target, self.turnRate * dt)
  if self.mode == "retreating" then
    sphere.move(self.object, 0, -self.speed * dt)
  elseif self.mode == "hunting" then
    sphere.move(self.object, 0, self.speed * dt)
    if sphere.getDistance(self.object, target) <= self.reach then
      self:catch(target)
    end
  end
end

function Chaser.startHunting(self: Self)
  self.mode = "hunting"
end

function Chaser.catch(self: Self, target: Object)
  object.sendEvent(target, "*", "onCaught")
  self.mode = "retreating"
  timer.after(self, self.retreatTime, "startHunting")
end

return Chaser
