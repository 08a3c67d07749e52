-- The arithmetic of the orbit and chase crowds on plain tables, with no engine. It prints each tick's milliseconds.
-- selene: allow(undefined_variable)
local system = os
local kind, count, ticks = system.getenv("KIND"), tonumber(system.getenv("COUNT")), tonumber(system.getenv("TICKS"))
local DT = 1 / 60

local function unit(x, y, z)
  local length = math.sqrt(x * x + y * y + z * z)
  return x / length, y / length, z / length
end

local function cross(ax, ay, az, bx, by, bz)
  return ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
end

local function direction(index)
  local height, angle = (2 * index + 1) / count - 1, index * math.pi * (3 - math.sqrt(5))
  local ring = math.sqrt(1 - height * height)
  return ring * math.sin(angle), height, ring * math.cos(angle)
end

-- A quaternion is turned and renormalised, and then carries the start.
local function turn(it)
  local half = math.rad(it.rate * DT / 2)
  local sin, cos = math.sin(half), math.cos(half)
  local x, y, z = cross(it.ax, it.ay, it.az, it.i, it.j, it.k)
  local w = cos * it.w - sin * (it.ax * it.i + it.ay * it.j + it.az * it.k)
  x, y, z =
    cos * it.i + sin * (it.w * it.ax + x), cos * it.j + sin * (it.w * it.ay + y), cos * it.k + sin * (it.w * it.az + z)
  local shrink = 1 / math.sqrt(x * x + y * y + z * z + w * w)
  it.i, it.j, it.k, it.w = x * shrink, y * shrink, z * shrink, w * shrink
  x, y, z = cross(it.i, it.j, it.k, it.sx, it.sy, it.sz)
  local u, v, t = cross(it.i, it.j, it.k, x, y, z)
  it.x, it.y, it.z = it.sx + 2 * (it.w * x + u), it.sy + 2 * (it.w * y + v), it.sz + 2 * (it.w * z + t)
end

-- It keeps its three axes, in place of a quaternion.
local function pursue(it, preyX, preyZ)
  local ox, oy, oz = unit(it.x, it.y, it.z)
  local x, y, z = preyX - it.x, -it.y, preyZ - it.z
  local rise, step = x * ox + y * oy + z * oz, it.pace * DT
  it.i, it.j, it.k = unit(x - rise * ox, y - rise * oy, z - rise * oz)
  x, y, z = unit(it.x + it.i * step, it.y + it.j * step, it.z + it.k * step)
  it.x, it.y, it.z = 50 * x, 50 * y, 50 * z
  it.ax, it.ay, it.az = unit(cross(it.i, it.j, it.k, ox, oy, oz))
  it.sx, it.sy, it.sz = cross(it.ax, it.ay, it.az, it.i, it.j, it.k)
end

local crowd, advance = {}, kind == "chase" and pursue or turn
for index = 0, count - 1 do
  local it = { i = 0, j = 0, k = 0, w = 1, rate = 10 + index % 50, pace = 1 + index % 5 }
  local x, y, z = direction(index)
  it.ax, it.ay, it.az = unit(cross(x, y, z + 1e-3, direction((index * 31 + 7) % count)))
  it.sx, it.sy, it.sz, it.x, it.y, it.z = 50 * x, 50 * y, 50 * z, 50 * x, 50 * y, 50 * z
  crowd[index + 1] = it
end
for tick = 1, ticks do
  local started, preyX, preyZ = system.clock(), 50 * math.cos(tick / 120), 50 * math.sin(tick / 120)
  for index = 1, count do
    advance(crowd[index], preyX, preyZ)
  end
  print("ms " .. 1000 * (system.clock() - started))
end
