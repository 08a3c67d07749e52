-- Hunts a target along the great circle. On reaching it, it broadcasts `onCaught` and backs off to give it a new start.

local Chaser = {
  properties = {
    target = { type = "object", doc = "What it hunts, on the same sphere" },
    speed = { type = "number", default = 6, min = 0, unit = "m/s", doc = "At first" },
    quickening = { type = "number", default = 0.3, min = 0, unit = "m/s", doc = "More for each beacon taken" },
    turnRate = { type = "number", default = 140, min = 0, unit = "deg/s", doc = "A slow turner can be dodged" },
    reach = { type = "number", default = 2.5, min = 0, unit = "m", doc = "This near is a catch" },
    wakeTime = { type = "number", default = 2, min = 0, unit = "s", doc = "It lies still after the launch" },
    retreatTime = { type = "number", default = 3, min = 0, unit = "s", doc = "It backs away after a catch" },
  },
  state = { mode = "asleep", beaconsLost = 0 },
}

type Self = Behaviour<
  typeof(Chaser),
  {
    target: Object?,
    speed: number,
    quickening: number,
    turnRate: number,
    reach: number,
    wakeTime: number,
    retreatTime: number,
    mode: "asleep" | "hunting" | "retreating",
    beaconsLost: number,
    alarm: number?, -- the timer that starts the hunt
  }
>

function Chaser.onLaunch(self: Self)
  self.alarm = timer.after(self, self.wakeTime, "startHunting")
end

function Chaser.onBeaconTaken(self: Self)
  self.beaconsLost += 1
end

function Chaser.onMissionOver(self: Self)
  timer.cancel(self.alarm)
  self.mode = "asleep"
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
    sphere.move(self.object, 0, (self.speed + self.quickening * self.beaconsLost) * dt)
    if sphere.getDistance(self.object, target) <= self.reach then
      self:catch()
    end
  end
end

function Chaser.startHunting(self: Self)
  self.mode = "hunting"
end

function Chaser.catch(self: Self)
  scene.broadcast("onCaught")
  self.mode = "retreating"
  self.alarm = timer.after(self, self.retreatTime, "startHunting")
end

return Chaser
