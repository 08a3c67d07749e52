return require("@api-base/trace").behaviour("alpha", {})
