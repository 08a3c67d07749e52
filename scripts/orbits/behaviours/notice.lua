-- Prints a text in the terminal, once.

local Notice = {
  properties = {
    text = { type = "string", doc = "What to print" },
  },
}

type Self = Behaviour<typeof(Notice), { text: string }>

function Notice.onInit(self: Self)
  print(self.text)
end

return Notice
