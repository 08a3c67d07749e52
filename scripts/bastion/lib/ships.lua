-- Finding the players' ships.

local ships = {}

-- Returns a player's ship, if they have one now. For player 0 any ship will do.
function ships.find(player: number): Object?
  for _, candidate in scene.findTagged("player") do
    local ship = object.getBehaviour(candidate, "ship")
    if player == 0 or (ship and ship.player == player) then
      return candidate
    end
  end
  return nil
end

return ships
