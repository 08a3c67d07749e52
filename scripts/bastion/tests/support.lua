local support = {}

local function positionOf(h)
  return vector.create(object.getTranslation(h))
end

function support.getShip()
  return scene.findTagged("player")[1]
end

function support.getDirector()
  return object.getBehaviour(scene.find("director"), "director")
end

function support.load()
  sim.load("main")
  sim.step()
end

-- As `load`, with no waves and no supplies, once the ship's shield is down.
function support.loadQuiet()
  support.load()
  object.removeBehaviour(scene.find("director"), "std:waves")
  object.removeBehaviour(scene.find("supplies"), "std:waves")
  sim.advance(3)
end

-- So many metres of arc to the ship's right and ahead of it. With `still`, it loses that behaviour.
function support.spawnNearShip(prefab, right, forward, still)
  local spawned = scene.spawn { prefab = prefab, translation = positionOf(support.getShip()) }
  object.matchRotation(spawned, support.getShip())
  sphere.move(spawned, right, forward)
  if still then
    object.removeBehaviour(spawned, still)
  end
  return spawned
end

-- The way to `other` as a stick would give it, and the metres of arc.
local function findBearing(ship, other)
  local offset = positionOf(other) - positionOf(ship)
  local x = vector.dot(offset, vector.create(object.getXAxis(ship)))
  local y = vector.dot(offset, vector.create(object.getDirection(ship)))
  return vector.create(math.vectorNormalize(x, y, 0)), sphere.getDistance(ship, other)
end

-- One tick of a fair player, who sees the world but touches only the controls: it backs away from crowds, circles,
-- shoots at the nearest enemy, fetches supplies, and hops when cornered.
function support.playTick()
  local ship = support.getShip()
  if ship then
    local move, aim, nearest, danger = vector.zero, vector.zero, math.huge, math.huge
    for _, threat in scene.findInSphere(positionOf(ship), 24, { layers = { "enemies", "enemyShots" } }) do
      local way, distance = findBearing(ship, threat)
      move += (vector.create(way.y, -way.x, 0) - way) * (5 / math.max(distance, 1)) ^ 3
      danger = math.min(danger, distance)
      if object.hasTag(threat, "enemy") and distance < nearest then
        aim, nearest = way, distance
      end
    end
    for _, supply in scene.findTagged("supply") do
      move += findBearing(ship, supply) * 0.7
    end
    move /= math.max(vector.magnitude(move), 1)
    sim.setInput("moveX", math.clamp(move.x, -1, 1))
    sim.setInput("moveY", math.clamp(move.y, -1, 1))
    sim.setInput("aimX", math.clamp(aim.x, -1, 1))
    sim.setInput("aimY", math.clamp(aim.y, -1, 1))
    sim.setInput("bomb", nearest < 10)
    sim.setInput("hop", danger < 3.5)
  end
  sim.step()
end

-- Fails if that takes more than so many seconds.
function support.playUntil(seconds, isDone)
  for _ = 1, seconds * 60 do
    if isDone() then
      return
    end
    support.playTick()
  end
  local director = support.getDirector()
  error(`not done after {seconds} s: wave {director.wave}, score {director.score}, lives {director.lives}`, 2)
end

return support
