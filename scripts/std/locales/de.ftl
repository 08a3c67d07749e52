language-name = Deutsch

## Menus

menu-play = Spielen
menu-two-players = Zwei Spieler
menu-levels = Level
menu-locked = Gesperrt
menu-settings = Einstellungen
menu-mods = Mods
menu-quit = Beenden
menu-paused = Pause
menu-resume = Fortsetzen
menu-restart = Neu starten
menu-title = Hauptmenü
menu-next = Weiter
menu-back = Zurück
menu-previous = Vorherige
menu-more = Mehr
menu-on = An
menu-off = Aus
menu-failed = Fehler
menu-open-folder = Ordner öffnen
menu-add-a-mod = Mod hinzufügen
mod-needs = Braucht { $name }
    .help = Der Mod ist aus, weil er { $name } braucht und das aus ist. Einschalten schaltet beide ein.
mod-authors = Von { $authors }
mod-version = Version { $version }
mods-folder = Lege den Ordner oder die Zip-Datei eines neuen Mods in { $path }
mods-drop = Ziehe die Zip-Datei eines neuen Mods auf diese Seite.
mod-left-out = { $name } wurde nicht geladen
no-mods = Noch keine Mods
    .help = Ein Mod verändert oder erweitert das Spiel.
join = Spieler { $player }: { $buttons } drücken zum Mitspielen

## Saved games

menu-continue = Fortsetzen
menu-save = Speichern
menu-load = Laden
menu-empty = Leer
menu-saved = Gespeichert
menu-newest = Neuester
menu-cancel = Abbrechen
menu-replace = Ersetzen
save-slot = Platz { $number }
save-time = Spielzeit { $time }
save-replace = Diesen Spielstand ersetzen?
no-saves = Noch keine Spielstände
    .help = Pausiere das Spiel, um es zu speichern.

## Settings

menu-graphics = Grafik
menu-sound = Ton
menu-controls = Steuerung
menu-quality = Qualität
menu-low = Niedrig
menu-medium = Mittel
menu-high = Hoch
menu-fullscreen = Vollbild
menu-shadows = Schatten
menu-reflections = Spiegelungen
menu-anti-aliasing = Kantenglättung
menu-bloom = Leuchten
menu-outline = Umrisse
menu-menu-blur = Unschärfe im Menü
menu-particles = Partikel
menu-post-shaders = Bildeffekte
menu-volume = Lautstärke
menu-music = Musik
menu-effects = Effekte
menu-look-speed = Blickgeschwindigkeit
menu-invert-look = Blick umkehren
default-value = Standard: { $value }

## The Controls page

menu-game = Spiel
menu-menus = Menüs
menu-other = Sonstige
menu-reset = Zurücksetzen
device-keyboard = Tastatur
device-keyboard-share = Geteilte Tasten { $number }
device-pad = Gamepad
press-a-button = Drücke die neue Taste für „{ $action }“ ({ $seconds })
clash = „{ $action }“ und „{ $other }“ teilen sich eine Taste

## Actions

action-moveX =
    .negative = Nach links
    .positive = Nach rechts
action-moveY =
    .negative = Rückwärts
    .positive = Vorwärts
action-lookX =
    .negative = Blick nach links
    .positive = Blick nach rechts
action-lookY =
    .negative = Blick nach unten
    .positive = Blick nach oben
action-sprint = Rennen
action-jump = Springen
action-fire = Schießen
action-sights = Zielen
action-grapple = Haken
action-switchView = Ansicht wechseln
action-viewDrag = Ansicht ziehen
action-zoom = Zoom
action-zoomNotch = Zoomstufe
action-pause = Pause
action-leave = Spiel verlassen
action-menuX =
    .negative = Links
    .positive = Rechts
action-menuY =
    .negative = Runter
    .positive = Hoch
action-menuAccept = Bestätigen
action-menuBack = Zurück
action-menuScroll = Blättern
action-menuWheel = Schrittweise blättern

## Buttons. One that is not here is called by its own name.

button-space = Leertaste
button-enter = Eingabe
button-escape = Esc
button-shift = Umschalt
button-ctrl = Strg
button-left = ←
button-right = →
button-up = ↑
button-down = ↓
button-mouse-left = Linksklick
button-mouse-right = Rechtsklick
button-mouse-middle = Mittelklick
button-mouse-wheelUp = Mausrad ↑
button-mouse-wheelDown = Mausrad ↓
button-pad-left-stick = Linker Stick
button-pad-right-stick = Rechter Stick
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
