-- tools/soak runs the long forms of these.

local gauge = require("./gauge")
local support = require("./support")
local survey = require("./survey")
local track = require("@std/track")

-- What is ahead, from the first that is past that distance: so many pieces, rows and power-ups.
local function describeAhead(game, from)
  local found = {}
  local function add(distance, ...)
    if distance > from and distance < from + 2000 then
      table.insert(found, { distance, ... })
    end
  end
  for _, piece in game.course.track.pieces do
    add(piece.from, piece.name, #piece.claims)
  end
  for _, obstacle in game.hazards.ahead do
    add(obstacle.row.distance, obstacle.row.name, obstacle.row.angle)
  end
  for _, pickup in game.powerUps.ahead do
    add(pickup.distance, object.getName(pickup.object), pickup.angle)
  end
  return found
end

describe("the course", function()
  it("has closed joints, never meets itself or a rock, never sticks, and turns back near itself", function()
    local game, nearest = support.start(1), math.huge
    sim.load("title")
    for _, seed in { 1, 2, 49 } do -- in the last, the pieces of the start end exactly at `ahead`
      local found = survey.run(game.course, game.scenery, seed, 400, sim.step)
      survey.check(found, game.course, seed)
      nearest = math.min(nearest, found.turnBack)
    end
    expect(nearest).toBeLessThan(100)
  end)

  it("is the same from a seed however fast it is driven, and other from another seed", function()
    local function play(seed, speed)
      local game = support.start(seed)
      game.hull.safeLeft = math.huge
      while game.car.distance < 3000 do
        game.car.distance += speed
        sim.step()
      end
      return describeAhead(game, 3200)
    end
    local first = play(7, 3)
    expect(#first, "there is little to compare").toBeGreaterThan(15)
    expect(play(7, 11)).toEqual(first)
    expect(play(8, 11)).never.toEqual(first)
  end)

  it("is driven for five minutes by a bot at the keys with no hit, and stays small, whole and steady", function()
    local game, getJitter = support.start(2), gauge.watchJitter()
    local jitter, coasted, sides = 0, 0, {}
    support.drive(game, 300, function()
      local moved = getJitter()
      jitter, coasted = math.max(jitter, moved or 0), coasted + (if moved then 1 else 0)
      sides[game.car.outside] = true
    end)
    expect(game.hull.hits).toBe(0)
    assert(game.car.distance > 25000 and sides[true] and sides[false], "it went far, on both walls")
    assert(coasted > 1000 and jitter < 0.001, `it jitters by {jitter} m over {coasted} ticks`)
    expect(gauge.countTrackObjects(), "objects pile up").toBeLessThan(500)
    for _, stretch in game.course.stretches do
      expect(support.getPosition(stretch.holder)).toBeNear(stretch.piece.nodes[1].position, 0.002)
      expect(object.isAlive(stretch.detail)).toBe(stretch.piece.to > game.car.distance - game.course.detailBehind)
    end
    for _, obstacle in game.hazards.ahead do
      local node = track.getNode(game.course.track, obstacle.row.distance)
      expect(support.getPosition(obstacle.object)).toBeNear(node.position, 0.005)
    end
    expect(game.course.stretches[1].piece.from, "a trail stays").toBeAtMost(game.car.distance - game.course.behind)
  end)

  it("would jitter if the world were not shifted back", function()
    local game = support.start(2, "course.shiftAt = 1e9")
    scene.shift(1e5, 1e5, 1e5)
    local getJitter, jitter = gauge.watchJitter(), 0
    support.drive(game, 5, function()
      jitter = math.max(jitter, getJitter() or 0)
    end)
    expect(jitter, "the gauge shows no jitter").toBeGreaterThan(0.005)
  end)

  it("leaves a way through at a far higher speed", function()
    sim.save("prefabs/car.toml", (sim.read("prefabs/car.toml"):gsub('"course"', "%0, startSpeed = 300")))
    local game = support.start(3, "hazards.startSlack = 0.25")
    support.drive(game, 60)
    expect(game.car.distance, "it was not fast").toBeGreaterThan(17000)
    expect(game.hull.hits).toBe(0)
  end)

  it("chooses, builds and furnishes a piece in three ticks, one after another", function()
    local game = support.startWith(nil)
    local pieces, stretches = game.course.track.pieces, game.course.stretches
    local last = pieces[#pieces]
    sim.advanceUntil(20, function()
      return pieces[#pieces] ~= last
    end)
    expect(stretches[#stretches].piece).toBe(last)
    sim.step()
    expect(stretches[#stretches].piece).toBe(pieces[#pieces])
    expect(object.getChildCount(stretches[#stretches].detail)).toBe(0)
    sim.step()
    expect(object.getChildCount(stretches[#stretches].detail), "it was not furnished").toBeGreaterThan(0)
  end)

  it("takes a save of its data as it is driven, and leaves what is laid", function()
    local game = support.start(4)
    local first = game.course.track.pieces[5]
    local piece = "[behaviours.course.pieces.twist]\nweight = 100\narcs = [{ length = 100, roll = 90 }]"
    sim.save("prefabs/course.toml", `{sim.read("prefabs/course.toml")}\n{piece}`)
    sim.save("behaviours/course.lua", sim.read("behaviours/course.lua") .. "\n")
    support.drive(game, 20)
    local pieces = game.course.track.pieces
    expect(pieces[5]).toBe(first)
    expect(pieces[#pieces].name).toBe("twist")
    expect(game.hull.hits).toBe(0)
  end)
end)
