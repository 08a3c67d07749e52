-- The values that a declared number goes through in the menu: round ones, its default and its bounds.

local numberSteps = {}

export type Range = { default: number, min: number?, max: number? }

local LARGEST = 1e15 -- A number with no bound goes no farther.
local WIDEST = 1000 -- A slider spans at most so many times its default.

-- Takes off the error that fractions gather, and the sign of a zero.
local function tidy(value: number): number
  return if value == 0 then 0 else tonumber(string.format("%.15g", value)) or value
end

local function getPowerBelow(value: number): number
  return 10 ^ math.floor(math.log10(value) + 1e-12)
end

-- A range that lies within -2 to 2 is taken to be of a factor, and not of a count.
local function isWhole(range: Range): boolean
  local min, max = range.min or -LARGEST, range.max or LARGEST
  return range.default % 1 == 0 and min % 1 == 0 and max % 1 == 0 and max - min >= 2 and math.max(-min, max) > 2
end

local function clamp(range: Range, value: number): number
  local most = math.max(LARGEST, math.abs(range.default))
  return math.clamp(value, range.min or -most, range.max or most)
end

-- Returns the bounds, if it has two that a slider can span.
function numberSteps.getSpan(range: Range): (number?, number)
  local min, max = range.min, range.max
  if min and max and max > min and (max - min) / WIDEST <= math.max(math.abs(range.default), 1) then
    return min, max
  end
  return nil, 0
end

-- A slider's steps are even. A stepper's grow with the value, so that large ones are soon reached.
local function getStep(range: Range, value: number): number
  local min, max = numberSteps.getSpan(range)
  if min then
    local least = if isWhole(range) then math.max((max - min) / 100, 1) else (max - min) / 40
    local power = getPowerBelow(least)
    local times = least / power - 1e-9
    return power * (if times <= 1 then 1 elseif times <= 2 then 2 elseif times <= 5 then 5 else 10)
  end
  local size = math.abs(range.default)
  local finest = if isWhole(range) then 1 elseif size == 0 then 0.1 else math.min(getPowerBelow(size), 0.1)
  return math.max(finest, getPowerBelow(math.max(math.abs(value), finest)) / 10)
end

-- The value after this one, where `way` is -1 or 1.
function numberSteps.getNext(range: Range, value: number, way: number): number
  local step = getStep(range, value + way * math.abs(value) * 1e-6)
  local following = tidy(way * (math.floor(way * value / step + 1e-6) + 1) * step)
  local passesDefault = way * (range.default - value) > 0 and way * (following - range.default) > 0
  return clamp(range, if passesDefault then range.default else following)
end

-- The value that is nearest to any number.
function numberSteps.getNearest(range: Range, value: number): number
  local step = getStep(range, value)
  local nearest = clamp(range, tidy(math.round(value / step) * step))
  for _, stop in { range.default, range.min or range.default, range.max or range.default } do
    nearest = if math.abs(stop - value) < math.abs(nearest - value) then stop else nearest
  end
  return nearest
end

return numberSteps
