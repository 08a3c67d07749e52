local files, support = require("./files"), require("./support")
local patch, quarters, save, seen, wall = support.patch, support.quarters, support.save, support.seen, support.wall
local BLACK, WHITE, RED, GREEN, BLUE = support.BLACK, support.WHITE, support.RED, support.GREEN, support.BLUE
local YELLOW, QUARTERS, v = support.YELLOW, support.QUARTERS, vector.create

local UNLIT = 'unlit = true\ncolor = "#ffffff"\n'

beforeEach(function()
  support.stage()
  save { ["assets/quarters.png"] = files.quarters(QUARTERS) }
end)

local function dress(text)
  save { ["materials/it.toml"] = text }
end

-- Keys of a layer of the four quarters.
local function layered(keys)
  dress(UNLIT .. `layers.a = \{ texture = "quarters", {keys} }`)
end

describe("colour", function()
  it("arrives unchanged if it is unlit, whatever the light and the quality", function()
    dress('unlit = true\ncolor = "#017fc3"')
    wall("it")
    support.sky { ambient = "#ff8000", sun = { intensity = 5, shadowRange = 0 } }
    for _, quality in { "low", "medium", "high" } do
      settings.set("quality", quality)
      expect(seen(0, 0)).toBe(v(0x01, 0x7f, 0xc3))
    end
  end)

  it("is multiplied by the tint and the glow", function()
    dress("unlit = true\ncolor = [0.4, 0.4, 0.2]\nglow = 2")
    object.setTint(wall("it"), 1, 0.5, 0.25)
    expect(seen(0, 0)).toBeNear(v(0.8, 0.4, 0.1) * 255, 1)
  end)

  it("of a lit surface in the dark is its emission times its glow", function()
    dress('emission = "#402010"\nglow = 3')
    wall("it")
    expect(seen(0, 0)).toBeNear(v(0x40, 0x20, 0x10) * 3, 1)
  end)

  it("is one object's own, and tints and swaps add no draw call", function()
    dress('unlit = true\ncolor = "#00ff00"')
    local left = patch(WHITE, v(-4, 4, 0), 4, { children = { a = { translation = v(2, 0, 0) } } })
    local child = object.findChild(left, "a")
    object.setMesh(child, "quad")
    object.setMaterial(child, "flat")
    wall("it", { translation = v(-4, -4, 0), scale = 4 })
    local swapped = patch(WHITE, v(4, -4, 0), 4)
    local before = support.shoot().drawCalls
    object.setTint(left, 1, 0, 0)
    object.setMaterial(swapped, "it")
    expect(quarters()).toEqual { RED, WHITE, GREEN, GREEN }
    expect(support.shoot().drawCalls).toBe(before)
    expect(object.getMaterial(swapped)).toBe("looks:it")
    object.setMaterial(swapped, "")
    expect(object.getMaterial(swapped)).toBe("")
  end)
end)

describe("a texture", function()
  it("is upright on a quad, from a PNG or a JPEG", function()
    layered("")
    wall("it")
    expect(quarters()).toEqual(QUARTERS)
    save { ["assets/photo.jpg"] = files.jpeg }
    dress(UNLIT .. 'layers.a.texture = "photo"')
    expect(quarters()).toBeNear(QUARTERS, 6)
  end)

  it("may be grey, have a palette, 16 bits or sides that are odd", function()
    dress(UNLIT .. 'layers.a.texture = "quarters"')
    wall("it")
    for color, png in
      {
        [v(90, 90, 90)] = files.rawPng(3, 1, 8, 0, "\0ZZZ"),
        [v(1, 2, 3)] = files.rawPng(1, 1, 8, 3, "\0\0", files.pngChunk("PLTE", "\1\2\3")),
        [v(65, 66, 67)] = files.rawPng(1, 3, 16, 2, string.rep("\0AABBCC", 3)),
      }
    do
      save { ["assets/quarters.png"] = png }
      expect(seen(0, 0)).toBe(color)
    end
  end)

  it("repeats by its tiling, and is moved by its offset", function()
    layered("tiling = [2, 1]")
    wall("it")
    expect({ seen(-6, 4), seen(-2, 4), seen(2, 4), seen(6, -4) }).toEqual { RED, GREEN, RED, YELLOW }
    layered("offset = [0, 0.5]")
    expect(quarters()).toEqual { BLUE, YELLOW, RED, GREEN }
  end)

  it("has mipmaps, so fine checks are an even grey", function()
    save {
      ["assets/quarters.png"] = files.png(32, 32, function(x, y)
        return WHITE * ((x + y) % 2)
      end),
    }
    layered("tiling = 17.3")
    wall("it", { scale = 30 })
    expect(support.find(support.shoot(), function(color)
      return math.abs(color.x - 128) > 4
    end).count).toBe(0)
  end)

  it("that is box-mapped has a tile to a metre at any scale", function()
    dress(UNLIT .. 'mapping = "box"\nlayers.a = { texture = "quarters", tiling = 0.125 }')
    local block = wall("it", { shape = { mesh = "cube", material = "it" }, scale = v(16, 16, 0.01) })
    for _, size in { 16, 37 } do
      object.setScale(block, size, 19, 0.01)
      expect({ seen(2, -2), seen(6, -2), seen(2, -6), seen(-2, 2), seen(-6, -2) }).toEqual {
        RED,
        GREEN,
        BLUE,
        YELLOW,
        RED,
      }
    end
  end)
end)

