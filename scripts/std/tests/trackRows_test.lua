local trackRows = require("trackRows")

local LIMITS = { turnRate = 100, turnLag = 0.1, jumpTime = 0.5, margin = 10 }

local function makeBlock(side, angle, width)
  return { side = side, angle = angle, width = width, height = 4 }
end

local function makeRow(angle, ...)
  return { name = "row", distance = 0, angle = angle, pattern = { weight = 1, after = 0, blocks = { ... } } }
end

local function makeRules(patterns)
  return {
    patterns = patterns,
    limits = LIMITS,
    getSpeed = function(distance)
      return 50 + distance / 100
    end,
    getSlack = function()
      return 0.3
    end,
  }
end

describe("a row of obstacles", function()
  it("blocks its own side, angles and height, across 180 degrees too", function()
    local row = makeRow(150, makeBlock("inside", 30, 40))
    expect(trackRows.isBlocked(row, "inside", -165, 0)).toBe(true)
    expect(trackRows.isBlocked(row, "inside", -155, 0)).toBe(false)
    expect(trackRows.isBlocked(row, "inside", -155, 10)).toBe(true)
    expect(trackRows.isBlocked(row, "inside", 180, 0, 5)).toBe(false)
    expect(trackRows.isBlocked(row, "outside", 180, 0)).toBe(false)
  end)

  it("gives the shortest turn to a gap that is wide enough", function()
    local row = makeRow(0, makeBlock("both", 0, 60), makeBlock("inside", 65, 60))
    expect(trackRows.findGap(row, "outside", 20, 10)).toBeNear(20, 0.01)
    expect(trackRows.findGap(row, "inside", 20, 10)).toBeNear(-60, 0.01)
    expect(trackRows.findGap(row, "inside", 180, 10)).toBe(0)
    expect(trackRows.findGap(makeRow(0, makeBlock("inside", 0, 345)), "inside", 0, 10)).toBe(nil)
  end)

  it("allows for the longest turn, the steering's lag, and a jump from a closed side", function()
    local wall = makeBlock("outside", 0, 180)
    expect(trackRows.getTimeNeeded(makeRow(0, wall), LIMITS)).toBeNear(1.2, 0.03)
    expect(trackRows.getTimeNeeded(makeRow(0, wall, makeBlock("inside", 0, 360)), LIMITS)).toBeNear(1.7, 0.03)
  end)

  it("is set as far on as the speed there needs, by weight, and not before its time", function()
    local common, late = makeRow(0, makeBlock("both", 0, 180)).pattern, makeRow(0, makeBlock("both", 0, 20)).pattern
    common.weight, late.after = 3, 2000
    local rules, random = makeRules { common = common, late = late }, math.newRandom(1)
    local last, lateCount = 0, 0
    for _ = 1, 200 do
      local row = trackRows.choose(random, rules, last)
      local spare = (row.distance - last) / rules.getSpeed(row.distance) - trackRows.getTimeNeeded(row, LIMITS)
      assert(spare >= 0.3 and spare < 0.33, `{spare} s to spare`)
      assert(row.name == "common" or last >= 2000, "the late pattern came early")
      last, lateCount = row.distance, lateCount + (if row.name == "late" then 1 else 0)
    end
    expect(lateCount).toBeNear(45, 15)
    expect(trackRows.choose(random, makeRules { late = late }, 0)).toBe(nil)
  end)

  it("names a pattern with no way through, or with an unknown side", function()
    local function choose(block)
      return function()
        trackRows.choose(math.newRandom(1), makeRules { plug = makeRow(0, block).pattern }, 0)
      end
    end
    expect(choose(makeBlock("both", 0, 350))).toThrow('the pattern "plug" leaves no gap of 20 degrees on either side')
    expect(choose(makeBlock("top", 0, 30))).toThrow('the pattern "plug" has the side "top"')
  end)
end)
