local support = require("./support")

local CLOCK = [[
  return {
    whilePaused = WHILE_PAUSED,
    state = { time = 0, calls = 0, yields = 0, presses = 0 },
    onInit = function(self)
      timer.every(self, 1 / 30, "count")
      task.spawn(self, function()
        while true do
          task.wait()
          self.yields += 1
        end
      end)
      task.spawn(self, function()
        task.wait(0.5)
        self.wokeAt, self.tickLength = application.getTick(), application.getLastFrameTime()
      end)
    end,
    count = function(self) self.calls += 1 end,
    onEnterFrame = function(self, dt)
      self.time += dt
      self.presses += if input.wasPressed("fire") then 1 else 0
    end,
  }]]

local function clocks(scale)
  for name, flag in { played = "false", real = "true" } do
    sim.save(`behaviours/{name}.lua`, (CLOCK:gsub("WHILE_PAUSED", flag)))
  end
  sim.step()
  application.setTimeScale(scale)
  local holder = scene.spawn { behaviours = { played = {}, real = {} } }
  return object.getBehaviour(holder, "played"), object.getBehaviour(holder, "real")
end

for scale, expected in { [0.25] = { 15, 121 }, [1 / 3] = { 20, 91 }, [4] = { 240, 9 } } do
  it(`a scale of {scale} changes dt, timers and waits, but not those of a behaviour that runs while paused`, function()
    local played, real = clocks(scale)
    sim.step(120)
    expect({ played.time, played.calls, played.wokeAt, played.yields }).toBeNear({
      2 * scale,
      expected[1],
      expected[2],
      120,
    })
    expect({ real.time, real.calls, real.wokeAt, real.yields }).toBeNear { 2, 60, 31, 120 }
    expect({ played.tickLength, real.tickLength }).toBeNear({ scale / 60, 1 / 60 }, 1e-9)
  end)
end

it("no press is lost at the slowest", function()
  local played = clocks(0.01)
  for _ = 1, 10 do
    sim.tap("fire")
  end
  expect(played.presses).toBe(10)
end)

it("a scale out of range is refused, and a new scene is at full speed", function()
  support.rejects({ "from 0.01 to 4", "setPaused" }, "application.setTimeScale", 0)
  sim.load("main")
  application.setTimeScale(0.5)
  expect(application.getTimeScale()).toBe(0.5)
  sim.load("hangar")
  expect(application.getTimeScale()).toBe(1)
end)
