-- Measures a run as it is played, for the suite and for tools/soak.

local track = require("@std/track")

local gauge = {}

local function countTree(root)
  local count = 1
  for index = 0, object.getChildCount(root) - 1 do
    count += countTree(object.getChildAt(root, index))
  end
  return count
end

function gauge.countTrackObjects()
  local count = 0
  for _, piece in scene.findTagged("piece") do
    count += countTree(piece)
  end
  return count
end

local function getArcStart(laid, distance)
  local piece = track.getPiece(laid, distance)
  local from = piece.from
  for _, arc in piece.arcs do
    if distance < from + arc.length then
      break
    end
    from += arc.length
  end
  return from
end

-- While the car coasts along one arc, the camera should stand still in its frame: any motion there is jitter.
-- Returns a function to call in each tick, which gives that motion in metres, or nil if the car is not coasting.
function gauge.watchJitter()
  local ship, eye, last = scene.find("car"), scene.find("eye"), nil
  local car, chase = object.getBehaviour(ship, "car"), object.getBehaviour(eye, "chase")
  local laid = object.getBehaviour(car.course, "course").track
  return function()
    local isSettled = math.abs(chase.roll - car.roll) + math.abs(chase.height - car.height) + math.abs(car.turning)
      < 1e-4
    if not isSettled or getArcStart(laid, car.distance) > car.distance - chase.behind then
      last = nil
      return nil
    end
    local before = last
    last = vector.create(object.transformPoint(ship, vector.create(object.getTranslation(eye)), "global", "local"))
    return before and vector.magnitude(last - before)
  end
end

return gauge
