return require("@api-base/trace").behaviour("urgent", { order = -1 })
