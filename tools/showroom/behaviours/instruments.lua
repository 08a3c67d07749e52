-- One of each element of the HUD.

local Instruments = {}

function Instruments.onLateFrame()
  hud.panel { x = 32, y = 32, width = 440, height = 160, radius = 18, color = "#283c60", opacity = 0.7 }
  for row, gauge in { { "Hull", 0.8, "#60e080" }, { "Fuel", 0.35, "#ffb040" } } do
    hud.text(gauge[1], { x = 56, y = 64 * row - 8, size = 36 })
    hud.bar(gauge[2], { x = 160, y = 64 * row + 4, width = 288, height = 22, color = gauge[3] })
  end
  for star = 1, 3 do
    hud.image("std:sprites/star", { x = 96 * star - 64, y = 204, width = 96, height = 96, color = "#ffe070" })
  end
  hud.text("Ποσειδών · Нептун", { anchor = "topRight", x = -40, y = 36, size = 48 })
  hud.text("Δv 4.2 km/s →", { anchor = "topRight", x = -40, y = 100, size = 36, color = "#90d8ff" })
  hud.button("Land", { anchor = "bottom", x = -180, y = -48, height = 72, size = 36 })
  hud.button("Stay in orbit", { anchor = "bottom", x = 180, y = -48, height = 72, size = 36, background = "#304060" })
end

return Instruments
