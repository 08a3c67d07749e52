-- Plays clips on its object's descendants: a blend of gaits by speed, and other clips layered over the top.

local clips = require("clips")
local tween = require("tween")

local KEYS = { type = "list", of = "vector" }

local Animator = {
  properties = {
    clips = {
      type = "map",
      doc = "By name",
      of = {
        duration = { type = "number", default = 1, min = 0.01, unit = "s", doc = "Of one pass" },
        loops = { type = "boolean", default = true, doc = "If not, it ends at its last key" },
        easing = { type = "string", default = "linear", doc = "From key to key, as for math.ease" },
        fade = { type = "number", default = 0.1, min = 0, unit = "s", doc = "In and out, when played as a layer" },
        parts = { type = "map", of = { translation = KEYS, rotation = KEYS, scale = KEYS }, doc = "Keys, by child" },
      },
    },
    blend = { type = "map", of = "number", unit = "m/s", doc = "Clips, each with the speed at which it plays alone" },
    speed = { type = "number", default = 0, unit = "m/s", doc = "What `blend` goes by" },
    measuresSpeed = { type = "boolean", default = true, doc = "`speed` follows the object's level velocity" },
    smoothing = { type = "number", default = 0.1, min = 0, unit = "s", doc = "How far a measured speed lags" },
    fireClip = { type = "string", doc = "Played as a layer at each `onFire`" },
  },
  state = { phase = 0, layers = {}, joints = {}, gaits = {} },
}

type Layer = { name: string, time: number, weight: number, stopping: boolean }
type Self = Behaviour<typeof(Animator), {
  clips: { [string]: clips.Clip },
  blend: { [string]: number },
  speed: number,
  measuresSpeed: boolean,
  smoothing: number,
  fireClip: string,
  phase: number,
  layers: { Layer },
  joints: { clips.Joint },
  gaits: { string },
}>

function Animator.onInit(self: Self)
  self:bind()
end

function Animator.onReload(self: Self)
  self:bind()
end

function Animator.onLateFrame(self: Self, dt: number)
  if self.measuresSpeed then
    local x, _, z = dynamics.getLinearVelocity(self.object, object.kLocalSpace)
    self.speed = tween.mix(self.speed, math.sqrt(x * x + z * z), 1 - math.exp(-dt / self.smoothing))
  end
  self:advanceLayers(dt)

  -- The gaits share one phase, so that the feet stay in step as one fades into the next.
  local slower, faster, weight = self:chooseGaits()
  if slower and faster then
    self.phase = (self.phase + dt * tween.mix(1 / slower.duration, 1 / faster.duration, weight)) % 1
  end

  for _, joint in self.joints do
    local from = slower and clips.sample(slower, joint, self.phase)
    local to = faster and clips.sample(faster, joint, self.phase)
    clips.pose(joint, self:addLayers(joint, if weight > 0 then clips.mix(joint, from, to, weight) else from))
  end
end

function Animator.onFire(self: Self)
  if self.fireClip ~= "" then
    self:play(self.fireClip)
  end
end

-- Plays a clip from its start, over the parts that it moves. One that loops plays until `stop`.
function Animator.play(self: Self, name: string)
  self:checkClip(name)
  self:stop(name)
  table.insert(self.layers, { name = name, time = 0, weight = 0, stopping = false })
end

function Animator.stop(self: Self, name: string)
  for _, layer in self.layers do
    layer.stopping = layer.stopping or layer.name == name
  end
end

function Animator.bind(self: Self)
  for _, joint in self.joints do
    clips.pose(joint, nil)
  end
  self.joints = clips.findJoints(self.object, self.clips)

  self.gaits = {}
  for name in self.blend do
    self:checkClip(name)
    table.insert(self.gaits, name)
  end
  table.sort(self.gaits, function(a: string, b: string): boolean
    return if self.blend[a] == self.blend[b] then a < b else self.blend[a] < self.blend[b]
  end)
end

function Animator.checkClip(self: Self, name: string)
  if not self.clips[name] then
    error(`animator: "{object.getName(self.object)}" has no clip "{name}" among its clips`, 3)
  end
end

-- The gaits on either side of the present speed, and how far it is from the slower to the faster.
function Animator.chooseGaits(self: Self): (clips.Clip?, clips.Clip?, number)
  local slower = self.gaits[1]
  for _, faster in self.gaits do
    local low, high = self.blend[slower], self.blend[faster]
    if self.speed < high then
      return self.clips[slower], self.clips[faster], if high > low then (self.speed - low) / (high - low) else 0
    end
    slower = faster
  end
  return self.clips[slower], self.clips[slower], 0
end

function Animator.advanceLayers(self: Self, dt: number)
  local playing = {}
  for _, layer in self.layers do
    local clip = self.clips[layer.name]
    if clip then -- unless a save took it away
      layer.time += dt
      if not (layer.stopping or clip.loops) and layer.time >= clip.duration then
        layer.stopping = true
        object.sendEvent(self.object, "*", "onClipEnd", layer.name)
      end
      layer.weight = math.min(layer.weight + (if layer.stopping then -dt else dt) / clip.fade, 1)
      if layer.weight > 0 then
        table.insert(playing, layer)
      end
    end
  end
  self.layers = playing
end

function Animator.addLayers(self: Self, joint: clips.Joint, offset: vector?): vector?
  for _, layer in self.layers do
    local clip = self.clips[layer.name]
    local passes = layer.time / clip.duration
    local layered = clips.sample(clip, joint, if clip.loops then passes % 1 else math.min(passes, 1))
    if layered then
      offset = clips.mix(joint, offset, layered, layer.weight)
    end
  end
  return offset
end

return Animator
