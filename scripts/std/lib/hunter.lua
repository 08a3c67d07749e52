-- Whom to go after, for a behaviour that takes these properties among its own.

local hunter = {}

export type Fields = { target: Object?, targetTag: string }

function hunter.withProperties(properties: { [string]: any }): { [string]: any }
  properties.target = { type = "object", meaning = "target", doc = "What it hunts" }
  properties.targetTag = {
    type = "string",
    default = "player",
    meaning = "tag",
    doc = "With no living target, it hunts the nearest of these",
  }
  return properties
end

return hunter
