-- What ends a car or weakens it: lava, a long fall, and the parts that its std:breakup sheds.
-- Its end is broadcast as `onWreck(reason)`.

local effects = require("@std/effects")
local hierarchy = require("@std/hierarchy")

local Wear = {
  order = 50, -- lava is judged before std:breakup takes the touch for a graze
  properties = {
    fallLimit = { type = "number", default = 40, min = 1, max = 1000, unit = "m", doc = "Below its last ground" },
    engineShare = { type = "number", default = 0.1, min = 0, max = 0.5, doc = "The speed lost with each engine" },
    fatalShare = { type = "number", default = 0.6, min = 0.05, max = 1, doc = "With so much shed, it falls apart" },
  },
  -- `condition` runs from 1, when it is whole, to 0.
  state = { condition = 1, reason = "Crashed" },
}

type Self = Behaviour<typeof(Wear), {
  fallLimit: number,
  engineShare: number,
  fatalShare: number,
  condition: number,
  reason: string,
  partCount: number,
  groundLevel: number,
}>

local function countParts(car: Object): number
  local count = 0
  for _, part in hierarchy.flatten(car) do
    count += if object.getBoundingSphereRadius(part) > 0 then 1 else 0
  end
  return count
end

function Wear.onInit(self: Self)
  self.partCount = countParts(self.object)
  self:onWarp()
end

function Wear.onWarp(self: Self)
  self.groundLevel = vector.create(object.getTranslation(self.object)).y
end

function Wear.onEnterFrame(self: Self)
  local _, level = object.getTranslation(self.object)
  if object.getBehaviour(self.object, "car").ground then
    self.groundLevel = level
  elseif level < self.groundLevel - self.fallLimit then
    self:wreck("Lost in space")
  end
end

function Wear.onOverlapBegin(self: Self, other: Object)
  if object.hasTag(other, "lava") then
    self:onBurn()
  end
end

function Wear.onImpact(self: Self, other: Object, closingSpeed: number)
  if closingSpeed > 2 then
    scene.broadcast("onShake", math.min(closingSpeed / 20, 1))
  end
  self:onOverlapBegin(other)
end

function Wear.onBurn(self: Self)
  self:wreck("Burnt up")
end

function Wear.onShed(self: Self)
  self.condition = math.max(1 - (1 - countParts(self.object) / self.partCount) / self.fatalShare, 0)
  local power = 1
  for _, engine in { "engineLeft", "engineRight" } do
    power -= if object.findChild(self.object, engine) then 0 else self.engineShare
  end
  object.getBehaviour(self.object, "car").power = power
  if self.condition == 0 or not object.findChild(self.object, "cabin") then
    self:wreck("Crashed")
  end
end

function Wear.wreck(self: Self, reason: string)
  self.reason = reason
  object.sendEvent(self.object, "std:breakup", "shatter")
end

function Wear.onShatter(self: Self)
  effects.explosion(vector.create(object.getTranslation(self.object)), 1.5)
  scene.broadcast("onShake", 1.5)
  scene.broadcast("onWreck", self.reason)
end

return Wear
