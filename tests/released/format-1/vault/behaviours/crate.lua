local Crate = { properties = { worth = 1 }, state = { knocks = 0, near = {} } }

function Crate:onImpact(_, speed)
  self.knocks += speed * self.worth
end

function Crate:onOverlapBegin(other)
  self.near[other] = true
end

function Crate:onOverlapEnd(other)
  self.near[other] = nil
end

return Crate
