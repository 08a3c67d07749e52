language-name = English

## Menus

menu-play = Play
menu-two-players = Two players
menu-levels = Levels
menu-locked = Locked
menu-settings = Settings
menu-mods = Mods
menu-quit = Quit
menu-paused = Paused
menu-resume = Resume
menu-restart = Restart
menu-title = Title
menu-next = Next
menu-back = Back
menu-previous = Previous
menu-more = More
menu-on = On
menu-off = Off
menu-failed = Failed
menu-open-folder = Open folder
menu-add-a-mod = Add a mod
mod-needs = Needs { $name }
    .help = It is off because it needs { $name }, which is off. Turning it on turns on both.
mod-authors = By { $authors }
mod-version = Version { $version }
mods-folder = To add a mod, put its folder or zip in { $path }
mods-drop = To add a mod, drop its zip on this page.
mod-left-out = { $name } was left out
no-mods = No mods yet
    .help = A mod changes the game, or adds to it.
join = Player { $player }: press { $buttons } to join

## Saved games

menu-continue = Continue
menu-save = Save
menu-load = Load
menu-empty = Empty
menu-saved = Saved
menu-newest = Newest
menu-cancel = Cancel
menu-replace = Replace
save-slot = Slot { $number }
save-time = Play time { $time }
save-replace = Replace this saved game?
no-saves = No saved games yet
    .help = Pause the game to save it.

## Settings

menu-graphics = Graphics
menu-sound = Sound
menu-controls = Controls
menu-quality = Quality
menu-low = Low
menu-medium = Medium
menu-high = High
menu-fullscreen = Fullscreen
menu-shadows = Shadows
menu-reflections = Reflections
menu-anti-aliasing = Anti-aliasing
menu-bloom = Bloom
menu-outline = Outline
menu-menu-blur = Menu blur
menu-particles = Particles
menu-post-shaders = Post shaders
menu-volume = Volume
menu-music = Music
menu-effects = Effects
menu-look-speed = Look speed
menu-invert-look = Invert look
default-value = Default: { $value }

## The Controls page

menu-game = Game
menu-menus = Menus
menu-other = Other
menu-reset = Reset
device-keyboard = Keyboard
device-keyboard-share = Shared keys { $number }
device-pad = Pad
press-a-button = Press the new button for “{ $action }” ({ $seconds })
clash = “{ $action }” and “{ $other }” share a button

## Actions

action-moveX =
    .negative = Move left
    .positive = Move right
action-moveY =
    .negative = Move back
    .positive = Move forward
action-lookX =
    .negative = Look left
    .positive = Look right
action-lookY =
    .negative = Look down
    .positive = Look up
action-sprint = Sprint
action-jump = Jump
action-fire = Fire
action-sights = Aim
action-grapple = Hook
action-switchView = Switch view
action-viewDrag = Drag the view
action-zoom = Zoom
action-zoomNotch = Zoom a step
action-pause = Pause
action-leave = Leave the game
action-menuX =
    .negative = Left
    .positive = Right
action-menuY =
    .negative = Down
    .positive = Up
action-menuAccept = Accept
action-menuBack = Back
action-menuScroll = Scroll
action-menuWheel = Scroll a step

## Buttons. One that is not here is called by its own name.

button-space = Space
button-enter = Enter
button-escape = Esc
button-shift = Shift
button-ctrl = Ctrl
button-left = ←
button-right = →
button-up = ↑
button-down = ↓
button-mouse-left = Left click
button-mouse-right = Right click
button-mouse-middle = Middle click
button-mouse-wheelUp = Wheel ↑
button-mouse-wheelDown = Wheel ↓
button-pad-left-stick = Left stick
button-pad-right-stick = Right stick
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
