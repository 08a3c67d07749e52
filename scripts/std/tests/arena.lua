-- What the tests of weapons and enemies share.

local arena = {}

-- A sensor with 1000 hp, tagged "player". `keys` are laid over it.
function arena.spawnTarget(place, keys)
  local description = {
    translation = place,
    tags = { "player" },
    sensor = { sphere = 0.5 },
    behaviours = { health = { max = 1000 } },
  }
  for key, value in keys or {} do
    description[key] = value
  end
  return scene.spawn(description)
end

function arena.damageTo(target)
  local health = object.getBehaviour(target, "health")
  return health.max - health.health
end

return arena
