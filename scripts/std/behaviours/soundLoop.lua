-- A sound that goes on for as long as its object does: an engine, a waterfall, the wind.

local SoundLoop = {
  properties = {
    sound = { type = "sound", default = "sounds/wind", doc = "It loops" },
    volume = { type = "number", default = 1, min = 0, max = 4, meaning = "volume", doc = "Times the player's own" },
    pitch = { type = "number", default = 1, min = 0.05, max = 16, doc = "2 is an octave up" },
    near = { type = "number", default = 10, min = 0.01, unit = "m", doc = "Within this it is at full volume" },
    everywhere = { type = "boolean", default = false, doc = "It is heard alike wherever the camera is" },
    fade = { type = "number", default = 0.3, min = 0, max = 60, unit = "s", doc = "In and out" },
  },
}

type Self = Behaviour<
  typeof(SoundLoop),
  { sound: string, volume: number, pitch: number, near: number, everywhere: boolean, fade: number, voice: number? }
>

function SoundLoop.onInit(self: Self)
  sound.stop(self.voice)
  self.voice = sound.play(self.sound, {
    loop = true,
    at = if self.everywhere then nil else self.object,
    volume = self.volume,
    pitch = self.pitch,
    near = self.near,
    fade = self.fade,
  })
end

SoundLoop.onReload = SoundLoop.onInit

function SoundLoop.onDestroy(self: Self)
  sound.stop(self.voice)
end

return SoundLoop
