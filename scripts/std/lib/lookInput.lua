-- Looking about by two axis actions and the mouse, for a behaviour that takes these properties among its own.

local lookInput = {}

export type Fields = {
  lookX: string,
  lookY: string,
  turnRate: number,
  pointerAngle: number,
  capturesPointer: boolean,
  invertY: boolean,
  hasCaptured: boolean?,
}

-- A behaviour that wants another default declares that property itself.
function lookInput.withProperties(properties: { [string]: any }): { [string]: any }
  local shared: { [string]: any } = {
    lookX = { type = "action", default = "std:lookX", doc = "Looks right" },
    lookY = { type = "action", default = "std:lookY", doc = "Looks up" },
    turnRate = { type = "number", default = 140, min = 0, unit = "deg/s", doc = "By the keys or the stick" },
    pointerAngle = { type = "number", default = 0.15, min = 0, unit = "deg/px", doc = "By the mouse" },
    capturesPointer = { type = "boolean", default = true, doc = "Hides the mouse and holds it in the window" },
    invertY = { type = "boolean", default = false, doc = "Swaps up and down" },
  }
  for name, property in shared do
    properties[name] = properties[name] or property
  end
  return properties
end

-- The degrees to turn right and up in this tick, with the player's settings.
function lookInput.read(self: Fields, dt: number, usesPointer: boolean, player: number?): (number, number)
  if self.capturesPointer then
    self.hasCaptured = true
    input.setPointerCaptured(true) -- in every tick, since a change of scene lets it go
  else
    lookInput.release(self)
  end

  local x, y = input.getPointerMotion()
  local speed, pointerAngle = settings.get("lookSpeed"), if usesPointer then self.pointerAngle else 0
  local right = (input.getAxis(self.lookX, player) * self.turnRate * dt + x * pointerAngle) * speed
  local up = (input.getAxis(self.lookY, player) * self.turnRate * dt + y * pointerAngle) * speed
  return right, if self.invertY ~= settings.get("invertLook") then -up else up
end

-- Lets the mouse go, if this behaviour holds it. Call it in `onDestroy`.
function lookInput.release(self: Fields)
  if self.hasCaptured then
    self.hasCaptured = nil
    input.setPointerCaptured(false)
  end
end

return lookInput
