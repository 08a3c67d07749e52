language-name = Français

## Menus

menu-play = Jouer
menu-two-players = Deux joueurs
menu-levels = Niveaux
menu-locked = Verrouillé
menu-settings = Réglages
menu-mods = Mods
menu-quit = Quitter
menu-paused = Pause
menu-resume = Reprendre
menu-restart = Recommencer
menu-title = Menu principal
menu-next = Suivant
menu-back = Retour
menu-previous = Précédent
menu-more = Plus
menu-on = Oui
menu-off = Non
menu-failed = Échec
menu-open-folder = Ouvrir le dossier
menu-add-a-mod = Ajouter un mod
mod-needs = Requiert { $name }
    .help = Il est désactivé car il requiert { $name }, qui l’est aussi. L’activer active les deux.
mod-authors = Par { $authors }
mod-version = Version { $version }
mods-folder = Pour ajouter un mod, placez son dossier ou son zip dans { $path }
mods-drop = Pour ajouter un mod, déposez son zip sur cette page.
mod-left-out = { $name } n’a pas été chargé
no-mods = Aucun mod
    .help = Un mod modifie le jeu ou l’enrichit.
join = Joueur { $player } : appuyez sur { $buttons } pour jouer

## Saved games

menu-continue = Continuer
menu-save = Sauvegarder
menu-load = Charger
menu-empty = Vide
menu-saved = Sauvegardée
menu-newest = La plus récente
menu-cancel = Annuler
menu-replace = Remplacer
save-slot = Emplacement { $number }
save-time = Temps de jeu { $time }
save-replace = Remplacer cette sauvegarde ?
no-saves = Aucune sauvegarde
    .help = Mettez le jeu en pause pour le sauvegarder.

## Settings

menu-graphics = Graphismes
menu-sound = Son
menu-controls = Commandes
menu-quality = Qualité
menu-low = Basse
menu-medium = Moyenne
menu-high = Haute
menu-fullscreen = Plein écran
menu-shadows = Ombres
menu-reflections = Reflets
menu-anti-aliasing = Anticrénelage
menu-bloom = Halo lumineux
menu-outline = Contours
menu-menu-blur = Flou des menus
menu-particles = Particules
menu-post-shaders = Effets d’image
menu-volume = Volume
menu-music = Musique
menu-effects = Effets
menu-look-speed = Vitesse du regard
menu-invert-look = Inverser le regard
default-value = Par défaut : { $value }

## The Controls page

menu-game = Jeu
menu-menus = Menus
menu-other = Autres
menu-reset = Réinitialiser
device-keyboard = Clavier
device-keyboard-share = Clavier partagé { $number }
device-pad = Manette
press-a-button = Appuyez sur la nouvelle touche pour « { $action } » ({ $seconds })
clash = « { $action } » et « { $other } » ont la même touche

## Actions

action-moveX =
    .negative = Aller à gauche
    .positive = Aller à droite
action-moveY =
    .negative = Reculer
    .positive = Avancer
action-lookX =
    .negative = Regarder à gauche
    .positive = Regarder à droite
action-lookY =
    .negative = Regarder en bas
    .positive = Regarder en haut
action-sprint = Courir
action-jump = Sauter
action-fire = Tirer
action-sights = Viser
action-grapple = Grappin
action-switchView = Changer de vue
action-viewDrag = Faire glisser la vue
action-zoom = Zoom
action-zoomNotch = Cran de zoom
action-pause = Pause
action-leave = Quitter la partie
action-menuX =
    .negative = Gauche
    .positive = Droite
action-menuY =
    .negative = Bas
    .positive = Haut
action-menuAccept = Valider
action-menuBack = Retour
action-menuScroll = Faire défiler
action-menuWheel = Cran de défilement

## Buttons. One that is not here is called by its own name.

button-space = Espace
button-enter = Entrée
button-escape = Échap
button-shift = Maj
button-ctrl = Ctrl
button-left = ←
button-right = →
button-up = ↑
button-down = ↓
button-mouse-left = Clic gauche
button-mouse-right = Clic droit
button-mouse-middle = Clic molette
button-mouse-wheelUp = Molette ↑
button-mouse-wheelDown = Molette ↓
button-pad-left-stick = Stick gauche
button-pad-right-stick = Stick droit
button-pad-south = (A)
button-pad-east = (B)
button-pad-west = (X)
button-pad-north = (Y)
button-pad-leftShoulder = LB
button-pad-rightShoulder = RB
button-pad-leftTrigger = LT
button-pad-rightTrigger = RT
button-pad-leftStick = L3
button-pad-rightStick = R3
button-pad-start = Start
button-pad-select = Select
button-pad-left = ✚ ←
button-pad-right = ✚ →
button-pad-up = ✚ ↑
button-pad-down = ✚ ↓
