-- Plays a course by input alone: it steers for the far end of each deck in turn, and flies until it is near the next.

local UP = vector.create(0, 1, 0)

local function isOverDeck(point, depth)
  return scene.raycast(point + UP, -UP, depth, { layers = { "default" } }) ~= nil
end

-- Returns the `race`, once that is over or has had a wreck.
return function()
  local race, decks, index = object.getBehaviour(scene.find("player"), "skyway:race"), scene.findTagged("platform"), 1
  sim.setInput("skyway:drive", true)
  sim.advanceUntil(40, function()
    if race:isOver() or race.wrecks > 0 then
      return true
    end
    local position, heading =
      vector.create(object.getTranslation(race.car)), vector.create(object.getDirection(race.car))
    local spot = vector.create(0, 0, if object.hasTag(decks[index], "corner") then 0 else -0.5)
    local way = vector.create(object.transformPoint(decks[index], spot, object.kLocalSpace, object.kGlobalSpace))
      - position
    index = math.min(index + (if vector.dot(way, heading) < 12 then 1 else 0), #decks)
    sim.setInput("skyway:steer", 4 * vector.dot(vector.normalize(way), vector.create(object.getXAxis(race.car))))
    sim.setInput("skyway:fly", not isOverDeck(position + heading * 5, 12))
    return false
  end)
  for _, action in { "drive", "steer", "fly" } do
    sim.setInput(`skyway:{action}`, false)
  end
  return race
end
