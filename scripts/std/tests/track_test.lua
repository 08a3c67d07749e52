local track = require("track")
local trackMesh = require("trackMesh")
local trackPiece = require("trackPiece")
local trackProbe = require("trackProbe")

local v = vector.create
local START = { position = vector.zero, forward = v(0, 0, -1), up = v(0, 1, 0) }
local QUARTER = 50 * math.pi -- a quarter of a circle of radius 100

local function makePiece(arcs, start)
  return trackPiece.new("piece", arcs, start or START, 0, 40)
end

-- Tighter and more curled than a game would want, so that it is always running into itself.
local function makeRules()
  return {
    pieces = {
      straight = { weight = 0.3, arcs = { { length = 60 } } },
      left = { weight = 1, arcs = { { length = 90, right = -90 } } },
      right = { weight = 1, arcs = { { length = 90, right = 90 } } },
      up = { weight = 1, arcs = { { length = 90, up = 90 } } },
      down = { weight = 1, arcs = { { length = 90, up = -90, roll = 30 } } },
    },
    clearance = 40,
    ahead = 900,
    behind = 900,
    sight = 100,
    curl = 3,
  }
end

-- Travels so many metres in strides, and returns the track and the names of all that it laid.
local function travel(rules, seed, length, stride, onLaid)
  local laid, names = track.new(seed), {}
  for distance = 0, length, stride do
    for _, piece in track.update(laid, rules, distance) do
      table.insert(names, piece.name)
      if onLaid then
        onLaid(laid, piece, distance)
      end
    end
  end
  return laid, names
end

-- The least distance from a piece to any track that is over 100 m behind it.
local function getNearestPass(laid, piece)
  local nearest, earlier = math.huge, {}
  for distance = laid.pieces[1].from, piece.to - 100, 10 do
    earlier[distance] = track.getNode(laid, distance).position
  end
  for distance = piece.from, piece.to, 10 do
    local point = trackPiece.getNode(piece, distance).position
    for at, other in earlier do
      if at < distance - 100 then
        nearest = math.min(nearest, vector.magnitude(point - other))
      end
    end
  end
  return nearest
end

