-- Staging for the tests that try one thing. Those of the whole game use `bot` and input alone.

local support = {}

support.UP = vector.create(0, 1, 0)

function support.placeOf(thing)
  return vector.create(object.getTranslation(thing))
end

function support.partOf(name, behaviour)
  return object.getBehaviour(scene.find(name), behaviour)
end

-- The game with no waves. Returns the hero, standing at the start.
function support.startCalm()
  sim.load("main")
  object.removeBehaviour(scene.find("director"), "std:waves")
  sim.advance(0.3)
  return scene.find("hero")
end

function support.put(hero, point)
  object.teleport(hero, point)
  object.sendEventImmediate(hero, "*", "onWarp")
end

-- Stands the hero on a level floor, high over the island, where no seed's hills are in the way.
function support.putOnStage(hero)
  scene.spawn { translation = { 0, 199.5, 0 }, collider = { box = { 200, 1, 200 } } }
  support.put(hero, support.UP * 201)
  object.getBehaviour(hero, "std:lookRig"):turnTo(0, 0)
  sim.advance(0.3)
end

-- Several times, since the camera moves as the head turns.
function support.lookAt(hero, point)
  local rig = object.getBehaviour(hero, "std:lookRig")
  for _ = 1, 3 do
    rig:onLookAt(point + support.placeOf(rig.pitchObject) - support.placeOf(rig.eye))
    sim.step()
  end
end

-- Plays for a while, and returns the least and the most that `measure` gave.
function support.watch(seconds, measure)
  local least, most = math.huge, -math.huge
  for _ = 1, seconds * 60 do
    sim.step()
    local value = measure()
    least, most = math.min(least, value), math.max(most, value)
  end
  return least, most
end

function support.findPowerUp(name)
  for _, pickUp in scene.findTagged("pickup") do
    if object.getName(pickUp) == name then
      return pickUp
    end
  end
  error(`there is no {name} on the island`)
end

return support
