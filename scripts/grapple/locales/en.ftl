# What the lists of saved games call the scenes.

scene-main = The island
