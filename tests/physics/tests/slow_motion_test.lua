local t = require("./support")

local v = vector.create

for _, scale in { 0.05, 0.5, 4 } do
  it(`at a time scale of {scale}, two seconds of play take everything as far as at 1`, function()
    local stone = t.ball(v(0, 100, 0))
    local moon = scene.spawn { translation = v(5, 0, 0), orbit = { speed = 45 } }
    local walker = t.probed("walker", v(0, 50, 20), { collider = { sphere = 0.5 } })
    local total = 0
    t.on(walker, "onEnterFrame", function(dt)
      total += dt
      expect(application.getLastFrameTime()).toBe(dt)
      dynamics.moveAndSlide(walker, 3, 0, 0)
    end)
    application.setTimeScale(scale)
    sim.step(math.round(120 / scale))
    expect({ total, application.getTotalFrameTime(), t.at(walker).x }).toBeNear({ 2, 2, 6 }, 1e-3)
    expect(t.at(stone).y).toBeNear(100 - 2 * t.G, 0.06)
    expect(math.abs(t.at(moon).z)).toBeNear(5, 1e-4)
  end)
end

it("a stack stands through hit-stop", function()
  t.floor()
  local top
  for level = 1, 5 do
    top = t.crate(v(0, level - 0.5, 0))
  end
  for _, scale in { 1, 0.01, 1, 4, 0.01, 1 } do
    application.setTimeScale(scale)
    t.each(12, function()
      dynamics.addForce(top, 0, -0.01, 0)
      expect(t.at(top)).toBeNear(v(0, 4.5, 0), 0.05)
    end)
  end
end)