describe("a piece of track", function()
  it("bends on a circle each way, and rolls clockwise", function()
    local function getEnd(arc)
      arc.length = QUARTER
      return trackPiece.getEnd({ arc }, START)
    end
    expect(getEnd { right = 90 }).toBeNear({ position = v(100, 0, -100), forward = v(1, 0, 0), up = v(0, 1, 0) }, 1e-3)
    expect(getEnd { up = -90 }).toBeNear({ position = v(0, -100, -100), forward = v(0, -1, 0), up = v(0, 0, -1) }, 1e-3)
    expect(getEnd { roll = 90 }).toBeNear(
      { position = v(0, 0, -QUARTER), forward = v(0, 0, -1), up = v(1, 0, 0) },
      1e-3
    )
    expect(trackPiece.getOutward(START, 90)).toBeNear(v(1, 0, 0))
  end)

  it("goes a metre along its forward for each metre of distance, across its arcs, and is clamped", function()
    local piece = makePiece { { length = 70, up = 50, roll = 120 }, { length = 30 }, { length = 80, right = -60 } }
    for distance = 0, 179 do
      local stride = trackPiece.getNode(piece, distance + 1).position - trackPiece.getNode(piece, distance).position
      expect(stride).toBeNear(trackPiece.getNode(piece, distance + 0.5).forward, 1e-3)
    end
    expect(trackPiece.getNode(piece, -5)).toBeNear(START)
    expect(trackPiece.getNode(piece, 500)).toBeNear(trackPiece.getEnd(piece.arcs, START))
  end)

  it("has a tube that meets its neighbour's vertex to vertex", function()
    local first = makePiece { { length = 90, up = 70, roll = 45 } }
    local joint = first.nodes[2]
    local second = makePiece({ { length = 90, right = 80 } }, joint)
    local function getRing(piece)
      local ring = {}
      for _, vertex in mesh.read(trackMesh.build(piece, { radius = 8, sides = 6, step = 10 })).vertices do
        local offset = vertex + piece.nodes[1].position - joint.position
        if math.abs(vector.dot(offset, joint.forward)) < 0.01 then
          expect(vector.magnitude(offset)).toBeNear(8, 1e-3)
          table.insert(ring, offset)
        end
      end
      return ring
    end
    expect(#getRing(first), "no ring lies on the joint").toBeAtLeast(6)
    expect(getRing(first)).toBeNear(getRing(second), 1e-3)
  end)
end)

describe("a probe", function()
  it("gives the distance to track or to a claim, and passes over the newest track", function()
    local piece = makePiece { { length = 200 } }
    local function cast(origin, before)
      return trackProbe.cast({ piece }, origin, v(-1, 0, 0), 5, before or math.huge)
    end
    expect(cast(v(300, 0, -100))).toBeNear(300 - piece.radius - 5, 1e-3)
    expect(cast(v(1, 0, -100))).toBe(0)
    expect(cast(v(-40, 0, -100))).toBe(math.huge)
    expect(cast(v(300, 40, -100))).toBe(math.huge)
    expect(cast(v(300, 0, -100), 50)).toBe(math.huge)
    table.insert(piece.claims, { center = v(60, 0, -100), radius = 10 })
    expect(cast(v(300, 0, -100))).toBeNear(225, 1e-3)
  end)

  it("finds that a full circle does not fit, and that one drawn out into a helix does", function()
    local circle = makePiece { { length = 500, up = 360 } }
    local helix = makePiece { { length = 500, up = 360, roll = 60 } }
    expect(trackProbe.fits({ circle }, circle, 80)).toBe(false)
    expect(trackProbe.fits({ helix }, helix, 80)).toBe(true)
  end)
end)

describe("a track", function()
  it("winds back close to itself and never touches, and is laid out of sight", function()
    local rules, nearest = makeRules(), math.huge
    for seed = 1, 3 do
      travel(rules, seed, 8000, 2, function(laid, piece, distance)
        nearest = math.min(nearest, getNearestPass(laid, piece))
        local eye = track.getNode(laid, distance).position
        assert(distance == 0 or not trackProbe.isSeen(piece, eye, rules.sight - 2), "laid in sight")
      end)
      sim.step()
    end
    assert(nearest >= 40 and nearest < 60, `the nearest passes are {nearest} m apart`)
  end)

  it("is the same from the same seed at any pace, and other from another", function()
    local function getNames(seed, stride)
      return select(2, travel(makeRules(), seed, 6000, stride))
    end
    expect(getNames(4, 3)).toEqual(getNames(4, 1500))
    expect(getNames(4, 3)).never.toEqual(getNames(5, 3))
  end)

  it("keeps a bounded trail, and frees it only out of sight", function()
    local rules, oldest = makeRules(), nil
    rules.sight = 200
    travel(rules, 1, 12000, 2, function(laid, _, distance)
      local first = laid.pieces[1]
      assert(
        first.from <= math.max(distance - rules.behind, 0) and first.to > distance - 2 * rules.behind - 2,
        "the trail is too short or too long"
      )
      if oldest and oldest ~= first and oldest.to > distance - 2 * rules.behind then
        expect(trackProbe.isSeen(oldest, track.getNode(laid, distance).position, rules.sight - 2)).toBe(false)
      end
      oldest = first
    end)
    expect(oldest.from, "old track was kept").toBeGreaterThan(9000)
  end)

  it("goes straight on where no kind fits: with only left turns, or with no kinds at all", function()
    local rules = makeRules()
    rules.pieces = { left = rules.pieces.left }
    local _, names = travel(rules, 1, 5000, 50, function(laid, piece)
      expect(getNearestPass(laid, piece), "it came too near itself").toBeAtLeast(40)
    end)
    expect(names).toContain("left")
    expect(names).toContain("wayOut")
    rules.pieces = {}
    expect(track.getNode(travel(rules, 1, 1000, 50), 1500).position).toBeNear(v(0, 0, -1500))
  end)

  it("lays a kind as often as its weight says", function()
    local rules, counts = makeRules(), { start = 0, common = 0, rare = 0 }
    local arcs = { { length = 10 } }
    rules.pieces = { common = { weight = 3, arcs = arcs }, rare = { weight = 1, arcs = arcs }, never = { weight = 0 } }
    for _, name in select(2, travel(rules, 1, 5000, 50)) do
      counts[name] += 1
    end
    expect(counts.common / (counts.common + counts.rare)).toBeNear(0.75, 0.06)
  end)

  it("names a kind that cannot be laid", function()
    local rules = makeRules()
    local function lay()
      track.update(track.new(1), rules, 0)
    end
    rules.pieces.hairpin = { weight = 1, arcs = { { length = 50, right = 180 } } }
    expect(lay).toThrow('the piece "hairpin" bends too tightly: its arc of 50 m must be over 126 m long')
    rules.pieces.hairpin.arcs = {}
    expect(lay).toThrow('the piece "hairpin" needs at least one arc')
  end)

  it("refuses room that is taken or on the way out, and keeps clear of room that it gave", function()
    local rules = makeRules()
    rules.pieces = {}
    local laid = travel(rules, 1, 0, 1)
    local last = laid.pieces[#laid.pieces]
    expect(track.claim(laid, last, v(20, 0, -300), 10)).toBe(false)
    expect(track.claim(laid, last, v(20, 0, -9000), 10)).toBe(false)
    expect(track.claim(laid, last, v(60, 0, -300), 10)).toBe(true)
    expect(track.claim(laid, last, v(75, 0, -300), 10)).toBe(false)

    local random, count = math.newRandom(1), 0
    travel(makeRules(), 2, 6000, 30, function(winding, piece)
      local center = piece.nodes[2].position + trackPiece.getOutward(piece.nodes[2], random:random(360)) * 60
      count += if track.claim(winding, piece, center, 25) then 1 else 0
      for _, owner in winding.pieces do
        for _, claim in owner.claims do
          assert(not trackProbe.isSeen(piece, claim.center, 25 + 20), "track runs through a claim")
        end
      end
    end)
    expect(count, "few claims were granted").toBeGreaterThan(20)
  end)

  it("goes on as it would have after the world is shifted", function()
    local rules, offset = makeRules(), v(300, -200, 100)
    local still, moved, total = track.new(3), track.new(3), vector.zero
    for distance = 0, 3000, 100 do
      for _, laid in { still, moved } do
        for _, piece in track.update(laid, rules, distance) do
          track.claim(laid, piece, piece.nodes[2].position + piece.nodes[2].up * 60, 20)
        end
      end
      offset = -offset
      track.shift(moved, offset)
      total += offset
      expect(track.getNode(moved, distance + 800).position - total).toBeNear(
        track.getNode(still, distance + 800).position,
        0.01
      )
    end
  end)
end)
