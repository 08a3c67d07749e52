-- Drives as a player at the keyboard can: left, right or neither, and the jump. It sees only the next row.

local trackRows = require("@std/trackRows")
local types = require("types")

local bot = {}

-- Returns the steering and whether to jump.
function bot.decide(car: types.Car): (number, boolean)
  local obstacle: types.Obstacle? = object.getBehaviour(car.course, "hazards").ahead[1]
  if not obstacle then
    return 0, false
  end
  local sense = if car.outside then 1 else -1
  local coast = sense * car.turning * car.turnRate * car.turnLag -- how far it slides on with the keys let go
  local angle = car.roll + coast + (if car.outside then 0 else 180)
  local turn = trackRows.findGap(obstacle.row, if car.outside then "outside" else "inside", angle, car.margin)
  return sense * math.sign(turn or 0), turn == nil
end

return bot
