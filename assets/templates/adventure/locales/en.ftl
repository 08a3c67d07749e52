language-name = English
title = The Stolen Star
subtitle = A small adventure on two planets

## Controls. A name in square brackets stands for that action's buttons.

hint-move = Walk: [moveX moveY]
hint-jump = Jump: [jump]
hint-talk = Talk: [talk]
hint-slow = Slow time: [slow]
hint-pause = Pause: [pause]
action-talk = Talk
action-slow = Slow time

## The story

ask-name = What is your name?
default-name = Traveller
begin = Begin
keeper = The shopkeeper
welcome = { $name }, thank goodness! A robot has carried our star off to the moon.
advice = Gather five coins, and I will sell you a ticket for the gate.
offer = What will it be, { $name }?
browse = Show me your wares
goodbye = Goodbye
guard = The robot
caught = Got you! Back to the landing pad.
won = The star is home!
thanks = Thank you, { $name }.
coins = { $count ->
    [one] One coin
   *[other] { $count } coins
}

## The shop, with a message for each row of data/shop.csv

shop = Shop
owned = Yours
item-ticket = Ticket: opens the gate
item-hourglass = Hourglass: slows time
item-boots = Boots: jump higher
item-sandals = Sandals: walk faster
item-red = Red dye
item-green = Green dye
item-gold = Gold dye
