-- Resizes every prefab of a checkpoint or a finish, by the player's setting.

return function(prefabs: { [string]: any })
  local factor = settings.get("ringSize") / 100
  for _, prefab in prefabs do
    local tags = prefab.tags or {}
    if factor ~= 1 and (table.find(tags, "checkpoint") or table.find(tags, "finish")) then
      prefab.scale *= factor
    end
  end
end
