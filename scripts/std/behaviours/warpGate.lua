-- Sends what enters its sensor to an exit, or changes the scene. Two gates may be each other's exits.

local effects = require("effects")

local WarpGate = {
  properties = {
    exit = { type = "object", doc = "Where travellers come out" },
    scene = { type = "scene", doc = "In place of an exit: a scene to load" },
    tag = { type = "string", default = "player", meaning = "tag", doc = "Who may pass; empty for anything" },
    turns = { type = "boolean", default = true, doc = "Heading and velocity turn as the exit is turned from the gate" },
    color = { type = "color", default = "#b080ff", meaning = "color", doc = "Of the flash at each end" },
    sound = { type = "sound", default = "sounds/warp", doc = "As a traveller passes" },
    volume = { type = "number", default = 1, min = 0, max = 4, meaning = "volume", doc = "0 is silent" },
  },
  state = { arrivals = {} },
}

type Self = Behaviour<typeof(WarpGate), {
  exit: Object?,
  scene: string?,
  tag: string,
  turns: boolean,
  color: vector,
  sound: string,
  volume: number,
  arrivals: { Object },
}>

-- An arrival's overlap begins in the next tick.
local ARRIVAL_TIME = 2 * application.getLastFrameTime()

function WarpGate.onOverlapBegin(self: Self, other: Object)
  if table.find(self.arrivals, other) or not (self.tag == "" or object.hasTag(other, self.tag)) then
    return
  elseif self.scene then
    sound.play(self.sound, { volume = self.volume })
    scene.load(self.scene)
  elseif self.exit and object.isAlive(self.exit) then
    self:send(other, self.exit)
  end
end

function WarpGate.send(self: Self, traveller: Object, exit: Object)
  local arrival = vector.create(object.getTranslation(exit))
  effects.flash(vector.create(object.getTranslation(traveller)), self.color, 1.5)
  effects.flash(arrival, self.color, 1.5)
  object.teleport(traveller, arrival)
  sound.play(self.sound, { at = if object.hasTag(traveller, "player") then nil else arrival, volume = self.volume })
  if self.turns then
    local velocity = vector.create(dynamics.getLinearVelocity(traveller, object.kLocalSpace))
    self:turnAsExit(traveller, exit)
    if dynamics.getMass(traveller) > 0 then
      dynamics.setLinearVelocity(traveller, velocity, object.kLocalSpace)
    end
  end
  object.sendEventImmediate(exit, "warpGate", "admit", traveller)
  object.sendEventImmediate(traveller, "*", "onWarp", self.object, exit)
end

-- Undoes the gate's rotation and applies the exit's.
function WarpGate.turnAsExit(self: Self, traveller: Object, exit: Object)
  local x, y, z, w = object.getRotationQuaternion(self.object)
  object.rotateQuaternion(traveller, -x, -y, -z, w)
  object.rotateQuaternion(traveller, object.getRotationQuaternion(exit))
end

-- What comes out here must leave and enter again before it is sent on.
function WarpGate.admit(self: Self, traveller: Object)
  table.insert(self.arrivals, traveller)
  timer.after(self, ARRIVAL_TIME, "forgetOldestArrival")
end

function WarpGate.forgetOldestArrival(self: Self)
  table.remove(self.arrivals, 1)
end

return WarpGate