describe("scrolling", function()
  -- How far the layer has moved, in tiles: the texture is a ramp along U.
  local function travel()
    return seen(0, 0).x / 256 - 0.5
  end

  beforeEach(function()
    save {
      ["assets/quarters.png"] = files.png(64, 1, function(x)
        return v(x * 4, 0, 0)
      end),
    }
  end)

  it("by a sine swings its amplitude each way, and waves add up", function()
    layered("scrollU = [{ amplitude = 0.2, period = 2 }, { amplitude = 0.1, period = 1, phase = 0.25 }]")
    wall("it")
    for _ = 1, 8 do
      sim.step(17)
      local turn = 2 * math.pi * application.getTotalFrameTime()
      expect(travel()).toBeNear(0.2 * math.sin(turn / 2) + 0.1 * math.cos(turn), 0.01)
    end
  end)

  it("by a sawtooth goes on evenly through the end of its period, even by a part of a tile", function()
    layered('scrollU = { wave = "sawtooth", amplitude = 0.1, period = 0.5 }')
    wall("it")
    for _ = 1, 8 do
      sim.step(13)
      expect(travel()).toBeNear(0.2 * application.getTotalFrameTime(), 0.01)
    end
  end)

  it("stops while the game is paused", function()
    layered('scrollU = { wave = "sawtooth" }')
    wall("it")
    application.setPaused(true)
    local before = travel()
    sim.step(10)
    expect(travel()).toBe(before)
  end)
end)

describe("layers", function()
  local BELOW, ABOVE, ONE = v(0.2, 0.4, 0.6), v(0.4, 0.2, 0.2), vector.one

  beforeEach(function()
    save { ["assets/below.png"] = files.plain(v(51, 102, 153)), ["assets/above.png"] = files.plain(v(102, 51, 51)) }
  end)

  for blend, whole in
    { multiply = BELOW * ABOVE, add = BELOW + ABOVE, screen = ONE - (ONE - BELOW) * (ONE - ABOVE), mix = ABOVE }
  do
    it(`blend by {blend}, as far as their strength, in the order of the file`, function()
      for _, strength in { 1, 0.25 } do
        dress(
          UNLIT
            .. `layers.z.texture = "below"\nlayers.a = \{ texture = "above", blend = "{blend}", strength = {strength} }`
        )
        wall("it")
        expect(seen(0, 0)).toBeNear((BELOW + (whole - BELOW) * strength) * 255, 1)
      end
    end)
  end

  it("mix by their alpha", function()
    save { ["assets/above.png"] = files.quarters { RED, false, false, BLUE } }
    dress(UNLIT .. 'layers.z.texture = "below"\nlayers.a = { texture = "above", blend = "mix" }')
    wall("it")
    expect(quarters()).toBeNear({ RED, BELOW * 255, BELOW * 255, BLUE }, 1)
  end)

  it("go into the colour, the emission or both", function()
    for into, wanted in { color = v(0.2, 1, 0), emission = v(1, 0.4, 0), both = v(0.2, 0.4, 0) } do
      dress(
        `color = "#ff0000"\nemission = "#00ff00"\nroughness = 1\nlayers.a = \{ texture = "below", into = "{into}" }`
      )
      support.sky { ambient = "#ffffff" }
      wall("it")
      expect(seen(0, 0)).toBeNear(wanted * 255, 2)
    end
  end)

  it("of bump light the slope that faces the sun", function()
    save {
      ["assets/hill.png"] = files.png(32, 1, function(x)
        return WHITE * math.min(x, 31 - x) // 16
      end),
    }
    dress('roughness = 1\nlayers.a = { texture = "hill", into = "bump", strength = 400 }')
    support.sky { sun = { direction = v(1, 0, 1), shadowRange = 0 } }
    wall("it")
    expect(seen(4, 0).x, `{seen(4, 0)} and {seen(-4, 0)}`).toBeGreaterThan(seen(-4, 0).x + 50)
  end)

  it("are four at most", function()
    local five = string.gsub("abcde", ".", 'layers.%0.texture = "below"\n')
    expect(support.trySave { ["materials/it.toml"] = five }).toContain("looks/materials/it.toml")
  end)
end)

