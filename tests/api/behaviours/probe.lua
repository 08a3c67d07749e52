return require("@api-base/trace").behaviour("probe", {})
