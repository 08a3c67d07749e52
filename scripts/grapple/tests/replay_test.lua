-- After a change that is meant to alter the game: orrery test scripts/grapple --filter replay --update
-- To record other input: orrery run scripts/grapple --ticks 1500 --record scripts/grapple/tests/first-shard.replay

it("replays a swing to an asteroid, a walk round it to its shard, and a rocket jump into the sea", function()
  sim.replay("tests/first-shard.replay")
  expect(sim.getHudText()).toContain("1 of 5")
  local heard = sim.takeSounds()
  for _, name in { "hook", "rocket", "splash" } do
    expect(heard).toContain(`std:assets/sounds/{name}.wav`)
  end
end)
