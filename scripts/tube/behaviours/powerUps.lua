-- Sets power-ups between the rows of barriers, and hands them to a car that passes through.

local place = require("place")
local track = require("@std/track")
local trackRows = require("@std/trackRows")
local types = require("types")

local PowerUps = {
  order = 20, -- after the course
  properties = {
    kinds = {
      type = "map",
      doc = "Under any names",
      of = {
        prefab = { type = "prefab", doc = "It gets `onTaken(car)`" },
        weight = { type = "number", default = 1, min = 0, doc = "How often it is chosen, against the others" },
      },
    },
    chance = { type = "number", default = 0.25, min = 0, max = 1, doc = "Of one between two rows" },
    reach = { type = "number", default = 20, min = 0, max = 180, unit = "deg", doc = "How near the car must pass" },
  },
  state = { ahead = {} },
}

type Self = Behaviour<
  typeof(PowerUps),
  {
    kinds: { [string]: { prefab: string?, weight: number } },
    chance: number,
    reach: number,
    ahead: { { object: Object, distance: number, side: string, angle: number } }, -- the nearest first
    random: Random,
  }
>

local HOVER = 1.8 -- metres off the wall

function PowerUps.onInit(self: Self)
  self.random = math.newRandom(object.getBehaviour(self.object, "course").runSeed + 2)
end

function PowerUps.choose(self: Self): string?
  local names, total, chosen = {}, 0, nil :: string?
  for name in self.kinds do
    table.insert(names, name)
  end
  table.sort(names)
  for _, name in names do
    total += self.kinds[name].weight
    if self.random:random() * total < self.kinds[name].weight then
      chosen = self.kinds[name].prefab
    end
  end
  return chosen
end

function PowerUps.onGapLaid(self: Self, distance: number, detail: Object)
  local prefab = if self.random:random() < self.chance then self:choose() else nil
  if not prefab then
    return
  end
  local course: types.Course = object.getBehaviour(self.object, "course")
  local side, angle = if self.random:random(2) == 1 then "inside" else "outside", self.random:randomRange(0, 360)
  local pickup, height = scene.spawn(prefab), course.radius + (if side == "inside" then -HOVER else HOVER)
  place.put(pickup, track.getNode(course.track, distance), angle, height)
  object.setParent(pickup, detail, true)
  table.insert(self.ahead, { object = pickup, distance = distance, side = side, angle = angle })
end

function PowerUps.onEnterFrame(self: Self)
  local course: types.Course = object.getBehaviour(self.object, "course")
  local car: types.Car = object.getBehaviour(course.car, "car")
  while self.ahead[1] and self.ahead[1].distance <= car.distance do
    local pickup = assert(table.remove(self.ahead, 1))
    local side, angle, height = place.getOnWall(car, course.radius)
    if side == pickup.side and height < 2 * HOVER and math.abs(trackRows.wrap(angle - pickup.angle)) <= self.reach then
      object.sendEventImmediate(pickup.object, "*", "onTaken", course.car)
      scene.destroy(pickup.object)
    end
  end
end

return PowerUps
