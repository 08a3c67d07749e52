-- Plays by input alone: it reads the world, as a player sees it, and touches nothing but the pad's actions.

local aim = require("@std/aim")

local bot = {}

local UP = vector.create(0, 1, 0)

local function placeOf(thing)
  return vector.create(object.getTranslation(thing))
end

function bot.findNearest(things, point)
  local nearest, least = nil, math.huge
  for _, thing in things do
    local distance = vector.magnitude(placeOf(thing) - point)
    if distance < least then
      nearest, least = thing, distance
    end
  end
  return nearest, least
end

local function toLocal(frame, way)
  return vector.create(object.transformVector(frame, way, object.kGlobalSpace, object.kLocalSpace))
end

-- Works the right stick. Returns the degrees that are left to turn.
function bot.lookAt(hero, point)
  local rig = object.getBehaviour(hero, "std:lookRig")
  local from = if vector.magnitude(point - placeOf(hero)) > 6 then rig.eye else rig.pitchObject
  local way = toLocal(hero, point - placeOf(from))
  local right = (rig.yaw - math.deg(math.atan2(-way.x, -way.z)) + 180) % 360 - 180
  local up = math.deg(math.atan2(way.y, math.sqrt(way.x ^ 2 + way.z ^ 2))) - rig.pitch
  sim.setInput("std:lookX", math.clamp(right / 3, -1, 1))
  sim.setInput("std:lookY", math.clamp(up / 3, -1, 1))
  return math.abs(right) + math.abs(up)
end

-- Works the left stick, whichever way it is looking.
local function walkToward(hero, point)
  local way = toLocal(object.getBehaviour(hero, "std:lookRig").yawObject, point - placeOf(hero))
  local right, forward = math.vectorNormalize(way.x, -way.z, 0)
  sim.setInput("std:moveX", right)
  sim.setInput("std:moveY", forward)
end

local function canSee(hero, thing)
  local head = placeOf((aim.getHead(hero)))
  return scene.raycast(head, placeOf(thing) - head, 200, { ignore = hero }) == thing
end

local function findFoe(hero)
  local chaser, distance = bot.findNearest(scene.findTagged("enemy"), placeOf(hero))
  if chaser and distance < 20 and object.getName(chaser) == "chaser" and canSee(hero, chaser) then
    return chaser
  end
  return scene.findTagged("boss")[1]
end

local function getSpeed(hero)
  return vector.magnitude(vector.create(dynamics.getLinearVelocity(hero)))
end

-- Returns whether to hold the hook.
local function goFor(hero, shard, mayLook)
  local goal = placeOf(shard)
  local rock = if goal.y > 0 then bot.findNearest(scene.findTagged("asteroid"), goal) else nil
  local isThere = not rock or object.getDistanceToObject(hero, rock) < object.getScale(rock) + 3.5
  walkToward(hero, goal)
  if mayLook then
    bot.lookAt(hero, if isThere then goal else placeOf(rock))
  end
  local hold = object.getBehaviour(hero, "std:grapplingHook").hold
  if hold then
    return hold.anchor == rock and not isThere and getSpeed(hero) > 0.3
  end
  return not isThere and select(2, aim.cast(hero, 70)) == rock and not input.isDown("std:grapple")
end

local progress = { goal = nil, nearest = math.huge, tick = 0, tries = 0 }

-- Whether it has come no nearer for a while: under a cliff, or on an asteroid with nothing to hook.
local function isStuck(hero, shard)
  local distance, tick = object.getDistanceToObject(hero, shard), application.getTick()
  if shard ~= progress.goal or distance < progress.nearest - 1 or tick > progress.tick + 270 then
    progress = {
      goal = shard,
      nearest = distance,
      tick = tick,
      tries = if tick > progress.tick + 270 then progress.tries + 1 else 0,
    }
  end
  return tick > progress.tick + 180
end

-- Sets the input for one tick.
function bot.think()
  local hero = scene.find("hero")
  local at, foe = placeOf(hero), findFoe(hero)
  local shard = bot.findNearest(scene.findTagged("shard"), at)
  local fires, jumps, hooks = false, getSpeed(hero) < 2, false

  if shard and isStuck(hero, shard) then
    -- If that failed once, it is in a nook, and backs out.
    walkToward(hero, vector.lerp(at, placeOf(shard), if progress.tries % 2 == 0 then 1 else -1))
    sim.setInput("std:lookX", 0)
    sim.setInput("std:lookY", -1)
    fires = object.getBehaviour(hero, "std:lookRig").pitch < -80 -- a rocket jump
    jumps = fires
  elseif shard or foe then
    fires = foe ~= nil and bot.lookAt(hero, placeOf(foe)) < 6
    if shard then
      hooks = goFor(hero, shard, foe == nil)
    else
      walkToward(hero, vector.normalize(at - UP * at.y + vector.cross(UP, at) * 0.5) * 40) -- round the middle
    end
  end
  sim.setInput("std:sprint", true)
  sim.setInput("std:grapple", hooks)
  sim.setInput("std:fire", fires)
  sim.setInput("std:jump", jumps and not input.isDown("std:jump"))
end

-- Returns whether `isDone` came true in time.
function bot.playUntil(seconds, isDone)
  for _ = 1, seconds * 60 do
    bot.think()
    sim.step()
    if isDone() then
      return true
    end
  end
  return false
end

return bot
