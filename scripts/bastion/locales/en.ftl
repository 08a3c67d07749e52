# What the Controls page calls the actions that go two ways.

action-moveX =
    .negative = Fly left
    .positive = Fly right
action-moveY =
    .negative = Fly down
    .positive = Fly up
action-aimX =
    .negative = Fire left
    .positive = Fire right
action-aimY =
    .negative = Fire down
    .positive = Fire up

# What the lists of saved games call the scenes.

scene-main = One player
scene-together = Two players
