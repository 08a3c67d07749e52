-- Turns the player's input into events for the object's other behaviours. A bot sends the same events in its place.

local lookInput = require("lookInput")

local PlayerControls = {
  order = -30, -- before all that it drives
  properties = lookInput.withProperties {
    moveX = { type = "action", default = "moveX", doc = "To the right" },
    moveY = { type = "action", default = "moveY", doc = "Forward" },
    sprint = { type = "action", default = "sprint", doc = "Held" },
    jump = { type = "action", default = "jump", doc = "Pressed" },
    fire = { type = "action", default = "fire", doc = "Held" },
    sights = { type = "action", default = "sights", doc = "Held, to aim down the sights" },
    grapple = { type = "action", default = "grapple", doc = "Held for as long as the hook is to hold" },
    switchView = { type = "action", default = "switchView", doc = "Between first and third person" },
    sightsTurn = { type = "number", default = 0.4, min = 0, doc = "Multiplies turning while it aims down the sights" },
  },
  state = { held = {}, isFiring = false },
}

type Self = Behaviour<typeof(PlayerControls), lookInput.Fields & {
  moveX: string,
  moveY: string,
  sprint: string,
  jump: string,
  fire: string,
  sights: string,
  grapple: string,
  switchView: string,
  sightsTurn: number,
  held: { [string]: boolean },
  isFiring: boolean,
}>

function PlayerControls.onEnterFrame(self: Self, dt: number)
  local right, up = lookInput.read(self, dt, true)
  local turn = if input.isDown(self.sights) then self.sightsTurn else 1
  self:send("onLook", right * turn, up * turn)
  self:send("onMove", input.getAxis(self.moveX), input.getAxis(self.moveY))

  self:sendChange(self.sprint, "onSprint")
  self:sendChange(self.sights, "onSights")
  self:sendChange(self.grapple, "onGrapple")
  if input.wasPressed(self.jump) then
    self:send("onJump")
  end
  if input.wasPressed(self.switchView) then
    self:send("onSwitchView")
  end
  -- The click that closed a menu is still down, and must not shoot.
  self.isFiring = input.isDown(self.fire) and (self.isFiring or input.wasPressed(self.fire))
  if self.isFiring then
    self:send("onPullTrigger")
  end
end

function PlayerControls.onDestroy(self: Self)
  lookInput.release(self)
end

function PlayerControls.send(self: Self, event: string, ...: any)
  object.sendEventImmediate(self.object, "*", event, ...)
end

-- Compares with what was last sent, so that a button let go during a pause does not stick.
function PlayerControls.sendChange(self: Self, action: string, event: string)
  local isDown = input.isDown(action)
  if isDown ~= (self.held[event] or false) then
    self.held[event] = isDown
    self:send(event, isDown)
  end
end

return PlayerControls
