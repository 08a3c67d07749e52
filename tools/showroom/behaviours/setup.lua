-- Does what the player would, before the picture is taken.

local Setup = { properties = { quality = "high", outlines = false, paused = false } }

function Setup:onInit()
  settings.set("quality", self.quality)
  draw.setGuides(self.outlines)
  if self.paused then
    timer.after(self, 0.1, "pause")
  end
end

function Setup:pause()
  object.getBehaviour(self.object, "std:pauseMenu"):pause()
end

return Setup
