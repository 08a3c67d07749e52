local support = require("./support")
local expectNear, hold, positionOf, send = support.expectNear, support.hold, support.positionOf, support.send
local spawnBox, spawnPlayer = support.spawnBox, support.spawnPlayer

local HEAD = support.STANDING + 0.7

local function eyeAt()
  return positionOf(camera.getActive())
end

local function view()
  return vector.create(object.getDirection(camera.getActive()))
end

local function spawnCamera(behaviours)
  return scene.spawn { camera = {}, behaviours = behaviours }
end

describe("the look rig", function()
  beforeEach(support.spawnFloor)

  it("turns by the keys and the mouse", function()
    local rig = object.getBehaviour(spawnPlayer(), "lookRig")
    hold("lookX", 1, 0.5)
    expect(rig.yaw).toBeNear(-70, 1e-3)
    sim.movePointer(-120, 120)
    sim.step(2)
    local pitch, yaw = object.getRotation(camera.getActive())
    expect(yaw).toBeNear(-70 + 18, 1e-2)
    expect(pitch).toBeNear(18, 1e-2)
  end)

  it("follows the player's look speed and inversion", function()
    settings.set("lookSpeed", 2)
    settings.set("invertLook", true)
    local rig = object.getBehaviour(spawnPlayer(), "lookRig")
    sim.movePointer(100, 100)
    hold("lookX", 1, 0.25)
    expect({ rig.yaw, rig.pitch }).toBeNear({ -30 - 70, -30 }, 1e-3)
  end)

  it("holds the mouse for as long as the controls last and want it", function()
    local player = spawnPlayer()
    local controls = object.getBehaviour(player, "playerControls")
    expect(input.isPointerCaptured()).toBe(true)
    for _, captures in { false, true } do
      controls.capturesPointer = captures
      sim.step()
      expect(input.isPointerCaptured()).toBe(captures)
    end
    scene.destroy(player)
    sim.step()
    expect(input.isPointerCaptured()).toBe(false)
  end)

  it("stops straight up, and still turns there", function()
    spawnPlayer { playerControls = { invertY = true, turnRate = 90 } }
    hold("lookY", -1, 2)
    hold("lookX", -1, 1)
    expectNear(view(), 0, 1, 0, 1e-4)
    hold("lookY", 1, 1)
    expectNear(view(), -1, 0, 0, 1e-4)
  end)

  it("takes a saved change of angle", function()
    sim.save("prefabs/hero.toml", 'prefab = "character"')
    sim.step()
    scene.spawn("hero")
    sim.save("prefabs/hero.toml", 'prefab = "character"\nbehaviours.lookRig.yaw = 180')
    sim.step()
    expectNear(view(), 0, 0, 1, 1e-4)
  end)
end)

describe("the character's camera", function()
  beforeEach(support.spawnFloor)

  it("eases into first person and back, hiding the model while close", function()
    local model = object.findChild(spawnPlayer(), "model")
    expectNear(eyeAt(), 0.7, HEAD + 0.4, 4, 0.01)
    hold("switchView", true, 5 / 60)
    expect(eyeAt().z).toBeNear(4 * math.exp(-5 / 60 / 0.08), 0.01)
    sim.advance(1)
    expectNear(eyeAt(), 0, HEAD, 0, 0.01)
    expect(object.isVisible(model)).toBe(false)
    hold("switchView", true, 1)
    expectNear(eyeAt(), 0.7, HEAD + 0.4, 4, 0.01)
    expect(object.isVisible(model)).toBe(true)
  end)

  it("eases into the sights, where it turns more slowly", function()
    local player = spawnPlayer()
    sim.setInput("sights", true)
    sim.step()
    expect(camera.getFov(camera.getActive())).toBeNear(59.4, 0.1)
    hold("lookX", 1, 1)
    expect(camera.getFov(camera.getActive())).toBeNear(35, 0.01)
    expectNear(eyeAt(), 0, HEAD, 0, 0.01)
    expect(object.getBehaviour(player, "lookRig").yaw).toBeNear(-56, 0.01)
    expectNear(vector.create(object.getTranslation(object.findChild(player, "weapon"), "parent")), 0, -0.14, -0.3, 0.01)
    hold("sights", false, 1)
    expect(camera.getFov(camera.getActive())).toBeNear(65, 0.01)
  end)

  it("comes in front of a wall at once, and eases back out", function()
    spawnPlayer()
    local wall = spawnBox({ 0, 2, 2.5 }, { 10, 4, 1 })
    sim.step()
    expect(eyeAt().z).toBeNear(1.85, 0.01)
    scene.destroy(wall)
    sim.advance(0.25)
    expect(eyeAt().z).toBeNear(4 - 2.15 / math.exp(1), 0.02)
  end)

  it("stays above the floor when it looks up", function()
    spawnPlayer { lookRig = { pitch = 80 } }
    expect(eyeAt().y).toBeNear(0.15, 0.01)
  end)
end)

