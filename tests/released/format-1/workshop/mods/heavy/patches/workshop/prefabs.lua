return function(prefabs)
  for _, prefab in prefabs do
    if prefab.body then
      prefab.body.mass *= 2
    end
  end
end
