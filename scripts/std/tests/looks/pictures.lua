-- Staging and measuring for the picture tests. Colours are vectors, from 0 to 255.

local pictures = {}

function pictures.camera(translation, rotation, fov)
  local eye = scene.spawn { translation = translation, rotation = rotation, camera = { fov = fov or 60 } }
  camera.setActive(eye)
  return eye
end

function pictures.shape(mesh, material, translation, scale, tint)
  return scene.spawn {
    shape = { mesh = mesh, material = material },
    translation = translation,
    scale = scale,
    tint = tint,
  }
end

-- Adds a material to std, in memory.
function pictures.material(name, text)
  sim.save(`materials/{name}.toml`, text)
  sim.step()
  return name
end

function pictures.color(picture, x, y)
  return vector.create(picture:getPixel(x, y))
end

-- The mean of `measure(color, x, y)` over { left, top, right, bottom }, by default the whole picture.
function pictures.mean(picture, measure, area)
  local left, top, right, bottom = table.unpack(area or { 0, 0, picture.width - 1, picture.height - 1 })
  local sum = 0
  for y = top, bottom do
    for x = left, right do
      sum += measure(pictures.color(picture, x, y), x, y)
    end
  end
  return sum / ((right - left + 1) * (bottom - top + 1))
end

-- The part of the pixels, from 0 to 1, whose colour passes a test.
function pictures.share(picture, test, area)
  return pictures.mean(picture, function(color)
    return if test(color) then 1 else 0
  end, area)
end

function pictures.brightness(picture, area)
  return pictures.mean(picture, function(color)
    return (color.x + color.y + color.z) / 3
  end, area)
end

-- The mean distance in colour from each pixel of `a` to the one of `b` that is so far right and down from it.
function pictures.difference(a, b, area, right, down)
  return pictures.mean(a, function(color, x, y)
    return vector.magnitude(color - pictures.color(b, x + (right or 0), y + (down or 0)))
  end, area)
end

function pictures.isWhite(color)
  return math.min(color.x, color.y, color.z) > 200
end

function pictures.isRed(color)
  return color.x > color.y + 40 and color.x > color.z + 40
end

function pictures.expectAbove(value, limit, what)
  expect(value, `{what}: {value} is not above {limit}`).toBeGreaterThan(limit)
end

function pictures.expectBelow(value, limit, what)
  expect(value, `{what}: {value} is not below {limit}`).toBeLessThan(limit)
end

return pictures
