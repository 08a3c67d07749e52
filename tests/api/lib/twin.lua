return { pack = "api" }
