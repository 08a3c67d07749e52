tools = { $count } tools
