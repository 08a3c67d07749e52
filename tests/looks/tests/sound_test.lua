-- What the API takes and starts. The samples that come out are tested in tests/program.
local files, support = require("./files"), require("./support")
local errors, refuses, save, trySave = support.errors, support.refuses, support.save, support.trySave

beforeEach(function()
  save { ["assets/beep.wav"] = files.beep, ["assets/tunes/hum.ogg"] = files.ogg }
end)

describe("a sound", function()
  it("is named with or without its ending or its pack, and has an id of its own", function()
    local ids = { sound.play("beep"), sound.play("looks:tunes/hum.ogg"), sound.play("std:sounds/click") }
    expect(sim.takeSounds()).toEqual {
      "looks:assets/beep.wav",
      "looks:assets/tunes/hum.ogg",
      "std:assets/sounds/click.wav",
    }
    expect({ ids[1] ~= ids[2], ids[2] ~= ids[3], sim.takeSounds() }).toEqual { true, true, {} }
  end)

  it("may be stopped or changed after its end, or its object's", function()
    local h = scene.spawn {}
    local ids = { sound.play("beep"), sound.play("beep", { at = h, loop = true }) }
    scene.destroy(h)
    sim.step(5)
    for _, id in ids do
      sound.setVolume(id, 0.5)
      sound.setPitch(id, 2)
      sound.stop(id)
    end
    sound.stop(nil)
    expect({ #sim.takeSounds(), errors() }).toEqual { 2, "" }
    refuses("was destroyed", sound.play, "beep", { at = h })
  end)

  it("is refused with a misspelt option, a negative volume or no pitch, and then does not start", function()
    refuses("`volume`", sound.play, "beep", { volumen = 1 })
    refuses("volume", sound.play, "beep", { volume = -1 })
    refuses("pitch", sound.play, "beep", { pitch = 0 })
    expect(sim.takeSounds()).toEqual {}
    refuses("pitch", sound.setPitch, sound.play("beep", { loop = true }), 0)
  end)

  it("that is missing or of the wrong kind is reported at the calling line, and the script goes on", function()
    local line = debug.info(1, "l") + 1
    sound.play("bleep")
    sound.play("std:textures/noise.png")
    sim.step()
    local reported = errors()
    for _, part in
      { `looks/tests/sound_test.lua:{line}`, "bleep", "beep.wav", "wrong kind", ".wav, .ogg, .mp3 or .flac" }
    do
      expect(reported).toContain(part)
    end
  end)

  it("past 128 at once is no error", function()
    for index = 1, 300 do
      sound.play("beep", { loop = index % 2 == 0 })
    end
    sim.step()
    expect({ #sim.takeSounds(), errors() }).toEqual { 300, "" }
  end)
end)

describe("music", function()
  it("starts again only when it changes or was stopped, whatever the scene", function()
    sound.playMusic("tunes/hum")
    sim.load("main")
    sound.playMusic("tunes/hum", { volume = 0.5 })
    expect(#sim.takeSounds()).toBe(1)
    sound.playMusic("beep")
    sound.playMusic(nil)
    sound.playMusic("beep")
    expect(sim.takeSounds()).toEqual { "looks:assets/beep.wav", "looks:assets/beep.wav" }
  end)
end)

describe("a sound's file", function()
  it("may have 8, 16 or 24 bits or floats, and one channel or two", function()
    for _, bytes in
      {
        files.wav(8000, 1, 8, string.rep("\200", 24)),
        files.wav(44100, 2, 16, string.rep("\1", 24)),
        files.wav(96000, 2, 24, string.rep("\1", 24)),
        files.wav(48000, 1, 32, string.pack("<fff", 0.5, 0 / 0, 1e30), 3),
      }
    do
      expect(trySave { ["assets/beep.wav"] = bytes }).toBe("")
    end
  end)

  it("is refused by name if it is no sound, is empty or has no rate", function()
    local cutOff = string.sub(files.ogg, 1, 900)
    for _, bytes in { "words", files.wav(8000, 1, 16, ""), files.wav(0, 1, 16, "abcd"), cutOff } do
      local reported = trySave { ["assets/beep.wav"] = bytes }
      expect(reported).toContain("looks/assets/beep.wav")
      expect(reported).toContain("help: ")
    end
  end)

  it("is refused if it is over ten minutes long", function()
    local long = files.wav(48000, 1, 8, string.rep("a", 601 * 48000))
    expect(trySave { ["assets/long.wav"] = long }).toContain("ten minutes")
  end)
end)

it("a sound that cannot be decoded is an error, though nothing is heard in a test", function()
  sim.save("assets/noise.wav", "RIFF, but no more")
  sim.step()
  sim.takeErrors()
  local played, message = pcall(sound.play, "noise")
  sim.step()
  expect(if played then table.concat(sim.takeErrors()) else message).toContain("noise.wav")
end)
