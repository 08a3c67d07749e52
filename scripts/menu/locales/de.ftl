language-name = Deutsch
tagline =
    Spiele aus Lua, TOML und Assets.
    Spiele eines, und ändere es dann.
copy = Eine Kopie von { $game } ändern
    .help = Öffnet einen Ordner mit den Dateien des Spiels und startet es von dort. Speichere eine Datei, und das laufende Spiel ändert sich.
    .by-hand =
        Dazu brauchst du Orrery auf deinem Computer. Dort bekommst du so die Dateien des Spiels:
        { $command }
blurb-orbits = Sammle Baken und entkomme dem Jäger, zwischen 10.000 Asteroiden
blurb-bastion = Halte einen kleinen Planeten gegen Wellen, die über den Horizont kommen
blurb-tube = Rase durch eine endlose Röhre, innen und außen, immer schneller
blurb-skyway = Fliege ein Auto über fünf Strecken unter fünf Himmeln
blurb-grapple = Schwinge und springe mit Raketen über eine Insel, und erlege den Wurm
