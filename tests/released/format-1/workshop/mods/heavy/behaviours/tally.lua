local Tally = {}

function Tally.onSceneLoaded()
  print(storage.get("doors"), settings.get("creaks"))
end

return Tally
