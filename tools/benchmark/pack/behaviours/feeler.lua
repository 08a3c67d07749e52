local Feeler = { state = { touches = 0 } }

function Feeler.onOverlapBegin(self: Behaviour<typeof(Feeler), { touches: number }>)
  self.touches += 1
end

return Feeler
