-- Reads animation clips, and poses objects by them. A clip's values are offsets from each part's rest pose.

local sortedKeys = require("./sortedKeys")
local tween = require("./tween")

local clips = {}

export type Clip = { duration: number, loops: boolean, easing: string, fade: number, parts: { [string]: any } }
-- One channel of one object, such as a leg's rotation.
export type Joint = { name: string, channel: string, part: Object, parent: Object?, rest: vector, posed: vector? }

type Channel = {
  neutral: vector,
  mix: (vector, vector, number) -> vector,
  get: (Object, Space) -> (number, number, number),
  set: (part: Object, rest: vector, offset: vector) -> (),
}

local CHANNEL_NAMES = { "translation", "rotation", "scale" }
local CHANNELS: { [string]: Channel } = {
  translation = {
    neutral = vector.zero,
    mix = tween.mix,
    get = object.getTranslation,
    set = function(part: Object, rest: vector, offset: vector)
      object.setTranslation(part, rest + offset, object.kParentSpace)
    end,
  },
  rotation = {
    neutral = vector.zero,
    mix = tween.mixRotation,
    get = object.getRotation,
    set = function(part: Object, rest: vector, offset: vector)
      object.setRotation(part, rest, object.kParentSpace)
      object.rotate(part, offset, object.kLocalSpace)
    end,
  },
  scale = {
    neutral = vector.one,
    mix = tween.mix,
    get = function(part: Object): (number, number, number)
      return object.getScale(part)
    end,
    set = function(part: Object, rest: vector, offset: vector)
      object.setScale(part, rest * offset)
    end,
  },
}

-- The joints below `root` that any of the clips moves.
function clips.findJoints(root: Object, named: { [string]: Clip }): { Joint }
  local joints: { Joint }, found = {}, {}
  for _, clipName in sortedKeys(named) do
    for _, name in sortedKeys(named[clipName].parts) do
      local part = object.findChild(root, name)
      if not part then
        error(`the clip "{clipName}" moves "{name}", but "{object.getName(root)}" has no such descendant`)
      end
      for _, channel in CHANNEL_NAMES do
        if #named[clipName].parts[name][channel] > 0 and not found[`{name}.{channel}`] then
          found[`{name}.{channel}`] = true
          local parent = object.getParent(part)
          table.insert(joints, { name = name, channel = channel, part = part, parent = parent, rest = vector.zero })
        end
      end
    end
  end
  return joints
end

-- The joint's offset at `phase`, from 0 to 1; nil if the clip does not move it. Keys are evenly spaced, and a looping
-- clip returns to its first. Angles are mixed as plain numbers here, so that two keys can be over half a turn apart.
function clips.sample(clip: Clip, joint: Joint, phase: number): vector?
  local track = clip.parts[joint.name]
  local keys = track and track[joint.channel]
  if not keys or #keys == 0 then
    return nil
  end
  local index, between = math.modf(phase * (if clip.loops then #keys else #keys - 1))
  return tween.mix(keys[index % #keys + 1], keys[(index + 1) % #keys + 1], math.ease(clip.easing, between))
end

-- The part `weight` of the way from one offset to another. Nil stands for the rest pose.
function clips.mix(joint: Joint, from: vector?, to: vector?, weight: number): vector
  local channel = CHANNELS[joint.channel]
  return channel.mix(from or channel.neutral, to or channel.neutral, weight)
end

-- A part that was destroyed or taken off is left alone. One that a script or a save has moved rests there from now on.
function clips.pose(joint: Joint, offset: vector?)
  if not object.isAlive(joint.part) or object.getParent(joint.part) ~= joint.parent then
    return
  end
  local channel = CHANNELS[joint.channel]
  local present = vector.create(channel.get(joint.part, object.kParentSpace))
  if present ~= joint.posed then
    joint.rest = present
  end
  channel.set(joint.part, joint.rest, offset or channel.neutral)
  joint.posed = vector.create(channel.get(joint.part, object.kParentSpace))
end

return clips
