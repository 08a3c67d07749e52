return { state = { found = true } }
