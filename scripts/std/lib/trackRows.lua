-- Rows of obstacles round a tube, spaced so that there is always a way through: wherever a car is on either wall as it
-- passes one row, it has the time to reach a gap in the next. Angles are degrees clockwise from the track's up.

local trackRows = {}

-- `side` is "inside", "outside" or "both"; `angle` is of its middle; `height` is in metres from the wall.
export type Block = { side: string, angle: number, width: number, height: number }
export type Pattern = { blocks: { Block }, weight: number, after: number, spin: number? }
export type Row = { name: string, pattern: Pattern, distance: number, angle: number }
export type Limits = {
  turnRate: number, -- degrees a second
  turnLag: number, -- the time constant of its steering, in seconds
  jumpTime: number, -- seconds from one wall to the other
  margin: number, -- degrees that it needs between its middle and a block
}
export type Rules = {
  patterns: { [string]: Pattern },
  limits: Limits,
  getSpeed: (distance: number) -> number, -- it must not fall with distance
  getSlack: (distance: number) -> number, -- seconds to spare
}

local SURVEY_STEP = 5 -- degrees

-- From -180 up to 180.
function trackRows.wrap(angle: number): number
  return (angle + 180) % 360 - 180
end

-- Whether a block is within `margin` degrees of a place, which is `height` metres (0) off the wall.
function trackRows.isBlocked(row: Row, side: string, angle: number, margin: number, height: number?): boolean
  for _, block in row.pattern.blocks do
    local isNear = math.abs(trackRows.wrap(angle - row.angle - block.angle)) <= block.width / 2 + margin
    if isNear and (block.side == side or block.side == "both") and (height or 0) <= block.height then
      return true
    end
  end
  return false
end

-- The shortest turn to a clear place on that side: 0 if it is clear here, and nil if the side is closed.
function trackRows.findGap(row: Row, side: string, angle: number, margin: number): number?
  if not trackRows.isBlocked(row, side, angle, margin) then
    return 0
  end
  local shortest = math.huge
  for _, block in row.pattern.blocks do
    for sign = -1, 1, 2 do
      local turn = trackRows.wrap(row.angle + block.angle + sign * (block.width / 2 + margin + 1e-3) - angle)
      if math.abs(turn) < math.abs(shortest) and not trackRows.isBlocked(row, side, angle + turn, margin) then
        shortest = turn
      end
    end
  end
  return if shortest < math.huge then shortest else nil
end

local function getLongestTurn(row: Row, side: string, margin: number): number?
  local longest = 0
  for angle = 0, 359, SURVEY_STEP do
    local turn = trackRows.findGap(row, side, angle, margin)
    if not turn then
      return nil
    end
    longest = math.max(longest, math.abs(turn))
  end
  return longest + SURVEY_STEP / 2
end

-- The seconds that it takes to reach a gap from the worst place, while steering the wrong way.
function trackRows.getTimeNeeded(row: Row, limits: Limits): number
  local inside, outside = getLongestTurn(row, "inside", limits.margin), getLongestTurn(row, "outside", limits.margin)
  assert(inside or outside, `the pattern "{row.name}" leaves no gap of {2 * limits.margin} degrees on either side`)
  local jump = if inside and outside then 0 else limits.jumpTime
  return jump + math.max(inside or 0, outside or 0) / limits.turnRate + 2 * limits.turnLag
end

-- The row to follow one at `last` metres; nil if no pattern is allowed there.
function trackRows.choose(random: Random, rules: Rules, last: number): Row?
  local names, total = {}, 0
  for name, pattern in rules.patterns do
    if pattern.weight > 0 and pattern.after <= last then
      table.insert(names, name)
    end
  end
  table.sort(names)
  local chosen: string? = nil
  for _, name in names do
    total += rules.patterns[name].weight
    if random:random() * total < rules.patterns[name].weight then
      chosen = name
    end
  end
  if not chosen then
    return nil
  end

  local row = { name = chosen, pattern = rules.patterns[chosen], distance = last, angle = random:randomRange(0, 360) }
  for _, block in row.pattern.blocks do
    local isSide = block.side == "inside" or block.side == "outside" or block.side == "both"
    assert(isSide, `the pattern "{chosen}" has the side "{block.side}": write "inside", "outside" or "both"`)
  end
  local seconds = trackRows.getTimeNeeded(row, rules.limits) + rules.getSlack(last)
  while row.distance - last < seconds * rules.getSpeed(row.distance) do -- the car is fastest as it arrives
    row.distance = last + seconds * rules.getSpeed(row.distance) + 1
  end
  return row
end

return trackRows
