-- Plays clips on its object's descendants: a blend of gaits by speed, and other clips layered over the top.
-- A clip is one of a model's, or one that is written in `clips`.

local hierarchy = require("hierarchy")
local sortedKeys = require("sortedKeys")
local tween = require("tween")

local KEYS = { type = "list", of = "vector" }

local Animator = {
  order = 100, -- after whatever moves the object or sets `speed`
  properties = {
    clips = {
      type = "map",
      doc = "By name; one with no parts says how a model's clip is played",
      of = {
        duration = { type = "number", default = 1, min = 0.01, unit = "s", doc = "Of one pass through `parts`" },
        loops = { type = "boolean", default = true, doc = "If not, it ends at its last key" },
        easing = { type = "string", default = "linear", doc = "From key to key, as for math.ease" },
        fade = { type = "number", default = 0.1, min = 0, unit = "s", doc = "In and out, when played as a layer" },
        speed = { type = "number", default = 1, doc = "Multiplies how fast it plays" },
        mask = { type = "string", doc = "As a layer, it moves only this bone and those below it" },
        parts = { type = "map", of = { translation = KEYS, rotation = KEYS, scale = KEYS }, doc = "Keys, by child" },
      },
    },
    blend = { type = "map", of = "number", unit = "m/s", doc = "Clips, each with the speed at which it plays alone" },
    speed = { type = "number", default = 0, unit = "m/s", doc = "What `blend` goes by" },
    measuresSpeed = { type = "boolean", default = true, doc = "`speed` follows the object's level velocity" },
    smoothing = { type = "number", default = 0.1, min = 0, unit = "s", doc = "How far a measured speed lags" },
    fireClip = { type = "string", doc = "Played as a layer at each `onFire`" },
    airClip = { type = "string", doc = "Played as a layer while a character is off the ground" },
  },
  state = { layers = {}, written = {}, layersUsed = 0, airTime = 0 },
}

type Clip = {
  duration: number,
  loops: boolean,
  easing: string,
  fade: number,
  speed: number,
  mask: string,
  parts: { [string]: any },
}
type Layer = { name: string, number: number, fade: number }
type Self = Behaviour<
  typeof(Animator),
  {
    clips: { [string]: Clip },
    blend: { [string]: number },
    speed: number,
    measuresSpeed: boolean,
    smoothing: number,
    fireClip: string,
    airClip: string,
    layers: { Layer }, -- those that are playing, oldest first
    written: { [string]: boolean }, -- the clips that it has given to `player`
    layersUsed: number,
    airTime: number,
    player: Object, -- what plays the clips: the object with the model, or else its own
    blendLayer: number?,
    phase: number?, -- a script sets it to move the blend to that part of its cycle
  }
>

-- Layers below this are left to scripts. A blend of written clips plays here, and one of a model's on layer 1.
local FIRST_LAYER = 1000
local DEFAULT_FADE = 0.1 -- s
local LEAST_FLIGHT = 0.12 -- s off the ground before it looks like flying

local function hasParts(clip: Clip?): boolean
  return clip ~= nil and next(clip.parts) ~= nil
end

function Animator.onInit(self: Self)
  self.player = self.object
  self:bind()
end

function Animator.onReload(self: Self)
  self:bind()
end

function Animator.onDestroy(self: Self)
  self:release()
end

function Animator.onEnterFrame(self: Self, dt: number)
  if self.measuresSpeed then
    local x, _, z = dynamics.getLinearVelocity(self.object, object.kLocalSpace)
    self.speed = tween.mix(self.speed, math.sqrt(x * x + z * z), 1 - math.exp(-dt / self.smoothing))
  end
  if self.phase then
    self:bind()
  end
  if self.blendLayer and object.isAlive(self.player) then
    object.setBlend(self.player, self.speed, self.blendLayer)
  end
  if self.airClip ~= "" then
    local wasFlying = self.airTime > LEAST_FLIGHT
    self.airTime = if dynamics.getGround(self.object) then 0 else self.airTime + dt
    if self.airTime > LEAST_FLIGHT and not wasFlying then
      self:play(self.airClip)
    elseif self.airTime == 0 and wasFlying then
      self:stop(self.airClip)
    end
  end
end

function Animator.onLateFrame(self: Self)
  for index = #self.layers, 1, -1 do
    local layer = self.layers[index]
    if object.isAlive(self.player) and not object.getAnimation(self.player, layer.number) then
      table.remove(self.layers, index)
      object.sendEvent(self.object, "*", "onClipEnd", layer.name)
    end
  end
