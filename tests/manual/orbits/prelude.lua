--# selene: allow(unused_variable)
local helper = scene.spawn { name = "planet" }
local self = { object = scene.spawn { sphereLock = { center = "planet", radius = 50.5 } }, speed = 5 }
local start, bank, speed, dt = vector.create(120, 0, 0), 20, 6, 1 / 60
