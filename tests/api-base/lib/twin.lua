return { pack = "api-base" }
