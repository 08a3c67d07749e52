-- An autoload: it is spawned before the game's first scene, and outlives every scene.

local Greeter = {
  properties = { greeting = "hello" },
  state = { scenes = 0 },
}

type Self = Behaviour<typeof(Greeter), { greeting: string, scenes: number }>

function Greeter.onSceneLoaded(self: Self, name: string)
  self.scenes += 1
  print(`{self.greeting} in {name}`)
end

return Greeter
