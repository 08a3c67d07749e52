local probe = require("./probe")

local ROBOT = [[
children.leg = { translation = [0, -1, 0], rotation = [0, 0, 0] }
children.arm = { rotation = [0, 90, 0] }
children.chest = { scale = 2 }

[behaviours.animator]
measuresSpeed = false
fireClip = "shoot"
blend = { idle = 0, walk = 2, sprint = 6 }
clips.idle = { duration = 2, parts.chest.scale = [ [1, 1, 1], [1.5, 1, 1] ] }
clips.walk = { duration = 1, parts.leg.rotation = [ [0, 0, 0], [40, 0, 0] ], parts.arm.rotation = [ [-20, 0, 0] ] }
clips.sprint = { duration = 0.5, parts.leg.rotation = [ [0, 0, 0], [80, 0, 0] ] }
clips.shoot = { duration = 0.5, loops = false, parts.arm.rotation = [ [60, 0, 0], [80, 0, 0] ] }
clips.crouch = { fade = 0, parts.leg.translation = [ [0, 0.5, 0] ] }
]]

describe("animator", function()
  local robot, animator

  local function pitchOf(name)
    return (object.getRotation(object.findChild(robot, name), object.kParentSpace))
  end

  local function saveRobot(old, new)
    local first, last = string.find(ROBOT, old, 1, true)
    sim.save("prefabs/robot.toml", string.sub(ROBOT, 1, first - 1) .. new .. string.sub(ROBOT, last + 1))
    sim.step()
  end

  beforeEach(function()
    saveRobot("", "")
    robot = scene.spawn("robot")
    animator = object.getBehaviour(robot, "animator")
  end)

  it("loops a clip, as offsets from the rest pose", function()
    local chest = object.findChild(robot, "chest")
    sim.advance(1)
    expect(vector.create(object.getScale(chest))).toBeNear(vector.create(3, 2, 2), 1e-4)
    sim.advance(1.5)
    expect((object.getScale(chest))).toBeNear(2.5, 1e-4)
  end)

  -- The speed, the ticks to the second key, and the angle there.
  for _, case in { { 1, 40, 20 }, { 2, 30, 40 }, { 4, 20, 60 }, { 9, 15, 80 } } do
    it(`swings a leg to {case[3]} degrees in {case[2]} ticks at {case[1]} m/s`, function()
      animator.speed = case[1]
      sim.step(case[2])
      expect(pitchOf("leg")).toBeNear(case[3], 1e-2)
    end)
  end

  it("measures the level speed of its object", function()
    dynamics.setCollider(robot, { sphere = 1 })
    dynamics.setBody(robot, { velocity = { 3, 0, 4 } })
    animator.measuresSpeed = true
    sim.advance(1)
    expect(animator.speed).toBeNear(5, 1e-2)
  end)

  it("layers a shot over the arm while the legs walk on", function()
    probe.listenFor("onClipEnd")
    object.addBehaviour(robot, "listener")
    animator.speed, animator.phase = 2, 0
    object.sendEventImmediate(robot, "*", "onFire")
    sim.step(3)
    expect(pitchOf("arm")).toBeNear(21, 1e-2) -- half faded in, from -20 to 62
    sim.step(12)
    expect(pitchOf("arm")).toBeNear(70, 1e-2)
    expect(pitchOf("leg")).toBeNear(20, 1e-2)
    sim.step(30)
    expect(vector.create(object.getRotation(object.findChild(robot, "arm")))).toBeNear(vector.create(-20, 90, 0), 1e-2)
    expect(probe.heardBy(robot)).toEqual({ { "onClipEnd", "shoot" } })
  end)

  it("holds a looping layer until it is stopped, over a rest pose that a save moves", function()
    local leg = object.findChild(robot, "leg")
    animator:play("crouch")
    sim.advance(2)
    expect(probe.positionOf(leg).y).toBe(-0.5)
    saveRobot("[0, -1, 0]", "[0, -3, 0]")
    expect(probe.positionOf(leg).y).toBe(-2.5)
    animator:stop("crouch")
    sim.step()
    expect(probe.positionOf(leg).y).toBe(-3)
  end)

  it("takes saved keys without losing its step or its rest pose", function()
    animator.speed = 2
    sim.step(29)
    saveRobot("[40, 0, 0]", "[10, 0, 0]")
    expect(pitchOf("leg")).toBeNear(10, 1e-2)
  end)

  it("lets go of parts that are destroyed or taken off", function()
    local leg = object.findChild(robot, "leg")
    animator.speed = 2
    sim.step(15)
    object.setParent(leg, nil, true)
    scene.destroy(object.findChild(robot, "arm"))
    sim.step(15)
    expect((object.getRotation(leg))).toBeNear(20, 1e-2)
  end)

  it("names a missing clip or part", function()
    expect(function()
      animator:play("dance")
    end).toThrow('"robot" has no clip "dance"')
    saveRobot("parts.chest", "parts.tail")
    expect(sim.takeErrors()[1]).toContain('the clip "idle" moves "tail"')
  end)
end)
