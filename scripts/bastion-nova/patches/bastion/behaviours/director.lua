-- Adds the nova's key to the controls that the game prints.

return function(Director: any)
  local onInit = Director.onInit

  function Director.onInit(self: unknown)
    onInit(self)
    print("  E                           nova: a ring of shots")
  end
end
