-- What the tests of menus share.

local screen = {}

function screen.shows(text)
  return sim.getHudText():find(text, 1, true) ~= nil
end

-- The HUD is first drawn in the tick after a scene is made.
function screen.load(name)
  sim.load(name)
  sim.step()
end

return screen
