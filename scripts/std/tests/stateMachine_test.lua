local probe = require("./probe")
local stateMachine = require("stateMachine")

local GUARD = [[
local Guard = { state = { log = "" } }
local machine = require("stateMachine").new {
  initial = "rest",
  states = {
    rest = {
      enter = function(self) self.log ..= "+rest" end,
      loop = function(self) return if self.modeTime > 0.49 then "hunt" else nil end,
      leave = function(self, next) self.log ..= `-rest>{next}` end,
    },
    hunt = {
      enter = function(self) self.log ..= "+hunt" end,
      loop = function(self) self.speed = 1 end,
    },
  },
}
function Guard:onEnterFrame(dt) machine.update(self, dt) end
return Guard
]]

describe("stateMachine", function()
  it("leaves and enters in order, and keeps its state across a reload", function()
    probe.define("guard", GUARD)
    local guard = object.addBehaviour(scene.spawn {}, "guard")
    sim.step(29)
    expect(guard.mode).toBe("rest")
    sim.step(31)
    probe.touch("lib/stateMachine.lua")
    probe.define("guard", (string.gsub(GUARD, "speed = 1", "speed = 2")))
    expect({ guard.log, guard.mode, guard.speed }).toEqual({ "+rest-rest>hunt+hunt", "hunt", 2 })
    expect(guard.modeTime).toBeNear(31 / 60)

    probe.define("guard", (string.gsub(GUARD, "hunt", "chase")))
    expect(guard.mode).toBe("rest")
  end)

  it("passes arguments to enter, and lets leave choose another state", function()
    local door, machine = {}, nil
    machine = stateMachine.new {
      initial = "shut",
      field = "hinge",
      states = {
        shut = {
          leave = function(self)
            machine.go(self, "jammed", 7)
          end,
        },
        open = {},
        jammed = {
          enter = function(self, force)
            self.force = force
          end,
        },
      },
    }
    machine.update(door, 1)
    machine.go(door, "open")
    expect(door).toEqual({ hinge = "jammed", hingeTime = 0, force = 7 })
  end)

  it("refuses unknown states and handlers", function()
    local function refusal(options)
      return select(2, pcall(stateMachine.new, options))
    end
    expect(refusal(nil)).toContain("it takes { initial")
    expect(refusal { initial = "c", states = { b = {}, a = {} } }).toContain('no state "c"; there are a, b')
    expect(refusal { initial = "a", states = { a = { exit = print } } }).toContain("a.exit is not a handler")
  end)
end)
