-- A stage for pictures. The eye is at [0, 0, 10] and sees 10 m to each side of the origin. Colours are from 0 to 255.
local v = vector.create

local support = {
  BLACK = v(0, 0, 0),
  WHITE = v(255, 255, 255),
  RED = v(255, 0, 0),
  GREEN = v(0, 255, 0),
  BLUE = v(0, 0, 255),
  YELLOW = v(255, 255, 0),
  MAGENTA = v(255, 0, 255),
}
support.QUARTERS = { support.RED, support.GREEN, support.BLUE, support.YELLOW }

function support.with(base, more)
  local both = table.clone(base)
  for key, value in more or {} do
    both[key] = value
  end
  return both
end

-- Black and dark, but for the keys that are given.
function support.sky(keys)
  scene.setSky(support.with({ color = "#000000", ambient = "#000000", sun = { intensity = 0 } }, keys))
end

function support.stage()
  settings.set("antialias", false)
  support.sky()
  support.eye = scene.spawn { translation = v(0, 0, 10), camera = { fov = 90 } }
end

-- Saves files, by path, and returns the errors of the tick that takes them in.
function support.trySave(saves)
  for path, bytes in saves do
    sim.save(path, bytes)
  end
  sim.step()
  return support.errors()
end

function support.save(saves)
  expect(support.trySave(saves)).toBe("")
end

-- Saves a model of gltf.lua's, and spawns it.
function support.show(model, keys)
  support.save { ["assets/it.glb"] = model:glb() }
  return scene.spawn(support.with({ model = "it" }, keys))
end

-- Where a descendant is.
function support.place(h, name)
  return v(object.getTranslation(object.findChild(h, name)))
end

function support.errors()
  return table.concat(sim.takeErrors(), "\n")
end

-- A square of 16 m that faces the eye.
function support.wall(material, keys)
  return scene.spawn(support.with({ shape = { mesh = "quad", material = material }, scale = 16 }, keys))
end

-- An unlit square of one colour.
function support.patch(color, point, size, keys)
  return support.wall("flat", support.with({ tint = color / 255, translation = point, scale = size }, keys))
end

-- Makes an object that calls `handlers`.
function support.hooked(handlers, keys)
  local h = scene.spawn(keys or {})
  object.addBehaviour(h, "hooks").on = handlers
  return h
end

-- Four pixels to a metre, at Z = 0.
function support.shoot()
  return sim.screenshot(80, 80)
end

-- The colour that is seen at a point of the plane Z = 0: in `picture`, or now.
function support.seen(x, y, picture)
  picture = picture or support.shoot()
  return v(picture:getPixel((10 + x) / 20 * picture.width, (10 - y) / 20 * picture.height))
end

-- The top left, top right, bottom left and bottom right of the view, 4 m from its middle each way.
function support.quarters()
  local picture, seen = support.shoot(), support.seen
  return { seen(-4, 4, picture), seen(4, 4, picture), seen(-4, -4, picture), seen(4, -4, picture) }
end

-- The pixels that are not black, or those that pass `test`: their count, and their box in pixels.
function support.find(picture, test)
  local found = { count = 0, left = math.huge, top = math.huge, right = 0, bottom = 0 }
  for y = 0, picture.height - 1 do
    for x = 0, picture.width - 1 do
      local color = v(picture:getPixel(x, y))
      if if test then test(color) else color ~= vector.zero then
        found.count += 1
        found.left, found.right = math.min(found.left, x), math.max(found.right, x + 1)
        found.top, found.bottom = math.min(found.top, y), math.max(found.bottom, y + 1)
      end
    end
  end
  return found
end

-- The middle and the size of all that is not black, in metres at Z = 0; or nil.
function support.blot()
  local box = support.find(support.shoot())
  if box.count == 0 then
    return nil
  end
  local middle = v((box.left + box.right) / 8 - 10, 10 - (box.top + box.bottom) / 8, 0)
  return middle, v(box.right - box.left, box.bottom - box.top, 0) / 4
end

function support.pixels()
  return buffer.tostring(support.shoot().rgba)
end

function support.refuses(text, call, ...)
  local ok, message = pcall(call, ...)
  expect(if ok then "no error" else message).toContain(text)
end

return support
