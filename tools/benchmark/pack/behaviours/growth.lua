-- Work whose cost must grow in step with `count`.
local Growth = { properties = { kind = "", count = 0 } }

local function family(count: number): (Object, { Object })
  local parent, children = scene.spawn {}, {}
  for index = 1, count do
    children[index] = scene.spawn { name = `child {index}` }
    object.setParent(children[index], parent)
  end
  return parent, children
end

-- The places of a square grid, 10 m apart.
local function place(index: number, count: number): vector
  local side = math.ceil(math.sqrt(count))
  return vector.create(index % side, 0, index // side) * 10
end

local work = {}

function work.destroy(count: number)
  local _, children = family(count)
  for index = count, 1, -1 do
    scene.destroy(children[index])
  end
end

function work.reparent(count: number)
  local other, _, children = scene.spawn {}, family(count)
  for index = count, 1, -1 do
    object.setParent(children[index], other)
  end
end

function work.findChild(count: number)
  local parent, children = family(count)
  for index, child in children do
    assert(object.findChild(parent, `child {index}`) == child, "it is the wrong child")
  end
end

function work.attractors(count: number)
  for index = 1, count do
    local center = place(index, count)
    scene.spawn { translation = center, attractor = { strength = 1 } }
    scene.spawn { translation = center + vector.create(0, 3, 0), body = {} }
  end
end

function work.colliders(count: number)
  for index = 1, count do
    scene.spawn { translation = place(index, count), scale = 1 + index % 7, collider = { mesh = "sphere" } }
  end
  scene.spawn { body = {}, collider = { sphere = 1 } }
end

function Growth:onInit()
  work[self.kind](self.count)
end

return Growth
