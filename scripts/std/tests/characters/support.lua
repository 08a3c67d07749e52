local support = {}

support.STANDING = 0.91 -- m from the ground to a character's centre

function support.positionOf(handle)
  return vector.create(object.getTranslation(handle))
end

function support.speedOf(handle)
  return vector.magnitude(object.getBehaviour(handle, "character").velocity)
end

function support.spawnBox(center, size, tags)
  return scene.spawn { translation = center, scale = size, collider = { box = { 1, 1, 1 } }, tags = tags }
end

-- Its top is at y = 0.
function support.spawnFloor()
  return support.spawnBox({ 0, -0.5, 0 }, { 200, 1, 200 })
end

-- It has had two ticks to find the ground.
function support.spawnPlayer(behaviours, translation)
  local player = scene.spawn {
    prefab = "character",
    translation = translation or { 0, support.STANDING, 0 },
    behaviours = behaviours,
  }
  sim.step(2)
  return player
end

function support.hold(action, value, seconds)
  sim.setInput(action, value)
  sim.advance(seconds)
  sim.setInput(action, false)
end

function support.tap(action)
  support.hold(action, true, 1 / 60)
end

function support.send(handle, event, ...)
  object.sendEventImmediate(handle, "*", event, ...)
end

-- The most that it rises above where it is now.
function support.riseOver(handle, seconds)
  local start, highest = support.positionOf(handle).y, -math.huge
  for _ = 1, seconds * 60 do
    sim.step()
    highest = math.max(highest, support.positionOf(handle).y)
  end
  return highest - start
end

function support.expectNear(actual, x, y, z, tolerance)
  local miss = vector.magnitude(actual - vector.create(x, y, z))
  expect(miss, `expected ({actual}) to be within {tolerance} of ({x}, {y}, {z})`).toBeAtMost(tolerance)
end

return support
