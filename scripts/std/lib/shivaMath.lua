-- A `math` as ShiVa's, for ported scripts: `local math = require("@std/shivaMath")`.
-- What is not defined here is Orrery's own.

local shivaMath = {}

-- Apart from every pack's stream, and kept so that a reload does not deal the same numbers again.
local kept: { stream: Random } = script.keep("random", { stream = math.newRandom(application.getSeed()) })

function shivaMath.sin(degrees: number): number
  return math.sin(math.rad(degrees))
end

function shivaMath.cos(degrees: number): number
  return math.cos(math.rad(degrees))
end

function shivaMath.tan(degrees: number): number
  return math.tan(math.rad(degrees))
end

-- Clamped, as is `acos`: rounding can take a dot product of unit vectors just past 1, which would give NaN.
function shivaMath.asin(sine: number): number
  return math.deg(math.asin(math.clamp(sine, -1, 1)))
end

function shivaMath.acos(cosine: number): number
  return math.deg(math.acos(math.clamp(cosine, -1, 1)))
end

function shivaMath.atan(tangent: number): number
  return math.deg(math.atan(tangent))
end

function shivaMath.atan2(y: number, x: number): number
  return math.deg(math.atan2(y, x))
end

-- The remainder has the sign of `n`, unlike that of `%`.
function shivaMath.mod(n: number, divisor: number): number
  return math.fmod(n, divisor)
end

-- Cuts toward zero, keeping that many decimals; by default none.
function shivaMath.trunc(n: number, decimals: number?): number
  local scale = 10 ^ (decimals or 0)
  -- The nearest, then a step back: 0.29 * 100 is just under 29, so cutting it at once would give 0.28.
  local steps = math.round(n * scale)
  if math.abs(steps / scale) > math.abs(n) then
    steps -= math.sign(n)
  end
  return steps / scale
end

-- A real number from `a` up to `b`, where Lua's gives a whole one.
function shivaMath.random(a: number, b: number): number
  return kept.stream:randomRange(a, b)
end

function shivaMath.resetRandomSeed(seed: number)
  kept.stream = math.newRandom(seed)
end

local combined: any = table.clone(math :: any)
for name, replacement in shivaMath :: any do
  combined[name] = replacement
end

return table.freeze(combined) :: typeof(shivaMath) & typeof(math)
