return require("@api-base/trace").behaviour("belated", { order = 1 })
