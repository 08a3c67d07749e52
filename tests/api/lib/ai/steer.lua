return { uses = 0, neighbour = require("./aim"), above = require("../twin") }
