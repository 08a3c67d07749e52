-- A driver that plays by input alone. It takes the platforms in the order of the scene's file, so it follows edits.

local bot = {}

local UP, LEVEL = vector.create(0, 1, 0), vector.create(1, 0, 1)
local SOLID = { layers = { "default" } }
local TICK = 1 / 60

local function at(handle)
  return vector.create(object.getTranslation(handle))
end

local function distance(a, b)
  return vector.magnitude((a - b) * LEVEL)
end

local function toLocal(deck, point)
  return vector.create(object.transformPoint(deck, point, object.kGlobalSpace, object.kLocalSpace))
end

-- Down the middle of each deck, and through the wider space beside each obstacle. A point is in its deck's frame.
local function planRoute()
  local route = {}
  for _, deck in scene.findTagged("platform") do
    local width, _, length = object.getScale(deck)
    local spots = if object.hasTag(deck, "corner")
      then { vector.zero }
      else { vector.create(0, 0, 0.5), vector.create(0, 0, -0.5) }
    for _, obstacle in scene.findTagged("obstacle") do
      local spot = toLocal(deck, at(obstacle))
      local half = object.getScale(obstacle) / width / 2
      if math.abs(spot.z) < 0.5 and math.abs(spot.y) < 30 and math.abs(spot.x) - half < 3.5 / width then
        local x = -math.sign(spot.x) * (0.5 + half - math.abs(spot.x)) / 2
        table.insert(spots, vector.create(x, 0, spot.z + 8 / length))
        table.insert(spots, vector.create(x, 0, spot.z))
      end
    end
    table.sort(spots, function(a, b)
      return a.z > b.z
    end)
    for _, spot in spots do
      table.insert(route, { deck = deck, spot = spot })
    end
  end
  return route
end

local function locate(stop)
  return vector.create(object.transformPoint(stop.deck, stop.spot, object.kLocalSpace, object.kGlobalSpace))
end

-- The index of the stop that ends the leg nearest to a point.
local function findLeg(route, point)
  local best, least = 2, math.huge
  for index = 2, #route do
    local from, to = locate(route[index - 1]), locate(route[index])
    local along = math.clamp(vector.dot(point - from, to - from) / math.max(vector.dot(to - from, to - from), 1), 0, 1)
    local off = vector.magnitude(from + (to - from) * along - point)
    if off < least then
      best, least = index, off
    end
  end
  return best
end

local function isSafe(point, depth)
  local ground = scene.raycast(point, -UP, depth, SOLID)
  return ground ~= nil and object.hasTag(ground, "platform")
end

-- Whether it would come down well onto a deck if it cut its jets now.
local function wouldLand(car, position, velocity)
  local gravity, step = vector.create(dynamics.getGravityOn(car)), 0.05
  for _ = 1, 60 do
    velocity += gravity * step
    position += velocity * step
    if velocity.y < 0 and scene.raycast(position, -UP, 2.2, SOLID) then
      local back = vector.normalize(velocity * LEVEL) * (6 + vector.magnitude(velocity * LEVEL) / 10)
      return isSafe(position, 3) and isSafe(position - back + UP, 6), position
    end
  end
  return false, position
end

local Driver = {}
Driver.__index = Driver

function bot.new()
  local race = object.getBehaviour(scene.find("player"), "race")
  return setmetatable({ race = race, route = planRoute(), sightings = {} }, Driver)
end

-- The point so many metres on along the route. A warp gate ends the route, until the car is through it.
function Driver:lookAhead(position, metres)
  for _, gate in scene.findTagged("warpGate") do
    if distance(at(gate), position) < 45 and math.abs(at(gate).y - position.y) < 15 then
      return at(gate) + vector.create(object.getDirection(gate)) * 8, true
    end
  end
  local from = locate(self.route[self.leg - 1])
  local way = vector.normalize((locate(self.route[self.leg]) - from) * LEVEL)
  position = from + way * vector.dot(position - from, way)
  for index = self.leg, #self.route do
    local stop = locate(self.route[index])
    if distance(stop, position) > metres then
      return position + (stop - position) * (metres / distance(stop, position)), false
    end
    position, metres = stop, metres - distance(stop, position)
  end
  return position, false
