language-name = English
tagline =
    Games made of Lua, TOML and assets.
    Play one, then change it.
copy = Change a copy of { $game }
    .help = Opens a folder with the game's files, and plays it from there. Save a file, and the game changes as it runs.
    .by-hand =
        That needs Orrery on your computer. There, this gives you the game's files to run and change:
        { $command }
blurb-orbits = Gather beacons and outfly the hunter, among 10,000 asteroids
blurb-bastion = Hold a small planet against waves that come over the horizon
blurb-tube = Race down an endless tube, inside and out, ever faster
blurb-skyway = Fly a car through five courses under five skies
blurb-grapple = Swing and rocket-jump over an island, and slay the worm
