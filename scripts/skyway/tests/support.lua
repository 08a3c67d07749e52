local support = {}

-- Loads a level of a player on a deck 400 m long, whose top is at y = 0.5, and of these objects. Returns its `race`.
function support.loadDeck(objects, prefab)
  sim.save(
    "scenes/sun.toml",
    `[objects]\nplayer = \{ prefab = "player" }\n`
      .. `deck = \{ prefab = "{prefab or "platform"}", translation = [0, 0, -190], scale = [60, 1, 400] }\n`
      .. (objects or "")
  )
  sim.step()
  sim.load("sun")
  return support.getRace()
end

function support.getRace()
  return object.getBehaviour(scene.find("player"), "race")
end

function support.at(handle)
  return vector.create(object.getTranslation(handle))
end

function support.getMenu()
  return object.getBehaviour(scene.find("menu"), "std:titleMenu")
end

return support
