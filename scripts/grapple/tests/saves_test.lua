local support = require("./support")

it("continues from the title where it was saved", function()
  local hero = support.startCalm()
  local start = support.placeOf(hero)
  sim.setInput("std:moveY", 1)
  sim.advance(0.5)
  sim.setInput("std:moveY", 0)
  sim.advance(1)
  sim.tap("std:pause")
  local place = support.placeOf(hero)
  expect(vector.magnitude(place - start), "the hero has walked").toBeGreaterThan(1)
  sim.click("Save")
  sim.click("Slot 1")
  expect(sim.getHudText()).toContain("Slot 1\nThe island")
  for _, label in { "Back", "Title", "Continue" } do
    sim.click(label)
  end
  expect({ scene.getName(), application.isPaused() }).toEqual { "grapple:main", false }
  expect(vector.magnitude(support.placeOf(scene.find("hero")) - place)).toBeNear(0, 0.01)
end)
