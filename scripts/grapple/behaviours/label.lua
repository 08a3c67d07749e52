-- What the HUD calls a power-up.

return {
  properties = {
    text = { type = "string", doc = "Shown while its effect lasts" },
  },
}
