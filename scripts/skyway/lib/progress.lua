-- The best time of each level that has been finished, saved under its scene's qualified name.

local progress = {}

function progress.getBest(level: string): number?
  return storage.get("best", {})[level]
end

-- Returns whether it is a new best.
function progress.record(level: string, seconds: number): boolean
  local best = storage.get("best", {})
  local isBest = seconds < (best[level] or math.huge)
  if isBest then
    best[level] = seconds
    storage.set("best", best)
  end
  return isBest
end

-- As "1:05.20".
function progress.formatTime(seconds: number): string
  local hundredths = math.round(seconds * 100)
  return string.format("%d:%02d.%02d", hundredths // 6000, hundredths // 100 % 60, hundredths % 100)
end

return progress
