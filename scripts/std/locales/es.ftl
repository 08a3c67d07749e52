language-name = Español

## Menus

menu-play = Jugar
menu-two-players = Dos jugadores
menu-levels = Niveles
menu-locked = Bloqueado
menu-settings = Ajustes
menu-mods = Mods
menu-quit = Salir
menu-paused = Pausa
menu-resume = Continuar
menu-restart = Reiniciar
menu-title = Menú principal
menu-next = Siguiente
menu-back = Atrás
menu-previous = Anterior
menu-more = Más
menu-on = Sí
menu-off = No
menu-failed = Error
menu-open-folder = Abrir carpeta
menu-add-a-mod = Añadir un mod
mod-needs = Necesita { $name }
    .help = Está desactivado porque necesita { $name }, que también lo está. Al activarlo se activan ambos.
mod-authors = De { $authors }
mod-version = Versión { $version }
mods-folder = Para añadir un mod, pon su carpeta o su zip en { $path }
mods-drop = Para añadir un mod, suelta su zip en esta página.
mod-left-out = { $name } no se ha cargado
no-mods = Aún no hay mods
    .help = Un mod cambia el juego o lo amplía.
join = Jugador { $player }: pulsa { $buttons } para unirte

## Saved games

menu-continue = Continuar
menu-save = Guardar
menu-load = Cargar
menu-empty = Vacía
menu-saved = Guardada
menu-newest = Más reciente
menu-cancel = Cancelar
menu-replace = Reemplazar
save-slot = Ranura { $number }
save-time = Tiempo de juego { $time }
save-replace = ¿Reemplazar esta partida guardada?
no-saves = Aún no hay partidas guardadas
    .help = Pausa el juego para guardarlo.

## Settings

menu-graphics = Gráficos
menu-sound = Sonido
menu-controls = Controles
menu-quality = Calidad
menu-low = Baja
menu-medium = Media
menu-high = Alta
menu-fullscreen = Pantalla completa
menu-shadows = Sombras
menu-reflections = Reflejos
menu-anti-aliasing = Suavizado de bordes
menu-bloom = Resplandor
menu-outline = Contornos
menu-menu-blur = Desenfoque del menú
menu-particles = Partículas
menu-post-shaders = Efectos de imagen
menu-volume = Volumen
menu-music = Música
menu-effects = Efectos
menu-look-speed = Velocidad de la vista
menu-invert-look = Invertir la vista
default-value = Por defecto: { $value }

## The Controls page

menu-game = Juego
menu-menus = Menús
menu-other = Otros
menu-reset = Restablecer
device-keyboard = Teclado
device-keyboard-share = Teclado compartido { $number }
device-pad = Mando
press-a-button = Pulsa el nuevo botón para «{ $action }» ({ $seconds })
clash = «{ $action }» y «{ $other }» comparten un botón

## Actions

action-moveX =
    .negative = Ir a la izquierda
    .positive = Ir a la derecha
action-moveY =
    .negative = Retroceder
    .positive = Avanzar
action-lookX =
    .negative = Mirar a la izquierda
    .positive = Mirar a la derecha
action-lookY =
    .negative = Mirar abajo
    .positive = Mirar arriba
action-sprint = Correr
action-jump = Saltar
action-fire = Disparar
action-sights = Apuntar
action-grapple = Gancho
action-switchView = Cambiar de vista
action-viewDrag = Arrastrar la vista
action-zoom = Zoom
action-zoomNotch = Paso de zoom
action-pause = Pausa
action-leave = Dejar la partida
action-menuX =
    .negative = Izquierda
    .positive = Derecha
action-menuY =
    .negative = Abajo
    .positive = Arriba
action-menuAccept = Aceptar
action-menuBack = Atrás
action-menuScroll = Desplazar
action-menuWheel = Paso de desplazamiento

## Buttons. One that is not here is called by its own name.

button-space = Espacio
button-enter = Intro
button-escape = Esc
button-shift = Mayús
button-ctrl = Ctrl
button-left = ←
button-right = →
button-up = ↑
button-down = ↓
button-mouse-left = Clic izquierdo
button-mouse-right = Clic derecho
button-mouse-middle = Clic central
button-mouse-wheelUp = Rueda ↑
button-mouse-wheelDown = Rueda ↓
button-pad-left-stick = Palanca izquierda
button-pad-right-stick = Palanca derecha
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
