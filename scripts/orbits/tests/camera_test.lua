local support = require("./support")
local distanceBetween, hold, positionOf = support.distanceBetween, support.hold, support.positionOf

local TICK = 1 / 60

local function pitchOfEye()
  return -object.getRotation(camera.getActive())
end

describe("the camera", function()
  beforeEach(support.loadBareScene)

  it("turns by the keys and by a drag", function()
    expect(pitchOfEye()).toBeNear(22, 0.1)
    hold("viewPitch", 1, 0.5)
    sim.setPointer(0, 0.5) -- with no button down, this is no drag
    sim.advance(1)
    expect(pitchOfEye()).toBeNear(22 + 35, 0.1)

    sim.setInput("viewDrag", true)
    sim.step()
    sim.setPointer(0, 0.7)
    sim.advance(1)
    expect(pitchOfEye()).toBeNear(22 + 35 - 18, 0.1)
  end)

  it("zooms by the wheel and the keys, within limits", function()
    hold("zoomNotch", 1, TICK)
    sim.advance(1)
    expect(distanceBetween("eye", "systemView")).toBeNear(250 / 1.12, 0.1)
    hold("zoom", -1, 3)
    sim.advance(1)
    expect(distanceBetween("eye", "systemView")).toBeNear(700, 0.1)
  end)

  it("glides to the ship and back without a jump", function()
    for _, stop in { { view = "shipView", distance = 30 }, { view = "systemView", distance = 250 } } do
      sim.setInput("switchView", true)
      for _ = 1, 150 do
        local before = positionOf("eye")
        sim.step()
        expect(vector.magnitude(positionOf("eye") - before), "under 8 m in a tick").toBeLessThan(8)
      end
      hold("switchView", false, TICK)
      expect(distanceBetween("eye", stop.view)).toBeNear(stop.distance, 0.1)
    end
  end)

  it("follows the ship from the first thrust, but not from later ones", function()
    hold("thrust", 1, 2.5)
    expect(distanceBetween("eye", "ship")).toBeNear(30, 0.1)
    hold("switchView", true, TICK)
    hold("thrust", 1, 2.5)
    expect(distanceBetween("eye", "systemView")).toBeNear(250, 0.1)
  end)
end)
