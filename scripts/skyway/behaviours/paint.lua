-- Gives one colour to its object and some of its parts.

local hierarchy = require("@std/hierarchy")

local Paint = {
  properties = {
    color = { type = "color", default = "#ffffff", meaning = "color", doc = "Multiplies the materials' own" },
    parts = { type = "list", of = "string", doc = "The names of the descendants that take it too" },
  },
}

type Self = Behaviour<typeof(Paint), { color: vector, parts: { string } }>

function Paint.onInit(self: Self)
  for _, part in hierarchy.flatten(self.object) do
    if part == self.object or table.find(self.parts, object.getName(part)) then
      object.setTint(part, self.color)
    end
  end
end

Paint.onReload = Paint.onInit

return Paint