end

-- Whether an asteroid is on course to meet the car, if that changes its speed at a rate.
function Driver:isThreatened(position, heading, speed, rate)
  for rock, seen in self.sightings do
    if distance(seen.point, position) < 90 then
      local travel, pace, reach = 0, speed, object.getScale(rock) / 2 + 3.5
      for time = 0.1, 1.3, 0.1 do
        pace = math.clamp(pace + rate * 0.1, 0, math.max(speed, 36))
        travel += pace * 0.1
        local point = seen.point + seen.velocity * time + seen.pull * (time * time / 2)
        if vector.magnitude(point - position - heading * travel) < reach then
          return true
        end
      end
    end
  end
  return false
end

function Driver:watchAsteroids()
  for _, rock in scene.findTagged("asteroid") do
    local seen = self.sightings[rock] or { point = at(rock), velocity = vector.zero }
    local velocity = (at(rock) - seen.point) / TICK
    self.sightings[rock] = { point = at(rock), velocity = velocity, pull = (velocity - seen.velocity) / TICK }
  end
end

function Driver:steer()
  local handle = self.race.car
  local car, position = object.getBehaviour(handle, "car"), at(handle)
  local velocity = vector.create(dynamics.getLinearVelocity(handle))
  local heading, right = vector.create(object.getDirection(handle)), vector.create(object.getXAxis(handle))
  if not self.position or vector.magnitude(position - self.position) > 5 then
    self.leg = findLeg(self.route, position) -- a new car, or a warp
  end
  self.position = position
  while self.leg < #self.route do
    local from, to = locate(self.route[self.leg - 1]), locate(self.route[self.leg])
    if distance(from, to) > 1 and vector.dot((to - position) * LEVEL, to - from) > 0 then
      break
    end
    self.leg += 1
  end

  local goal, isGate = self:lookAhead(position, 17)
  local wanted = vector.normalize((goal - position) * LEVEL)
  local slide = vector.dot(velocity, right) / math.max(car.speed, 10)
  sim.setInput("steer", math.clamp(4 * (vector.dot(wanted, right) - 0.6 * slide), -1, 1))

  local isBend = vector.dot(vector.normalize((self:lookAhead(position, 34) - position) * LEVEL), heading) < 0.88
  local waits = car.ground ~= nil
    and self:isThreatened(position, heading, car.speed, car.acceleration)
    and not self:isThreatened(position, heading, car.speed, -car.braking)
  sim.setInput("drive", not waits)
  sim.setInput("brake", (waits and car.speed > 0) or (isBend and car.speed > 26))

  -- It boosts for the last of the run-up to a gap that is too long without.
  local edge, beyond = locate(self.route[self.leg]), locate(self.route[math.min(self.leg + 1, #self.route)])
  sim.setInput(
    "boost",
    car.ground ~= nil
      and not isGate
      and distance(edge, beyond) > 100
      and distance(edge, position) < 24
      and self.route[self.leg].deck ~= (self.route[self.leg + 1] or self.route[self.leg]).deck
  )

  if car.ground then
    local isBrink = not isSafe(position + heading * (3 + car.speed * 0.06) + UP, 5)
    self.flies, self.takeOff = isBrink and not self.flies, position
  elseif self.flies then
    local lands, point = wouldLand(handle, position, velocity)
    self.flies = if isGate then position.y < goal.y - 2 else not lands or distance(point, self.takeOff) < 8
  end
  sim.setInput("fly", self.flies == true)
end

-- Drives until the race is over, `isDone` says so, or the seconds run out. Returns the `race`.
function Driver:drive(seconds, isDone)
  for _ = 1, seconds * 60 do
    if self.race:isOver() or (isDone and isDone()) then
      break
    end
    self:watchAsteroids()
    if object.isAlive(self.race.car) then
      self:steer()
    end
    sim.step()
  end
  for _, action in { "steer", "drive", "brake", "fly", "boost" } do
    sim.setInput(action, false)
  end
  return self.race
end

return bot
