tools = { $count } Werkzeuge
