return { name = "aim" }
