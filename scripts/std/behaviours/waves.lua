-- Spawns waves, on a ring about this object's Y axis. A wave is cleared when all that it spawned has been destroyed.
-- Waves and their groups are maps, so that a mod's patch can add to them, and run in the order of their keys.

local sortedKeys = require("sortedKeys")

local Waves = {
  properties = {
    waves = {
      type = "map",
      doc = 'Keys sort as text: write "01" to "10", and a mod can slip "03b" in',
      of = {
        groups = {
          type = "map",
          doc = "What the wave is made of, under any names",
          of = {
            prefab = { type = "prefab", doc = "What to spawn" },
            count = { type = "number", default = 1, min = 0, doc = "How many" },
            delay = { type = "number", default = 0, min = 0, unit = "s", doc = "From the wave's start to the first" },
            interval = { type = "number", default = 1, min = 0, unit = "s", doc = "From one to the next" },
          },
        },
      },
    },
    radius = { type = "number", default = 20, min = 0, unit = "m", doc = "Of the ring" },
    rest = { type = "number", default = 3, min = 0, unit = "s", doc = "The quiet before each wave" },
    loop = { type = "boolean", default = false, doc = "After the last wave, it starts a new round" },
    growth = { type = "number", default = 0.5, min = 0, doc = "Each round adds this part of the first round's counts" },
  },
  state = { phase = "resting", clock = 0, number = 0, round = 0, key = "", spawned = {}, living = {} },
}

type Group = { prefab: string?, count: number, delay: number, interval: number }
type Self = Behaviour<
  typeof(Waves),
  {
    waves: { [string]: { groups: { [string]: Group } } },
    radius: number,
    rest: number,
    loop: boolean,
    growth: number,
    phase: "resting" | "running" | "done",
    clock: number, -- seconds into the phase
    number: number, -- of the waves begun
    round: number, -- from 0
    key: string, -- of the last wave begun
    spawned: { [string]: number }, -- by group
    living: { Object },
  }
>

function Waves.onEnterFrame(self: Self, dt: number)
  self.clock += dt
  if self.phase == "resting" and self.clock + math.kEpsilon >= self.rest then
    self:startNextWave()
  end
  if self.phase == "running" and self:spawnDue() and self:countLiving() == 0 then
    self.phase, self.clock = "resting", 0
    self:announce("onWaveCleared", self.number, self.key)
    if not self.loop and not self:findKeyAfter(self.key) then
      self.phase = "done"
      self:announce("onWavesDone")
    end
  end
end

function Waves.findKeyAfter(self: Self, last: string): string?
  for _, key in sortedKeys(self.waves) do
    if key > last then
      return key
    end
  end
  return nil
end

function Waves.startNextWave(self: Self)
  local key = self:findKeyAfter(self.key) or (if self.loop then self:findKeyAfter("") else nil)
  if key then
    self.round += if key <= self.key then 1 else 0
    self.phase, self.clock, self.key, self.spawned = "running", 0, key, {}
    self.number += 1
    self:announce("onWaveStart", self.number, key)
  end
end

-- Returns whether the whole wave is out. It reads the properties afresh, so a save changes the running wave too.
function Waves.spawnDue(self: Self): boolean
  local wave = self.waves[self.key]
  local groups = if wave then wave.groups else {}
  local isAllOut = true
  for _, name in sortedKeys(groups) do
    local group = groups[name]
    assert(group.prefab, `waves.{self.key}.groups.{name} needs a prefab`)
    local count = math.floor(group.count * (1 + self.growth * self.round))
    local spawned = self.spawned[name] or 0
    while spawned < count and self.clock + math.kEpsilon >= group.delay + spawned * group.interval do
      self:spawnOnRing(group.prefab)
      spawned += 1
    end
    self.spawned[name] = spawned
    isAllOut = isAllOut and spawned >= count
  end
  return isAllOut
end

function Waves.spawnOnRing(self: Self, prefab: string)
  local angle = math.randomRange(0, 2 * math.pi)
  local outward = vector.create(object.getXAxis(self.object)) * math.cos(angle)
    + vector.create(object.getZAxis(self.object)) * math.sin(angle)
  local place = vector.create(object.getTranslation(self.object)) + outward * self.radius
  table.insert(self.living, scene.spawn { prefab = prefab, translation = place })
end

function Waves.countLiving(self: Self): number
  for index = #self.living, 1, -1 do
    if not object.isAlive(self.living[index]) then
      table.remove(self.living, index)
    end
  end
  return #self.living
end

function Waves.announce(self: Self, event: string, ...: any)
  object.sendEvent(self.object, "*", event, ...)
end

return Waves
