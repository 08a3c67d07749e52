-- Calls the API as this pack's code.
return {
  spawn = function(description)
    return scene.spawn(description)
  end,
  random = function()
    return math.random()
  end,
  isDown = function(action)
    return input.isDown(action)
  end,
  require = function(path)
    return require(path)
  end,
}
