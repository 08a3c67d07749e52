local function spawnWith(script)
  sim.save("behaviours/subject.lua", script)
  sim.step()
  local h = scene.spawn { behaviours = { subject = {} } }
  return h, object.getBehaviour(h, "subject")
end

local WANDERER = [[
  local steps, Subject = 0, { state = { path = {} } }
  function Subject:onInit()
    task.spawn(self, function()
      while true do
        steps += 1
        object.translate(self.object, math.random() + input.getAxis("fire"), 0, 0)
        table.insert(self.path, steps + object.getTranslation(self.object))
        task.wait(0.05)
      end
    end)
  end
  function Subject:onLoad() self.wasLoaded = true end
  return Subject
]]

describe("a snapshot", function()
  it("leads to the same again, any number of times, in the tables that the test holds", function()
    local h, self = spawnWith(WANDERER)
    sim.step(10)
    local snapshot, path, rounds = sim.snapshot(), self.path, {}
    for round = 1, 3 do
      sim.step(10)
      sim.setInput("fire", true)
      sim.step(10)
      rounds[round] = table.clone(path)
      scene.destroy(h)
      sim.step()
      sim.restore(snapshot)
      expect({ application.getTick(), #path, object.getBehaviour(h, "subject") == self }).toEqual { 11, 4, true }
    end
    expect(#rounds[1]).toBe(11)
    expect(rounds).toEqual { rounds[1], rounds[1], rounds[1] }
    expect(self.wasLoaded).toBe(nil)
  end)

  it("can be gone forward to, as well as back", function()
    local _, self = spawnWith(WANDERER)
    local early = sim.snapshot()
    sim.step(30)
    local late, path = sim.snapshot(), table.clone(self.path)
    sim.restore(early)
    sim.restore(late)
    expect(self.path).toEqual(path)
  end)

  it("gives out the same handles again, and ends those that came after it", function()
    local snapshot = sim.snapshot()
    local h = scene.spawn {}
    sim.restore(snapshot)
    expect(object.isAlive(h)).toBe(false)
    expect(scene.spawn {}).toBe(h)
  end)

  it("takes back a file that was saved since, but not what was stored", function()
    spawnWith(WANDERER)
    local snapshot = sim.snapshot()
    sim.save("behaviours/subject.lua", "return {}")
    storage.set("best", 7)
    sim.step()
    sim.restore(snapshot)
    expect({ sim.read("behaviours/subject.lua"), storage.get("best") }).toEqual { WANDERER, 7 }
  end)

  it("is the only thing that can be restored", function()
    for _, other in { {}, newproxy(), "a" } do
      expect(function()
        sim.restore(other)
      end).toThrow("snapshot")
    end
  end)
end)

describe("a saved game", function()
  it("is written and loaded as a tick ends, and then onLoad is called", function()
    local h = spawnWith(WANDERER)
    application.save("quick")
    expect(application.getSaves()).toEqual {}
    sim.step(20)
    local path = table.clone(object.getBehaviour(h, "subject").path)
    application.load("quick")
    sim.step()
    expect({ application.getTick(), object.getBehaviour(h, "subject").wasLoaded }).toEqual { 2, true }
    sim.step(19)
    expect(object.getBehaviour(h, "subject").path).toEqual(path)
  end)

  it("is listed, the newest first, until it is deleted", function()
    application.save(1)
    sim.step()
    sim.load("hangar")
    application.save("Boss fight")
    sim.step()
    expect(application.getSaves()).toEqual {
      { slot = "Boss fight", tick = 2, scene = "api:hangar" },
      { slot = "1", tick = 1 },
    }
    application.deleteSave("Boss fight")
    application.deleteSave("never made")
    expect(#application.getSaves()).toBe(1)
    expect(function()
      application.load("Boss fight")
    end).toThrow("there is no saved game `Boss fight`")
  end)

  it("has a name that every system can give a file", function()
    application.save("quick")
    sim.step()
    for _, slot in { "", "../a", "a.b", "con", string.rep("a", 65), "Quick", 1.5 } do
      expect(function()
        application.save(slot)
      end).toThrow("application.save")
    end
  end)
end)
