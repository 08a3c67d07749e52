-- Starts a scene's music. If the last scene had the same, it plays on without a break.

local Music = {
  properties = {
    sound = { type = "sound", doc = "It loops. Without one, the music stops" },
    volume = { type = "number", default = 0.7, min = 0, max = 4, meaning = "volume", doc = "Times the player's own" },
    fade = { type = "number", default = 1, min = 0, max = 60, unit = "s", doc = "In, and out when it is replaced" },
  },
}

type Self = Behaviour<typeof(Music), { sound: string?, volume: number, fade: number }>

function Music.onInit(self: Self)
  sound.playMusic(self.sound, { volume = self.volume, fade = self.fade })
end

Music.onReload = Music.onInit

return Music
