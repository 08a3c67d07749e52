local function positionOf(name)
  return vector.create(object.getTranslation(scene.find(name)))
end

local function getStory()
  return object.getBehaviour(scene.find("story"), "story")
end

local function readOn()
  while object.getBehaviour(scene.find("story"), "std:dialogue"):isOpen() do
    sim.tap("std:menuAccept")
  end
end

local function begin()
  sim.load("main")
  sim.step(2)
  sim.type("Ada\n")
  sim.advance(2)
end

-- Walks the hero along a path with the stick, as a player would, until the end or until `isDone`.
local function walkTo(goal, isDone)
  local hero = scene.find("hero")
  local yaw = object.findChild(hero, "yaw")
  for _, point in assert(scene.findPath(positionOf("hero"), goal), "there is no way") do
    sim.advanceUntil(20, function()
      local x, _, z = object.transformVector(yaw, point - positionOf("hero"), object.kGlobalSpace, object.kLocalSpace)
      local distance = math.sqrt(x * x + z * z)
      sim.setInput("std:moveX", x / math.max(distance, 0.3))
      sim.setInput("std:moveY", -z / math.max(distance, 0.3))
      return distance < 0.3 or (isDone and isDone())
    end)
  end
  sim.setInput("std:moveX", 0)
  sim.setInput("std:moveY", 0)
end

it("the shopkeeper greets the player by name, in their language", function()
  settings.set("language", "de")
  begin()
  expect(sim.getHudText()).toContain("Ada, ein Glück!")
end)

it("can be played to its end", function()
  begin()
  readOn()
  expect(scene.findPath(positionOf("hero"), positionOf("toMoon"))).toBe(nil)
  for number = 1, 5 do
    walkTo(vector.create(object.getTranslation(object.findChild(scene.find(`coin{number}`), "disc"))))
  end
  expect(getStory().coins).toBe(5)

  walkTo(positionOf("keeper"), function()
    return vector.magnitude(positionOf("hero") - positionOf("keeper")) < 2.5
  end)
  sim.tap("talk")
  sim.advance(1)
  for _, button in { "browse", "ticket", "Goodbye" } do
    sim.click(button)
  end
  sim.advance(3)
  expect((dynamics.getJoint(scene.find("gate"), "hinge"))).toBeNear(-100, 1)

  scene.destroy(scene.find("robot"))
  walkTo(positionOf("toMoon"), function()
    return vector.magnitude(positionOf("hero")) > 50
  end)
  sim.advance(1)
  walkTo(positionOf("star"), function()
    return not scene.find("star")
  end)
  sim.step(2)
  expect(sim.getHudText()).toContain("The star is home!")
end)

it("the robot catches a hero who stands about", function()
  begin()
  readOn()
  object.teleport(scene.find("hero"), positionOf("post2") + vector.create(0.5, -0.5, -2))
  sim.advanceUntil(20, function()
    return sim.getHudText():find("Got you!")
  end)
  expect(positionOf("hero")).toBeNear(positionOf("landing"), 0.1)
end)

it("a second player joins, and walks by their own keys", function()
  sim.load("together")
  sim.tap("std:jump", true, "keyboard1")
  sim.tap("std:jump", true, "pad1")
  sim.advance(2)
  sim.setInput("std:moveY", -1, 2)
  sim.advance(0.5)
  local speeds = {}
  for player, hero in getStory().heroes do
    speeds[player] = math.round(math.vectorLength(dynamics.getLinearVelocity(hero)))
  end
  expect(speeds).toEqual { 0, 5 }
end)
