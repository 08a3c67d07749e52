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

-- One tick of a player who touches only the controls: it flies where the compass points, and shies from the hunter.
function support.playTick()
  local way = vector.create(object.getDirection(scene.find("compass"), object.kParentSpace))
  local x, _, z = object.transformPoint(scene.find("ship"), support.positionOf("enemy"), "global", "local")
  way -= vector.normalize(vector.create(x, 0, z)) * (9 / support.distanceBetween("ship", "enemy")) ^ 3
  local yaw = math.deg(math.atan2(-way.x, -way.z))
  sim.setInput("steer", math.clamp(-yaw / 20, -1, 1))
  sim.setInput("thrust", if math.abs(yaw) < 60 then 1 else 0.5)
  sim.step()
end

return support
