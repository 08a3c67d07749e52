-- A property of every type, and no handlers.
return {
  properties = {
    speed = 30,
    armed = true,
    title = "none",
    axis = vector.create(0, 1, 0),
    limit = { type = "number", default = 5, min = 0, max = 10, unit = "s", doc = "How long it waits" },
    tint = { type = "color", default = "#ff0000" },
    target = { type = "object" },
    drops = { type = "prefab" },
    skin = { type = "material" },
    noise = { type = "sound" },
    trigger = { type = "action" },
    steps = { type = "list", of = "number", default = { 1, 2 } },
    friends = { type = "list", of = "object" },
    prices = { type = "map", of = "number" },
    waves = { type = "list", of = { enemy = { type = "prefab" }, count = 3 } },
  },
  state = { turned = 0, bag = { items = {} } },
}
