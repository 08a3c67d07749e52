-- Sets off a blast where its object aims. The blast pushes the shooter too: fire at the ground for a rocket jump.

local aim = require("aim")
local beam = require("beam")
local effects = require("effects")

local RocketLauncher = {
  properties = {
    range = { type = "number", default = 200, min = 0, unit = "m", doc = "Beyond this a shot is lost" },
    reloadTime = { type = "number", default = 0.8, min = 0, unit = "s", doc = "From one shot to the next" },
    shake = { type = "number", default = 0.7, min = 0, doc = "The strength of the onShake that a blast broadcasts" },
    blast = { type = "prefab", default = "rocketBlast", doc = "With the behaviour std:blast" },
    trail = { type = "prefab", default = "rocketTrail", doc = "1 m long along its Y; it must remove itself" },
    muzzle = { type = "object", doc = "Where the trail starts; by default, this object" },
    sound = { type = "sound", default = "sounds/rocket", doc = "Of each shot" },
    volume = { type = "number", default = 0.8, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = { isLoaded = true },
}

type Self = Behaviour<typeof(RocketLauncher), {
  range: number,
  reloadTime: number,
  shake: number,
  blast: string,
  trail: string,
  muzzle: Object?,
  sound: string,
  volume: number,
  isLoaded: boolean,
}>

function RocketLauncher.onPullTrigger(self: Self)
  if not self.isLoaded then
    return
  end
  self.isLoaded = false
  timer.after(self, self.reloadTime, "load")

  local point, hit = aim.cast(self.object, self.range)
  local muzzle = if self.muzzle and object.isAlive(self.muzzle) then self.muzzle else self.object
  local start = vector.create(object.getTranslation(muzzle))
  beam.stretch(scene.spawn(self.trail), start, point)
  effects.muzzle(start, point - start, nil, 0.5)
  effects.play(self.sound, self.object, self.volume)
  object.sendEvent(self.object, "*", "onFire")
  if hit then
    scene.spawn { prefab = self.blast, translation = point, behaviours = { blast = { source = self.object } } }
    scene.broadcast("onShake", self.shake, point)
  end
end

function RocketLauncher.load(self: Self)
  self.isLoaded = true
end

return RocketLauncher
