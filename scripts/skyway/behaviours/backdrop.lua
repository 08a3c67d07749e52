-- Gives a level a sky and bloom, so that a new one needs nothing but its objects.

local Backdrop = {
  properties = {
    sky = {
      type = "string",
      default = "std:earth",
      doc = "std:sun, std:neptune, std:jupiter, std:andromeda or std:earth; empty for the scene's own sky and post",
    },
  },
}

type Self = Behaviour<typeof(Backdrop), { sky: string }>

function Backdrop.onInit(self: Self)
  if self.sky ~= "" then
    scene.setSky(self.sky)
    scene.setPost { bloom = 1 }
  end
end

Backdrop.onReload = Backdrop.onInit

return Backdrop
