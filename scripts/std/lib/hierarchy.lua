-- Walks a tree of objects.

local hierarchy = {}

-- The object and all below it, parents first.
function hierarchy.flatten(root: Object): { Object }
  local all = { root }
  for _, parent in ipairs(all) do
    for index = 0, object.getChildCount(parent) - 1 do
      table.insert(all, object.getChildAt(parent, index))
    end
  end
  return all
end

return hierarchy
