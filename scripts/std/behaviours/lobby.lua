-- Lets players join with a press on a free pad or share of the keyboard, and leave again. It broadcasts
-- `onPlayerJoined` and `onPlayerLeft`, each with the player's number. A player keeps that number until they leave.

local controls = require("controls")

local Lobby = {
  order = -40, -- before anything reads a player's input
  whilePaused = true,
  properties = {
    maxPlayers = { type = "number", default = 2, min = 1, max = 8, doc = "How many may join" },
    join = { type = "action", default = "jump", doc = "Pressed on a device that nobody has" },
    leave = { type = "action", default = "leave", doc = "Pressed by a player. Unplugging a pad leaves too" },
    views = { type = "list", of = "object", doc = "A camera for each player, in whose view it says how to join" },
  },
  state = { seats = {} },
}

type Self = Behaviour<
  typeof(Lobby),
  { maxPlayers: number, join: string, leave: string, views: { Object }, seats: { [number]: string } }
>

function Lobby.onInit(self: Self)
  self:tellRuntime()
end

function Lobby.onDestroy(_self: Self)
  input.setPlayers(nil)
end

function Lobby.onEnterFrame(self: Self)
  local devices = input.getDevices()
  for player = 1, self.maxPlayers do
    local device = self.seats[player]
    if device and (input.wasPressed(self.leave, device) or not table.find(devices, device)) then
      self:seat(player, nil)
    end
  end
  for _, device in self:getFreeDevices() do
    local player = self:getFreeSeat()
    if player and input.wasPressed(self.join, device) then
      self:seat(player, device)
    end
  end
end

function Lobby.onLateFrame(self: Self)
  local ways = {}
  for _, device in self:getFreeDevices() do
    table.insert(ways, controls.describe({ self.join }, device))
  end
  -- A pad is not known of until it is used.
  local onPad = controls.describe({ self.join }, "pad")
  ways[#ways + 1] = if table.find(ways, onPad) then nil else onPad :: any
  for player, view in self.views do
    if not self.seats[player] and object.isAlive(view) then
      local text = hud.translate("join", { player = player, buttons = table.concat(ways, " / ") })
      hud.text(text, { within = view, anchor = "center", width = hud.getSize(view) - 40, size = 30 })
    end
  end
end

-- If the keyboard has shares, the whole of it is not on offer.
function Lobby.getFreeDevices(self: Self): { string }
  local devices, taken, free = input.getDevices(), {}, {}
  for _, device in self.seats do
    taken[device] = true
  end
  taken.keyboard = taken.keyboard or table.find(devices, "keyboard1") ~= nil
  for _, device in devices do
    if not taken[device] then
      table.insert(free, device)
    end
  end
  return free
end

function Lobby.getFreeSeat(self: Self): number?
  for player = 1, self.maxPlayers do
    if not self.seats[player] then
      return player
    end
  end
  return nil
end

function Lobby.seat(self: Self, player: number, device: string?)
  self.seats[player] = device :: any
  self:tellRuntime()
  scene.broadcast(if device then "onPlayerJoined" else "onPlayerLeft", player)
end

function Lobby.tellRuntime(self: Self)
  local players = {}
  for player = 1, self.maxPlayers do
    players[player] = { self.seats[player] }
  end
  input.setPlayers(players)
end

return Lobby
