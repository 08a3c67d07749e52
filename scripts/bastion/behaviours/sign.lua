-- Writes text in the world, in its own XY plane, with a cube 1 m across for each dot of a letter.

local font = require("font")

local Sign = {
  properties = {
    align = {
      type = "number",
      default = 0.5,
      min = 0,
      max = 1,
      doc = "0 starts lines at the origin, 1 ends them there",
    },
    material = { type = "material", default = "text", doc = "Of the dots" },
  },
  state = { text = "" },
}

type Self = Behaviour<typeof(Sign), { align: number, material: string, text: string }>

function Sign.onReload(self: Self)
  self:write(self.text)
end

function Sign.write(self: Self, text: string)
  self.text = text
  for index = object.getChildCount(self.object) - 1, 0, -1 do
    scene.destroy(object.getChildAt(self.object, index))
  end
  for _, place in font.layOut(text, self.align) do
    local dot = scene.spawn {
      shape = { mesh = "cube", material = self.material },
      translation = place,
      scale = { 1, 1, 0.01 },
    }
    object.setParent(dot, self.object)
  end
end

return Sign
