return { properties = { speed = 1 } }
