-- The rules of a level: the clock, the cars, the checkpoints and the finish.

local progress = require("progress")

local Race = {
  properties = {
    title = { type = "string", default = "Skyway", doc = "The level's name" },
    advice = { type = "string", default = "Reach the chequered ring", doc = "Shown until the car sets off" },
    par = { type = "number", default = 0, min = 0, max = 3600, unit = "s", doc = "The time to beat; 0 for none" },
    next = { type = "scene", doc = "The level after this one" },
    cars = { type = "number", default = 5, min = 1, max = 12, doc = "The race is lost when all are wrecked" },
    respawnTime = { type = "number", default = 1.6, min = 0, max = 10, unit = "s", doc = "From a wreck to a new car" },
    spare = { type = "prefab", default = "car", doc = "What replaces a wrecked car" },
    car = { type = "object", doc = "The first car" },
    eye = { type = "object", doc = "The camera, which has a std:followCamera" },
  },
  -- `phase` goes from "ready" to "racing", and then to "won" or "lost".
  state = { phase = "ready", time = 0, wrecks = 0, level = "", passed = {} },
}

type Self = Behaviour<typeof(Race), {
  title: string,
  advice: string,
  par: number,
  next: string?,
  cars: number,
  respawnTime: number,
  spare: string,
  car: Object,
  eye: Object,
  phase: string,
  time: number,
  wrecks: number,
  level: string,
  passed: { Object },
  best: number?,
}>

local DOWN = vector.create(0, -1, 0)
local RESULT_DELAY = 0.9 -- seconds, to see the car cross the line

function Race.onSceneLoaded(self: Self, name: string)
  self.level, self.best = name, progress.getBest(name)
  self:settle(self.object)
end

function Race.onEnterFrame(self: Self, dt: number)
  if self.phase == "ready" and (input.isDown("drive") or input.isDown("boost") or input.isDown("brake")) then
    self.phase = "racing"
  end
  if self.phase == "racing" then
    self.time += dt
  end

  for _, checkpoint in scene.findTagged("checkpoint") do
    local ring = object.getBehaviour(checkpoint, "std:checkpoint")
    if ring and ring.reached and not table.find(self.passed, checkpoint) then
      table.insert(self.passed, checkpoint)
      scene.broadcast("onNews", `Checkpoint  {progress.formatTime(self.time)}`)
    end
  end
end

function Race.isOver(self: Self): boolean
  return self.phase == "won" or self.phase == "lost"
end

function Race.onWreck(self: Self, reason: string)
  if self:isOver() then
    return
  end
  self.phase = "racing"
  self.wrecks += 1
  scene.broadcast("onNews", reason)
  if self.wrecks < self.cars then
    timer.after(self, self.respawnTime, "replaceCar")
  else
    self.phase = "lost"
    local lines = { self.title, `Checkpoints {#self.passed} of {#scene.findTagged("checkpoint")}` }
    timer.after(self, self.respawnTime, "showResult", "Out of cars", lines)
  end
end

function Race.replaceCar(self: Self)
  local last = self.passed[#self.passed]
  local start = if object.isAlive(last) then last else self.object
  self.car = scene.spawn { prefab = self.spare, translation = vector.create(object.getTranslation(start)) }
  self:settle(start)
  object.getBehaviour(self.eye, "std:followCamera").target = self.car
  sound.play("std:sounds/warp", { volume = 0.5 })
end

-- Sets the car level on the deck at a start, which may be well above the deck or sunk into it.
function Race.settle(self: Self, start: Object)
  local above = vector.create(object.getTranslation(start)) - DOWN * 3
  local ground, distance = scene.raycast(above, DOWN, 25, { layers = { "default" } })
  if ground then
    object.teleport(self.car, above + DOWN * (distance - object.getBehaviour(self.car, "car").hoverHeight))
  end
  local _, yaw = object.getRotation(start)
  object.setRotation(self.car, 0, yaw, 0)
end

function Race.onFinish(self: Self, car: Object)
  if self:isOver() or not object.isAlive(car) then
    return
  end
  self.phase = "won"
  object.getBehaviour(car, "car").parked = true
  local lines = { self.title, `Time {progress.formatTime(self.time)}` }
  local isBest = progress.record(self.level, self.time)
  table.insert(lines, if isBest then "A new best time" else `Best {progress.formatTime(self.best or self.time)}`)
  if self.par > 0 then
    table.insert(lines, `Par {progress.formatTime(self.par)}{if self.time <= self.par then ": beaten ★" else ""}`)
  end
  timer.after(self, RESULT_DELAY, "showResult", "Course complete", lines)
end

function Race.showResult(self: Self, heading: string, lines: { string })
  local isWon = self.phase == "won"
  sound.play(if isWon then "std:sounds/win" else "std:sounds/lose")
  scene.broadcast("onShowResult", heading, lines, if isWon then self.next else nil)
end

return Race
