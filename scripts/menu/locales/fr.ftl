language-name = Français
tagline =
    Des jeux faits de Lua, de TOML et de ressources.
    Jouez-y, puis modifiez-les.
copy = Modifier une copie de { $game }
    .help = Ouvre un dossier avec les fichiers du jeu, et le lance de là. Enregistrez un fichier, et le jeu change en cours de partie.
    .by-hand =
        Il faut Orrery sur votre ordinateur. Cette commande y donne les fichiers du jeu :
        { $command }
blurb-orbits = Ramassez les balises et semez le chasseur, parmi 10 000 astéroïdes
blurb-bastion = Défendez une petite planète contre les vagues venues de l’horizon
blurb-tube = Foncez dans un tube sans fin, dedans et dehors, toujours plus vite
blurb-skyway = Pilotez une voiture volante sur cinq circuits, sous cinq ciels
blurb-grapple = Parcourez une île au grappin et à la roquette, et tuez le ver
