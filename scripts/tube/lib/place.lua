-- From places on the tube to places in the world.

local trackPiece = require("@std/trackPiece")
local types = require("types")

local place = {}

-- Puts an object `height` metres out from a node, facing along the track, with its up at `angle`.
function place.put(thing: Object, node: trackPiece.Node, angle: number, height: number)
  local up = trackPiece.getOutward(node, angle)
  -- Turned at the origin, where a point a metre ahead is exact.
  object.resetTranslation(thing)
  object.lookAtWithUp(thing, node.forward, up)
  object.setTranslation(thing, node.position + up * height)
end

-- The wall that a car is nearest to, its angle there, and its metres off that wall.
function place.getOnWall(car: types.Car, radius: number): (string, number, number)
  local angle = if car.height < 0 then car.roll + 180 else car.roll
  return if car.height > radius then "outside" else "inside", angle, math.abs(math.abs(car.height) - radius)
end

return place
