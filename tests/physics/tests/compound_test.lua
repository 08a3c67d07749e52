-- The colliders below a body are parts of it.
local t = require("./support")

local v, X, Y = vector.create, t.X, t.Y

local function foot(place, keys)
  return { translation = place, collider = t.with({ box = { 0.5, 0.5, 0.5 } }, keys) }
end

local function stool()
  local children = {}
  for index, corner in { v(1, -1, 1), v(-1, -1, 1), v(1, -1, -1), v(-1, -1, -1) } do
    children[`foot{index}`] = foot(corner)
  end
  return scene.spawn { name = "stool", translation = Y * 2, body = {}, children = children }
end

beforeEach(function()
  t.floor()
end)

it("a body stands on its children's colliders, and on its grandchildren's", function()
  local h = stool()
  local deep = { translation = -Y, children = { foot = foot(-Y) } }
  local other = scene.spawn { translation = v(9, 3, 0), body = { turns = false }, children = { leg = deep } }
  sim.advance(3)
  expect({ t.at(h), t.at(other) }).toBeNear({ Y * 1.25, v(9, 2.25, 0) }, 0.02)
end)

it("a part that moves, goes or comes changes the body", function()
  local h = scene.spawn { translation = Y * 2, body = { turns = false }, children = { a = foot(-Y), b = foot(Y * 0) } }
  sim.advance(3)
  object.translate(scene.find("a"), Y * 0.5)
  sim.advance(2)
  expect(t.at(h).y).toBeNear(0.75, 0.02)
  scene.destroy(scene.find("a"))
  sim.advance(2)
  expect(t.at(h).y).toBeNear(0.25, 0.02)
  object.setParent(scene.find("b"), nil, true)
  sim.advance(1)
  expect(t.at(h).y).toBeLessThan(-3)
end)

it("a `separate` collider is no part of the body", function()
  local h = scene.spawn { translation = Y, body = {}, children = { foot = foot(Y * 0, { separate = true }) } }
  sim.advance(1)
  expect(t.velocity(h).y).toBeNear(-t.G, 1e-2)
end)

it("a child with a body of its own is no part of it either", function()
  local child = t.with(foot(X * 3), { body = {} })
  local h = scene.spawn { translation = Y, body = {}, children = { child = child } }
  sim.advance(1)
  expect(t.velocity(h).y).toBeNear(-t.G, 1e-2)
end)

it("a part's impact is told to the body and to the part", function()
  local h = scene.spawn { translation = Y * 2, body = {}, children = { foot = foot(-Y) } }
  local ofBody, ofPart, ofFloor = t.impacts(h), t.impacts(scene.find("foot")), t.impacts(scene.find("floor"))
  sim.advance(0.6)
  expect({ ofBody[1].other, ofPart[1].other, ofFloor[1].other }).toEqual { scene.find("floor"), scene.find("floor"), h }
end)

it("the body's mass is the one that it was given, however many parts it has", function()
  t.weightless()
  local h = stool()
  sim.step()
  dynamics.addLinearImpulse(h, X * 2)
  sim.step()
  expect(t.velocity(h)).toBeNear(X * 2, 1e-3)
end)
