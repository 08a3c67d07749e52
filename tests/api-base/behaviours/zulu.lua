return require("trace").behaviour("zulu", { properties = { drops = { type = "prefab", default = "crate" } } })