describe("followCamera", function()
  it("trails a moving target, cuts after a far jump, and stays when it is gone", function()
    local target = scene.spawn { rotation = { 0, 90, 0 }, scale = 5 }
    spawnCamera { followCamera = { target = target } }
    expectNear(eyeAt(), 8, 3, 0, 1e-3)
    for _ = 1, 120 do
      object.translate(target, -10 / 60, 0, 0)
      sim.step()
    end
    expectNear(eyeAt() - positionOf(target), 8 + 10 * 0.25, 3, 0, 0.1)
    object.teleport(target, 0, 0, 500)
    sim.step()
    scene.destroy(target)
    sim.step(2)
    expectNear(eyeAt(), 8, 3, 500, 1e-3)
    expectNear(view() * math.sqrt(68), -8, -2, 0, 1e-2)
  end)

  it("takes its up from the target, and keeps out of walls", function()
    spawnBox({ 0, 0, 5.5 }, { 20, 20, 1 })
    local eye =
      spawnCamera { followCamera = { target = scene.spawn { rotation = { 0, 0, 180 } }, offset = { 0, 1, 8 } } }
    expectNear(eyeAt(), 0, -1, 4.85, 0.01)
    expectNear(vector.create(object.getYAxis(eye)), 0, -1, 0, 1e-3)
  end)

  it("shows the target facing up the picture from straight above", function()
    local eye =
      spawnCamera { followCamera = { target = scene.spawn { rotation = { 0, 90, 0 } }, offset = { 0, 20, 0 } } }
    expectNear(vector.create(object.getYAxis(eye)), -1, 0, 0, 1e-3)
  end)
end)

describe("orbitCamera", function()
  it("circles its target by the keys and by a drag", function()
    local target = scene.spawn { translation = { 100, 0, 0 }, collider = { sphere = 1 } }
    spawnCamera { orbitCamera = { target = target, pitch = 0, turnRate = 90 } }
    expectNear(eyeAt(), 100, 0, 10, 1e-3)
    hold("lookX", 1, 1)
    sim.movePointer(0, 120) -- with no button down, this is no drag
    sim.step()
    expectNear(eyeAt(), 90, 0, 0, 1e-3)
    sim.movePointer(0, -200)
    hold("viewDrag", true, 0.1)
    expectNear(eyeAt(), 100 - 10 * math.cos(math.rad(30)), 5, 0, 1e-2)
    scene.destroy(target)
    hold("lookY", -1, 2)
    expectNear(eyeAt() + view() * 10, 100, 0, 0, 1e-2)
    expect(view().y).toBeNear(-math.sin(math.rad(85)), 1e-4)
  end)

  it("leaves the mouse free, unless it is to turn with no drag", function()
    local eye = object.getBehaviour(spawnCamera { orbitCamera = {} }, "orbitCamera")
    sim.step()
    expect(input.isPointerCaptured()).toBe(false)
    eye.capturesPointer = true
    sim.movePointer(200, 0)
    sim.step()
    expect(eye.yaw).toBeNear(-30, 1e-3)
    expect(input.isPointerCaptured()).toBe(true)
    scene.destroy(eye.object)
    sim.step()
    expect(input.isPointerCaptured()).toBe(false)
  end)

  it("zooms by the wheel and the keys, within limits", function()
    spawnCamera { orbitCamera = { maxDistance = 30 } }
    support.tap("zoomNotch")
    expect(vector.magnitude(eyeAt())).toBeNear(10 / 1.12, 1e-3)
    hold("zoom", -1, 3)
    expect(vector.magnitude(eyeAt())).toBeNear(30, 1e-3)
  end)
end)

describe("shake", function()
  local function widestOver(ticks)
    local widest = 0
    for _ = 1, ticks do
      sim.step()
      widest = math.max(widest, vector.magnitude(vector.create(object.getRotation(camera.getActive()))))
    end
    return widest
  end

  it("trembles, fades, and ends exactly where it began", function()
    local eye = spawnCamera { shake = {} }
    send(eye, "onShake", 1)
    send(eye, "onShake", 0.01)
    local early, late = widestOver(18), widestOver(18)
    assert(early > 1 and early < 4 * math.sqrt(3), `early: {early}`)
    assert(late > 0 and late < early / 3, `late: {late}`)
    expect(widestOver(5)).toBe(0)
  end)

  it("is not felt from afar, and is taken off with the behaviour", function()
    local eye = spawnCamera { shake = {} }
    send(eye, "onShake", 1, vector.create(50, 0, 0))
    expect(widestOver(5)).toBe(0)
    send(eye, "onShake", 1, vector.create(10, 0, 0))
    expect(object.getBehaviour(eye, "shake").strength).toBe(0.75)
    expect(widestOver(5), "it shakes").toBeGreaterThan(0.5)
    object.removeBehaviour(eye, "shake")
    expect(widestOver(1)).toBe(0)
  end)

  it("does not spoil the aim", function()
    support.spawnFloor()
    spawnBox({ 0, 0, -100.5 }, { 100, 100, 1 })
    spawnPlayer()
    scene.broadcast("onShake", 3)
    sim.step(3)
    support.tap("fire")
    expectNear(positionOf(scene.find("rocketBlast")), 0.7, HEAD + 0.4, -100, 0.01)
  end)
end)
