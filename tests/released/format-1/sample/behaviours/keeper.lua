local Keeper = { properties = { speed = 1 } }

function Keeper:onInit()
  local hero = storage.get("hero")
  print(
    self.speed,
    storage.get("best"),
    hero.name,
    hero.place,
    hero.won[2],
    settings.get("quality"),
    settings.get("volume")
  )
end

function Keeper:onEnterFrame(dt)
  object.translate(self.object, input.getAxis("move") * self.speed * dt, 0, 0)
  if input.wasPressed("jump") then
    print("jumped")
  end
end

return Keeper
