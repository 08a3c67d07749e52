--# selene: allow(unused_variable)
scene.spawn { translation = { 0, -0.5, 0 }, collider = { box = { 40, 1, 40 } } }
local self = { object = scene.spawn { translation = { 0, 0.9, 0 }, collider = { capsule = { 0.4, 1.8 } } } }
self.velocity = vector.zero
local eye, aim, dt = vector.create(0, 1.6, 0), vector.create(0, -1, -1), 1 / 60