describe("seeing through", function()
  it("a cut-out shows what is behind its holes, even when it is faded", function()
    save { ["assets/quarters.png"] = files.quarters { RED, false, false, GREEN } }
    dress(UNLIT .. 'cutout = 0.5\nlayers.a.texture = "quarters"')
    local fence = wall("it")
    patch(BLUE, v(0, 0, -1), 30)
    expect(quarters()).toEqual { RED, BLUE, BLUE, GREEN }
    object.setOpacity(fence, 0.2)
    expect(quarters()).toBeNear({ RED * 0.2 + BLUE * 0.8, BLUE, BLUE, GREEN * 0.2 + BLUE * 0.8 }, 1)
  end)

  it("a texture's alpha counts only with a blend", function()
    save { ["assets/quarters.png"] = files.plain(RED, 51) }
    layered("")
    wall("it")
    patch(BLUE, v(0, 0, -1), 30)
    expect(seen(0, 0)).toBe(RED)
    for blend, wanted in { mix = RED * 0.2 + BLUE * 0.8, add = RED * 0.2 + BLUE } do
      dress(UNLIT .. `blend = "{blend}"\nlayers.a.texture = "quarters"`)
      expect(seen(0, 0)).toBeNear(wanted, 1)
    end
  end)

  it("goes from far to near, across meshes and materials, from either side", function()
    dress(UNLIT .. "opacity = 0.5\ndoubleSided = true")
    save { ["materials/other.toml"] = UNLIT .. "opacity = 0.5\ndoubleSided = true" }
    wall("it", { translation = v(0, 0, 1), tint = v(1, 0, 0) })
    wall("it", { translation = v(0, 0, -1), tint = v(0, 0, 1) })
    wall("other", { tint = v(0, 1, 0) })
    expect(seen(0, 0)).toBeNear(RED / 2 + GREEN / 4 + BLUE / 8, 1)
    object.rotateAround(support.eye, vector.zero, v(0, 180, 0))
    expect(seen(0, 0)).toBeNear(BLUE / 2 + GREEN / 4 + RED / 8, 1)
  end)

  it("is hidden by what is opaque and nearer", function()
    object.setOpacity(patch(RED, v(0, 0, 0), 16), 0.5)
    patch(BLUE, v(-4, 0, 1), 4)
    expect({ seen(-4, 0), seen(4, 0) }).toBeNear({ BLUE, RED / 2 }, 1)
  end)

  it("an object's opacity multiplies its material's, and is clamped", function()
    dress(UNLIT .. "opacity = 0.5")
    local pane = wall("it")
    for given, wanted in { [0.4] = 0.4, [7] = 1, [-1] = 0 } do
      object.setOpacity(pane, given)
      expect(object.getOpacity(pane)).toBeNear(wanted)
      expect(seen(0, 0)).toBeNear(WHITE * wanted / 2, 1)
    end
  end)

  it("a back face is drawn only if it is double-sided, and is then lit as a front", function()
    support.sky { sun = { direction = v(0, 0, 1), shadowRange = 0 } }
    dress("roughness = 1")
    local pane = wall("it")
    local front = seen(0, 0)
    expect(front).never.toBe(BLACK)
    object.rotate(pane, 0, 180, 0)
    expect(seen(0, 0)).toBe(BLACK)
    dress("roughness = 1\ndoubleSided = true")
    expect(seen(0, 0)).toBeNear(front, 1)
  end)
end)
