-- Fires projectiles the way that it faces: while its action is held, and whenever a script calls `fire`.

local effects = require("effects")

local Gun = {
  properties = {
    projectile = { type = "prefab", default = "bullet", doc = "A prefab with std:projectile" },
    rate = { type = "number", default = 5, min = 0.01, max = 60, unit = "1/s", doc = "Shots a second, at most" },
    action = { type = "action", doc = "If set, it fires while this is held" },
    player = { type = "number", default = 0, min = 0, max = 8, doc = "Whose action that is; 0 is anyone's" },
    shooter = { type = "object", doc = "Whose shots they are; by default this object's" },
    muzzle = { type = "vector", unit = "m", doc = "Where shots start, in its own frame" },
    count = { type = "number", default = 1, min = 1, doc = "Projectiles in each shot" },
    spread = { type = "number", default = 10, min = 0, unit = "deg", doc = "Between neighbours in a shot" },
    flash = { type = "number", default = 1, min = 0, doc = "The scale of the flash at its muzzle; 0 for none" },
    sound = { type = "sound", default = "sounds/shot", doc = "Of each shot" },
    volume = { type = "number", default = 0.5, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = { cooldown = 0 },
}

type Self = Behaviour<typeof(Gun), {
  projectile: string,
  rate: number,
  action: string?,
  player: number,
  shooter: Object?,
  muzzle: vector,
  count: number,
  spread: number,
  flash: number,
  sound: string,
  volume: number,
  cooldown: number,
}>

function Gun.onEnterFrame(self: Self, dt: number)
  -- It may end a little under zero, which keeps a rate true that is no whole number of ticks.
  if not self:isReady() then
    self.cooldown -= dt
  end
  if self.action and input.isDown(self.action, if self.player > 0 then self.player else nil) then
    self:fire()
  end
end

function Gun.isReady(self: Self): boolean
  return self.cooldown < math.kEpsilon
end

-- Shoots, at a global point if one is given. Returns false if it is too soon after the last shot.
function Gun.fire(self: Self, aim: vector?): boolean
  if not self:isReady() then
    return false
  end
  self.cooldown += 1 / self.rate
  local muzzle = vector.create(object.transformPoint(self.object, self.muzzle, object.kLocalSpace, object.kGlobalSpace))
  for index = 1, self.count do
    local shot = self:spawnProjectile(muzzle)
    if aim then
      object.lookAtWithUp(shot, aim, vector.create(object.getYAxis(self.object)))
    end
    object.rotate(shot, 0, ((self.count + 1) / 2 - index) * self.spread, 0, object.kLocalSpace)
  end
  effects.muzzle(muzzle, if aim then aim - muzzle else vector.create(object.getDirection(self.object)), nil, self.flash)
  effects.play(self.sound, muzzle, self.volume)
  object.sendEvent(self.object, "*", "onFire")
  return true
end

function Gun.spawnProjectile(self: Self, muzzle: vector): Object
  local shot = scene.spawn {
    prefab = self.projectile,
    translation = muzzle,
    behaviours = { projectile = { shooter = if object.isAlive(self.shooter) then self.shooter else self.object } },
  }
  object.matchRotation(shot, self.object)
  return shot
end

return Gun
