-- Adds the nova's key to the controls on the screen. A patch of the data would replace the list, and other mods' keys.

type Director = { object: Object }

return function(Director: any)
  local onInit = Director.onInit

  function Director.onInit(self: Director)
    onInit(self)
    table.insert(object.getBehaviour(self.object, "std:controlsHint").lines, "[bastion-nova:nova]  nova")
  end
end
