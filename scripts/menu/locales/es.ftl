language-name = Español
tagline =
    Juegos hechos de Lua, TOML y recursos.
    Juega a uno y luego cámbialo.
copy = Cambiar una copia de { $game }
    .help = Abre una carpeta con los archivos del juego y lo inicia desde ahí. Guarda un archivo y el juego cambia en marcha.
    .by-hand =
        Necesitas Orrery en tu ordenador. Allí, esta orden te da los archivos del juego:
        { $command }
blurb-orbits = Recoge balizas y escapa del cazador, entre 10 000 asteroides
blurb-bastion = Defiende un pequeño planeta de las oleadas que llegan por el horizonte
blurb-tube = Corre por un tubo sin fin, por dentro y por fuera, cada vez más rápido
blurb-skyway = Pilota un coche volador por cinco circuitos bajo cinco cielos
blurb-grapple = Recorre una isla con gancho y cohetes, y mata al gusano
