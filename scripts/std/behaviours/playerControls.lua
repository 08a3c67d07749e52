-- Turns the player's input into events for the object's other behaviours. A bot sends the same events in its place.

local lookInput = require("lookInput")

local PlayerControls = {
  order = -30, -- before all that it drives
  properties = lookInput.withProperties {
    player = {
      type = "number",
      default = 0,
      min = 0,
      max = 8,
      doc = "Whose input it reads; by default, the character's",
    },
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
  player: number,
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
  local player = self:getPlayer()
  local right, up = lookInput.read(self, dt, player == nil or input.getDevice(player) == "keyboard", player)
  local turn = if input.isDown(self.sights, player) then self.sightsTurn else 1
  self:send("onLook", right * turn, up * turn)
  self:send("onMove", input.getAxis(self.moveX, player), input.getAxis(self.moveY, player))

  self:sendChange(self.sprint, "onSprint")
  self:sendChange(self.sights, "onSights")
  self:sendChange(self.grapple, "onGrapple")
  if input.wasPressed(self.jump, player) then
    self:send("onJump")
  end
  if input.wasPressed(self.switchView, player) then
    self:send("onSwitchView")
  end
  -- The click that closed a menu is still down, and must not shoot.
  self.isFiring = input.isDown(self.fire, player) and (self.isFiring or input.wasPressed(self.fire, player))
  if self.isFiring then
    self:send("onPullTrigger")
  end
end

function PlayerControls.onDestroy(self: Self)
  lookInput.release(self)
end

-- Returns nil for anyone.
function PlayerControls.getPlayer(self: Self): number?
  local character = object.getBehaviour(self.object, "character")
  local player = if self.player == 0 and character then character.player else self.player
  return if player > 0 then player else nil
end

function PlayerControls.send(self: Self, event: string, ...: any)
  object.sendEventImmediate(self.object, "*", event, ...)
end

-- Compares with what was last sent, so that a button let go during a pause does not stick.
function PlayerControls.sendChange(self: Self, action: string, event: string)
  local isDown = input.isDown(action, self:getPlayer())
  if isDown ~= (self.held[event] or false) then
    self.held[event] = isDown
    self:send(event, isDown)
  end
end

return PlayerControls
