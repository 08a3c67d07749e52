local support = {}

-- Leaves out the thousands of rocks, so that long stretches of play take no time.
function support.skipBelt()
  require("../behaviours/belt").onInit = function() end
end

function support.loadBareScene()
  support.skipBelt()
  sim.load("main")
  sim.step()
end

function support.positionOf(name)
  return vector.create(object.getTranslation(scene.find(name)))
end

function support.distanceBetween(name, otherName)
  return object.getDistanceToObject(scene.find(name), scene.find(otherName))
end

function support.hold(action, value, seconds)
  sim.setInput(action, value)
  sim.advance(seconds)
  sim.setInput(action, false)
end

function support.getMission()
  return object.getBehaviour(scene.find("mission"), "mission")
end

-- One tick of a player who touches only the controls, and flies where the compass points.
function support.playTick()
  local _, yaw = object.getRotation(scene.find("compass"), object.kParentSpace)
  sim.setInput("steer", math.clamp(-yaw / 20, -1, 1))
  sim.setInput("thrust", if math.abs(yaw) < 60 then 1 else 0.5)
  sim.step()
end

return support
