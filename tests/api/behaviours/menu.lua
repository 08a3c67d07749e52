return require("@api-base/trace").behaviour("menu", { whilePaused = true })
