return function(Keeper)
  local stir, calls = Keeper.stir, 0
  function Keeper:stir(number)
    calls += 1
    stir(self, number + calls % 3)
  end
end
