-- Lays the game's track and asteroids with no objects, and measures them with none of the generator's own probes.
-- The suite runs it on a few seeds, and tools/soak on many.

local rocks = require("rocks")
local track = require("@std/track")
local trackPiece = require("@std/trackPiece")

local survey = {}

local STEP = 8 -- metres between samples
local PASS = 100 -- metres along the track beyond which two samples are on different passes
local NEAR = 150 -- metres: passes that are farther apart are not measured

local function sample(piece)
  local length = piece.to - piece.from
  local steps, points = math.ceil(length / STEP), {}
  for step = 0, steps do
    points[step + 1] = trackPiece.getNode(piece, piece.from + length * step / steps).position
  end
  return {
    points = points,
    step = length / steps,
    middle = points[steps // 2 + 1],
    reach = length / 2 + STEP,
    rocks = {},
  }
end

local function getDistance(points, to)
  local nearest = math.huge
  for _, point in points do
    nearest = math.min(nearest, vector.magnitude(point - to))
  end
  return nearest
end

local function measureJoint(found, before, piece)
  -- Just short of the end, so that it is worked out along the arc and is not the stored node.
  local a, b = trackPiece.getNode(before, before.to - 1e-6), trackPiece.getNode(piece, piece.from)
  found.gap = math.max(found.gap, vector.magnitude(a.position - b.position), math.abs(before.to - piece.from))
  found.kink = math.max(found.kink, math.deg(vector.magnitude(a.forward - b.forward) + vector.magnitude(a.up - b.up)))
end

local function measurePair(found, new, piece, old, other)
  if vector.magnitude(new.middle - old.middle) < new.reach + old.reach + NEAR then
    for index, point in new.points do
      local last = (piece.from + (index - 1) * new.step - PASS - other.from) / old.step + 1
      for at = 1, math.min(#old.points, last) do
        found.passes = math.min(found.passes, vector.magnitude(point - old.points[at]))
        if (last - at) * old.step > 4 * PASS then
          found.turnBack = math.min(found.turnBack, vector.magnitude(point - old.points[at]))
        end
      end
    end
  end
  for _, pair in { { new, old }, { old, new } } do
    for _, rock in pair[1].rocks do
      if vector.magnitude(rock.center - pair[2].middle) < pair[2].reach + rock.radius + found.rockToTrack then
        found.rockToTrack = math.min(found.rockToTrack, getDistance(pair[2].points, rock.center) - rock.radius)
      end
    end
  end
  for _, a in new.rocks do
    for _, b in old.rocks do
      if a ~= b then
        found.rockToRock = math.min(found.rockToRock, vector.magnitude(a.center - b.center) - a.radius - b.radius)
      end
    end
  end
end

local function shift(laid, samples, offset)
  track.shift(laid, offset)
  for _, piece in laid.pieces do
    local own = samples[piece]
    own.middle += offset
    for index in own.points do
      own.points[index] += offset
    end
    for _, rock in own.rocks do
      rock.center += offset
    end
  end
end

-- Returns the worst of each measure, in metres and degrees. It calls `pause` now and then, to let a tick pass.
function survey.run(course, scenery, seed, count, pause)
  local laid, random, samples = track.new(seed), math.newRandom(seed + 3), setmetatable({}, { __mode = "k" })
  local found = {
    pieces = 0,
    kinds = {}, -- how many of each were laid
    mostAtOnce = 0,
    gap = 0, -- at a joint
    kink = 0,
    passes = math.huge, -- between centre lines
    turnBack = math.huge, -- likewise, where they are 500 m or more apart along the track
    rockToTrack = math.huge, -- from its surface to a centre line
    rockToRock = math.huge,
    laidAt = math.huge, -- from the traveller
  }
  local distance, before = 0, nil
  while found.pieces < count do
    local added = track.update(laid, course, distance)
    expect(#added, `seed {seed} is stuck at {distance} m`).toBeGreaterThan(0)
    local eye = track.getNode(laid, distance).position
    for _, piece in added do
      local new = sample(piece)
      samples[piece], new.rocks = new, rocks.place(random, scenery, laid, course, piece)
      for _, other in laid.pieces do
        if samples[other] then
          measurePair(found, new, piece, samples[other], other)
        end
      end
      if before then
        measureJoint(found, before, piece)
      end
      if distance > 0 then
        found.laidAt = math.min(found.laidAt, getDistance(new.points, eye))
      end
      before, found.kinds[piece.name] = piece, (found.kinds[piece.name] or 0) + 1
      found.pieces += 1
      if found.pieces % 50 == 0 then
        pause()
      end
    end
    found.mostAtOnce = math.max(found.mostAtOnce, #laid.pieces)
    if vector.magnitude(eye) > course.shiftAt then
      shift(laid, samples, -vector.floor(eye))
    end
    distance = before.to - course.ahead + 1
  end
  return found
end

-- Fails unless those findings are what the course promises.
function survey.check(found, course, seed)
  local function demand(holds, name)
    assert(holds, `seed {seed}: {name} is {found[name]}`)
  end
  demand(found.gap < 0.002, "gap")
  demand(found.kink < 0.01, "kink")
  demand(found.passes >= course.clearance, "passes")
  demand(found.rockToTrack >= course.clearance / 2, "rockToTrack")
  demand(found.rockToRock >= 0, "rockToRock")
  demand(found.laidAt >= 800, "laidAt") -- the fog's far end
  demand(found.mostAtOnce < 80, "mostAtOnce")
end

return survey