end

function Animator.onFire(self: Self)
  if self.fireClip ~= "" then
    self:start(self.fireClip, false)
  end
end

-- Plays a clip from its start, over the parts that it moves. One that loops plays until `stop`.
function Animator.play(self: Self, name: string)
  self:start(name, true)
end

-- `loops` is for a clip that `clips` says nothing of.
function Animator.start(self: Self, name: string, loops: boolean)
  if not object.isAlive(self.player) then
    return
  end
  self:checkClip(name)
  self:stop(name)
  self.layersUsed += 1
  local clip = self.clips[name] or { loops = loops, fade = DEFAULT_FADE, speed = 1, mask = "" } :: any
  local layer = { name = name, number = FIRST_LAYER + self.layersUsed, fade = clip.fade }
  local mask = if clip.mask == "" then nil else clip.mask
  local options = { layer = layer.number, loop = clip.loops, fade = clip.fade, speed = clip.speed, mask = mask }
  object.playAnimation(self.player, name, options)
  table.insert(self.layers, layer)
end

function Animator.stop(self: Self, name: string)
  for index, layer in self.layers do
    if layer.name == name and object.isAlive(self.player) then
      object.stopAnimation(self.player, { layer = layer.number, fade = layer.fade })
      table.remove(self.layers, index)
      return
    end
  end
end

function Animator.checkClip(self: Self, name: string)
  if not table.find(object.getAnimations(self.player), name) then
    local known = table.concat(object.getAnimations(self.player), ", ")
    error(`animator: "{object.getName(self.object)}" has no clip "{name}" among its clips: {known}`, 4)
  end
end

-- Says whether an object's model has a clip that is not written over.
function Animator.isOfModel(self: Self, holder: Object, name: string): boolean
  local isWritten = hasParts(self.clips[name]) or (holder == self.player and self.written[name])
  return not isWritten and table.find(object.getAnimations(holder), name) ~= nil
end

-- Returns the nearest object whose model has a clip that is named here or, if nothing is named or written, any clip.
function Animator.findPlayer(self: Self): Object
  local hasNone = next(self.clips) == nil and next(self.blend) == nil
  for _, part in hierarchy.flatten(self.object) do
    for _, name in object.getAnimations(part) do
      local isNamed = self.clips[name] or self.blend[name] or name == self.fireClip or name == self.airClip
      if (isNamed or hasNone) and self:isOfModel(part, name) then
        return part
      end
    end
  end
  return self.object
end

-- Stops all that it plays, and takes back the clips that it wrote.
function Animator.release(self: Self)
  if object.isAlive(self.player) then
    for _, layer in self.layers do
      object.stopAnimation(self.player, { layer = layer.number })
    end
    if self.blendLayer then
      object.stopAnimation(self.player, { layer = self.blendLayer })
    end
    for _, name in sortedKeys(self.written) do
      object.setAnimation(self.player, name, nil)
    end
  end
  self.layers, self.written, self.blendLayer = {}, {}, nil
end

function Animator.bind(self: Self)
  local player = self:findPlayer()
  if player ~= self.player then
    self:release()
    self.player = player
  end
  self:writeClips()

  local points, layer = {}, FIRST_LAYER
  for _, name in sortedKeys(self.blend) do
    self:checkClip(name)
    table.insert(points, { name = name, at = self.blend[name], speed = self.clips[name] and self.clips[name].speed })
    layer = if self.written[name] then layer else 1
  end
  if self.blendLayer and (#points == 0 or layer ~= self.blendLayer) then
    object.stopAnimation(player, { layer = self.blendLayer })
  end
  self.blendLayer = if #points > 0 then layer else nil
  if #points > 0 then
    object.blendAnimations(player, points, { layer = layer, phase = self.phase })
  end
  self.phase = nil
end

function Animator.writeClips(self: Self)
  for _, name in sortedKeys(self.written) do
    if not hasParts(self.clips[name]) then
      self:stop(name)
      object.setAnimation(self.player, name, nil)
      self.written[name] = nil
    end
  end
  for _, name in sortedKeys(self.clips) do
    local clip = self.clips[name]
    if not self:isOfModel(self.player, name) then
      local keys = { duration = clip.duration, loops = clip.loops, easing = clip.easing, parts = clip.parts }
      object.setAnimation(self.player, name, keys, self.object)
      self.written[name] = true
    end
  end
end

return Animator
