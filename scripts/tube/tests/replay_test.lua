-- After a change that is meant to alter the game: orrery test scripts/tube --filter replay --update
-- To record other input, play from the title to a wreck: orrery run scripts/tube --record scripts/tube/tests/wreck.replay

local support = require("./support")

-- Any mod changes the world that was recorded.
local itUnmodded = if #mods.list() == 0 then it else it.skip

itUnmodded("a run with keys, mouse and a pause plays as it was recorded, from the title to a wreck", function()
  sim.replay("tests/wreck.replay")
  expect(support.find().hull.hits).toBe(3)
  expect(sim.getHudText()).toContain(`Distance {storage.get("best")} m`)
end)
