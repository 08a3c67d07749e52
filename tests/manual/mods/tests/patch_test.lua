it("the patch reaches the chaser", function()
  scene.spawn { tags = { "player" }, translation = { 0, 0, -1000 } }
  local function ground()
    local hound = scene.spawn { behaviours = { ["std:chaser"] = {} } }
    sim.advance(1)
    return -select(3, object.getTranslation(hound))
  end
  local patched = ground()
  sim.save("patches/std/behaviours/chaser.lua", "return function() end")
  sim.step()
  assert(patched > 1.5 * ground(), "the patched chaser is no faster")
end)
