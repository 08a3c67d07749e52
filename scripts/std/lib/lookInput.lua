-- Looking about by two axis actions and the pointer, for a behaviour that takes these properties among its own.

local lookInput = {}

export type Fields = {
  lookX: string,
  lookY: string,
  turnRate: number,
  pointerAngle: number,
  maxPointerStep: number,
  invertY: boolean,
  lastPointer: vector?,
}

function lookInput.withProperties(properties: { [string]: any }): { [string]: any }
  properties.lookX = { type = "action", default = "std:lookX", doc = "Looks right" }
  properties.lookY = { type = "action", default = "std:lookY", doc = "Looks up" }
  properties.turnRate = { type = "number", default = 140, min = 0, unit = "deg/s", doc = "By the keys or the stick" }
  properties.pointerAngle =
    { type = "number", default = 360, min = 0, unit = "deg", doc = "For the window's width; its height gives half" }
  properties.maxPointerStep =
    { type = "number", default = 0.2, min = 0, doc = "A pointer that jumps over this part of the window turns nothing" }
  properties.invertY = { type = "boolean", default = false, doc = "Swaps up and down" }
  return properties
end

-- The degrees to turn right and up. Call it once in every tick, whether or not the pointer is to count.
function lookInput.read(self: Fields, dt: number, usesPointer: boolean): (number, number)
  local x, y = input.getPointer()
  local pointer = vector.create(x, y, 0) / 2 -- in windows
  local step = pointer - (self.lastPointer or pointer)
  self.lastPointer = pointer
  -- A jump is the pointer coming into the window somewhere else.
  if not usesPointer or vector.magnitude(step) > self.maxPointerStep then
    step = vector.zero
  end

  local right = input.getAxis(self.lookX) * self.turnRate * dt + step.x * self.pointerAngle
  local up = input.getAxis(self.lookY) * self.turnRate * dt + step.y * self.pointerAngle / 2
  return right, if self.invertY then -up else up
end

return lookInput
