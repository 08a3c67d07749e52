language-name = Deutsch
title = Der gestohlene Stern
subtitle = Ein kleines Abenteuer auf zwei Planeten

## Controls. A name in square brackets stands for that action's buttons.

hint-move = Gehen: [moveX moveY]
hint-jump = Springen: [jump]
hint-talk = Reden: [talk]
hint-slow = Zeitlupe: [slow]
hint-pause = Pause: [pause]
action-talk = Reden
action-slow = Zeitlupe

## The story

ask-name = Wie heißt du?
default-name = Gast
begin = Los geht’s
keeper = Die Händlerin
welcome = { $name }, ein Glück! Ein Roboter hat unseren Stern auf den Mond verschleppt.
advice = Sammle fünf Münzen, dann verkaufe ich dir eine Karte für das Tor.
offer = Was darf es sein, { $name }?
browse = Zeig mir deine Waren
goodbye = Auf Wiedersehen
guard = Der Roboter
caught = Erwischt! Zurück zum Landeplatz.
won = Der Stern ist zurück!
thanks = Danke, { $name }.
coins = { $count ->
    [one] Eine Münze
   *[other] { $count } Münzen
}

## The shop, with a message for each row of data/shop.csv

shop = Laden
owned = Gekauft
item-ticket = Karte: öffnet das Tor
item-hourglass = Sanduhr: verlangsamt die Zeit
item-boots = Stiefel: höher springen
item-sandals = Sandalen: schneller gehen
item-red = Rote Farbe
item-green = Grüne Farbe
item-gold = Goldene Farbe
