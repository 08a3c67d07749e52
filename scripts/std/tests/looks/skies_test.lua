local pictures = require("./pictures")

local expectAbove = pictures.expectAbove

local SKIES = { "sun", "neptune", "jupiter", "andromeda", "earth", "stars", "day" }
local LEFT, RIGHT = { 6, 12, 13, 19 }, { 18, 12, 25, 19 } -- of a ball that fills 32 by 32 pixels

local function directionIn(sky, key)
  local x, y, z = sim.read(`skies/{sky}.toml`):match(`{key} = %[(.-), (.-), (.-)%]`)
  return vector.normalize(vector.create(tonumber(x), tonumber(y), tonumber(z)))
end

local function lookAt(direction, fov)
  object.lookAt(pictures.camera({ 0, 0, 0 }, { 0, 0, 0 }, fov), direction)
end

describe("skies", function()
  it("each differs from every other, toward -Z", function()
    pictures.camera({ 0, 0, 0 }, { 0, 0, 0 })
    local seen = {}
    for _, sky in SKIES do
      scene.setSky(sky)
      local picture = sim.screenshot(64, 36)
      for other, otherPicture in seen do
        expectAbove(pictures.difference(picture, otherPicture), 20, `{sky} against {other}`)
      end
      seen[sky] = picture
    end
  end)

  it("each lights a sphere from its sun", function()
    pictures.shape("sphere", pictures.material("matt", 'color = "#c0c0c0"'), { 0, 0, 0 }, 2)
    local eye = pictures.camera({ 0, 0, 0 }, { 0, 0, 0 }, 10)
    for _, sky in SKIES do
      scene.setSky(sky)
      local function brightnessFrom(direction)
        object.setTranslation(eye, direction * 20)
        object.lookAt(eye, vector.zero)
        return pictures.brightness(sim.screenshot(16, 16), { 6, 6, 9, 9 })
      end
      local sun = directionIn(sky, "direction")
      expectAbove(brightnessFrom(sun), brightnessFrom(-sun) + 60, sky)
    end
  end)

  it("planets are lit from the sun's side", function()
    pictures.camera({ 0, 0, 0 }, { 0, 0, 0 }, 40)
    for _, sky in { "neptune", "jupiter", "earth" } do
      for x, sides in { [-1] = { LEFT, RIGHT }, [1] = { RIGHT, LEFT } } do
        scene.setSky {
          from = sky,
          sun = { direction = { x, 0, 0 } },
          parameters = { toward = { 0, 0, -1 }, radius = 20 },
        }
        local picture = sim.screenshot(32, 32)
        expectAbove(pictures.brightness(picture, sides[1]), 2 * pictures.brightness(picture, sides[2]), sky)
      end
    end
  end)

  it("the Earth has sea, land and clouds", function()
    scene.setSky("earth")
    lookAt(directionIn("earth", "toward"), 44)
    local picture = sim.screenshot(64, 64)
    local function isSea(color)
      return color.z > color.y + 30 and color.z > 2 * color.x
    end
    local function isLand(color)
      return color.y > color.z + 10
    end
    expectAbove(pictures.share(picture, isSea), 0.2, "sea")
    expectAbove(pictures.share(picture, isLand), 0.1, "land")
    expectAbove(pictures.share(picture, pictures.isWhite), 0.01, "clouds")
  end)

  it("Jupiter has bands and a red spot", function()
    scene.setSky("jupiter")
    lookAt(directionIn("jupiter", "toward"), 32)
    local picture, area = sim.screenshot(64, 64), { 0, 0, 59, 59 }
    local along, across =
      pictures.difference(picture, picture, area, 4, 0), pictures.difference(picture, picture, area, 0, 4)
    expectAbove(across, 2 * along, "across the bands")
    local spot = pictures.share(picture, function(color)
      return color.x > 2.1 * color.y
    end)
    expect(spot).toBeNear(0.05, 0.035)
  end)
end)
