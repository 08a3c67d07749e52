-- A module with variables of its own, which only its closures reach.

local total, entries = 0, 0
local ledger = {}

function ledger.add(amount)
  total, entries = (total * 31 + amount) % 1000003, entries + 1
  return total
end

function ledger.count()
  return entries
end

return ledger
