local support = {}

-- The real scene without its thousands of rocks and stars, so that long stretches of play take no time.
function support.loadBareScene()
  for _, name in { "belt", "scatter", "rings", "notice" } do
    require(`../behaviours/{name}`).onInit = function() end
  end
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

return support
