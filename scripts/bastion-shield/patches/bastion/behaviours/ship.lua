-- A power-up of the stat "shield" protects the ship for as long as it lasts.

type Ship = { object: Object }

return function(Ship: any)
  local onPowerUp = Ship.onPowerUp -- the game has none, but an earlier mod may

  function Ship.onPowerUp(self: Ship, pickUp: Object, stats: { string }, factor: number, duration: number)
    if onPowerUp then
      onPowerUp(self, pickUp, stats, factor, duration)
    end
    if table.find(stats, "shield") then
      object.getBehaviour(self.object, "std:health"):protect(duration)
    end
  end
end
