local v = vector.create

local function at(h)
  return v(object.getTranslation(h))
end

local guard, events

beforeEach(function()
  local handlers = "local it = { state = { heard = {} } } for _, name in { 'onSpot', 'onCatch', 'onLose' } do "
    .. "it[name] = function(self) table.insert(self.heard, name) end end return it"
  sim.save("behaviours/ear.lua", handlers)
  sim.step()
  scene.spawn { translation = v(0, -0.5, 0), collider = { box = v(80, 1, 80) } }
  scene.spawn { translation = v(0, 1.5, 0), collider = { box = v(0.4, 3, 10) } }
  local route = { scene.spawn { translation = v(6, 0, 0) }, scene.spawn { translation = v(-6, 0, 0) } }
  guard = scene.spawn {
    prefab = "bot",
    translation = v(-6, 0.91, 0),
    behaviours = { patroller = { route = route, sightRange = 8, memory = 1 }, ear = {} },
  }
  events = object.getBehaviour(guard, "ear").heard
end)

local function walksTo(place, seconds)
  sim.advanceUntil(seconds, function()
    return vector.magnitude(at(guard) - place - v(0, 0.9, 0)) < 0.5
  end)
end

it("goes round the wall to each place of its route, again and again", function()
  for _ = 1, 2 do
    walksTo(v(6, 0, 0), 6)
    walksTo(v(-6, 0, 0), 6)
  end
  expect(events).toEqual {}
end)

it("does not see through the wall, pursues whom it then sees, and goes back when it loses them", function()
  local prey = scene.spawn { translation = v(1.5, 0.9, 0), tags = { "player" } }
  sim.advance(0.5)
  expect(events).toEqual {}
  sim.advanceUntil(5, function()
    return #events == 2
  end)
  object.teleport(prey, 30, 0.9, 30)
  sim.advance(1.1)
  expect(events).toEqual { "onSpot", "onCatch", "onLose" }
  walksTo(v(6, 0, 0), 6)
end)
