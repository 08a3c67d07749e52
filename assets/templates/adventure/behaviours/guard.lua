-- Sends back whoever this object's std:patroller catches.

local Guard = { properties = { landing = { type = "object", doc = "Where they are sent" } } }

type Self = Behaviour<typeof(Guard), { landing: Object }>

function Guard.onCatch(self: Self, hero: Object)
  object.teleport(hero, object.getTranslation(self.landing))
  object.sendEvent(hero, "*", "onWarp")
  sound.play("std:sounds/hit")
  scene.broadcast("onSay", "guard", "caught")
end

return Guard
