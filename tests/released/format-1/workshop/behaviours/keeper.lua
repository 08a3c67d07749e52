local Keeper = { state = { typed = "" } }

function Keeper.onSceneLoaded()
  local door, prices = scene.find("door"), script.getData("prices")
  print(storage.get("best"), settings.get("pace"), table.concat(input.getBindings("push"), " "))
  print(
    hud.translate("tools", { count = #prices }),
    prices[1].price,
    dynamics.getMass(door),
    object.hasTag(door, "oak")
  )
end

function Keeper:onEnterFrame()
  self.typed ..= input.getText()
  if input.wasPressed("push") then
    dynamics.addImpulseAt(scene.find("door"), 0, 0, 10, 0.5, 0, 0)
    print("pushed", self.typed)
  end
end

return Keeper
