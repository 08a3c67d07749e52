-- Keeps every kind of thing that a saved game must hold, and stirs them all into `self.sum`.

local ledger = require("ledger")

local Keeper = { state = { sum = 0, set = {} } }
local kept = script.keep("kept", { rounds = 0 })

local function countFrom(first)
  return coroutine.wrap(function()
    for number = first, math.huge do
      coroutine.yield(number)
    end
  end)
end

local function waitIn(seconds, ...)
  task.wait(seconds)
  return ...
end

local function slowSteps(_, step)
  task.wait(0.05)
  return if step < 3 then step + 1 else nil
end

function Keeper:stir(number)
  self.sum = ledger.add(number)
end

function Keeper:onInit()
  self.next, self.dice, self.bytes = countFrom(5), math.newRandom(7), buffer.create(8)
  self.seen = setmetatable({}, { __mode = "k" })
  self.proxy = newproxy(true)
  getmetatable(self.proxy).__len = ledger.count
  self.sine = math.sin
  timer.every(self, 0.2, "drop", { height = 4 })
  object.postEvent(self.object, 0.5, "keeper", "stir", 11)
  scene.spawn { translation = { -4, 0, 0 }, collider = { mesh = mesh.merge { "cone" } } }
  task.spawn(self, self.patrol, self)
end

function Keeper:patrol()
  local laps = 0
  self.getLaps = function()
    return laps
  end
  while true do
    for word in string.gmatch("one three fifteen", "%a+") do
      self:stir(select(2, pcall(waitIn, 0.1, #word)))
    end
    for key, value in { north = 1, south = 2, east = 3 } do
      xpcall(waitIn, print, 0.05)
      self:stir(#key * value)
    end
    for step in slowSteps, nil, 0 do
      self:stir(step)
    end
    for _, code in utf8.codes("añb") do
      self:stir(waitIn(0.02, code))
    end
    laps += 1
  end
end

function Keeper:drop(options)
  local crates = scene.findTagged("crate")
  if #crates >= 6 then
    scene.destroy(crates[1])
  end
  local x, z = math.random() * 2, self.dice:random() * 2
  scene.spawn { prefab = "crate", translation = { x, options.height, z }, behaviours = { crate = { worth = 2 } } }
  kept.rounds += 1
end

function Keeper:onEnterFrame()
  -- The order of a set of tables depends on all that has come and gone in it.
  local member = { number = self.next() }
  self.set[member], self.seen[member] = member.number, true
  for other in self.set do
    self:stir(other.number)
    if other.number < member.number - 9 then
      self.set[other] = nil
    end
  end
  buffer.writef64(self.bytes, 0, self.sine(self.sum))
  self:stir(self.getLaps() + #self.proxy + kept.rounds)
end

return Keeper
