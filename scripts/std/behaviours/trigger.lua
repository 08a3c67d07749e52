-- Sends an event as something enters its sensor, and another as it leaves. Each carries the visitor and the trigger.

local Trigger = {
  properties = {
    tag = { type = "string", default = "player", meaning = "tag", doc = "Who sets it off; empty for anything" },
    target = { type = "object", doc = "Who is told; without one, every behaviour that has the handler" },
    enterEvent = { type = "string", default = "onTriggerEnter", doc = "Empty for none" },
    leaveEvent = { type = "string", default = "onTriggerLeave", doc = "Empty for none" },
    once = { type = "boolean", default = false, meaning = "once", doc = "Only the first visit counts" },
  },
  state = { visits = 0, inside = {} },
}

type Self = Behaviour<typeof(Trigger), {
  tag: string,
  target: Object?,
  enterEvent: string,
  leaveEvent: string,
  once: boolean,
  visits: number,
  inside: { Object },
}>

function Trigger.onOverlapBegin(self: Self, other: Object)
  local isSpent = self.once and self.visits > 0
  if not isSpent and (self.tag == "" or object.hasTag(other, self.tag)) then
    self.visits += 1
    table.insert(self.inside, other)
    self:announce(self.enterEvent, other)
  end
end

function Trigger.onOverlapEnd(self: Self, other: Object)
  local index = table.find(self.inside, other)
  if index then
    table.remove(self.inside, index)
    self:announce(self.leaveEvent, other)
  end
end

function Trigger.announce(self: Self, event: string, visitor: Object)
  if event == "" then
    return
  elseif self.target then
    object.sendEvent(self.target, "*", event, visitor, self.object)
  else
    scene.broadcast(event, visitor, self.object)
  end
end

return Trigger
