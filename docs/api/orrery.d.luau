-- Generated from the declarations in api/src/bindings.

--- A handle to an object.
declare extern type Object with end

--- What `sim.snapshot` returns.
declare extern type Snapshot with end

export type SavedGame = { slot: string, tick: number, scene: string? }

export type Space = "global" | "parent" | "local"

--- A player's number, from 1, or the name of a device.
export type Player = number | string

--- The type of `self`: `Behaviour<typeof(Spinner), { speed: number }>`.
export type Behaviour<Methods, Fields = {}> = Methods & Fields & { object: Object }

export type Matchers = {
  toBe: (expected: any) -> (),
  toEqual: (expected: any) -> (),
  toBeNear: (expected: any, tolerance: number?) -> (),
  toBeGreaterThan: (bound: number) -> (),
  toBeLessThan: (bound: number) -> (),
  toBeAtLeast: (bound: number) -> (),
  toBeAtMost: (bound: number) -> (),
  toMatchSnapshot: (name: string) -> (),
  toThrow: (text: string?) -> (),
  toContain: (part: any) -> (),
  toMatchScreenshot: (name: string, tolerance: { pixels: number?, channel: number? }?) -> (),
}

--- Only in tests.
declare expect: (actual: any, ...any) -> Matchers & { never: Matchers }

export type Declarer = (name: string, body: () -> (), seconds: number?) -> ()
export type Each = Declarer & { each: (cases: { any }) -> (name: string, body: (...any) -> (), seconds: number?) -> () }
declare describe: Each & { skip: Each, only: Each }
declare it: Each & { skip: Each, only: Each, failing: Each, todo: (name: string) -> () }

export type Picture = {
  width: number,
  height: number,
  drawCalls: number,
  rgba: buffer,
  getPixel: (self: Picture, x: number, y: number) -> (number, number, number),
}

export type Random = {
  --- Does as `math.random`, from this stream.
  random: (stream: any, m: number?, n: number?) -> (number),
  --- Does as `math.randomRange`, from this stream.
  randomRange: (stream: any, a: number, b: number) -> (number),
}

--- Writes the values to standard output as one line, with tabs between them.
declare print: (...any) -> ()

--- Compiles up to 1 MiB of source text, and returns it as a function, or else nil and the error. The function has
--- the calling file's globals and limits. Errors are named after that file, and `name` is not used.
declare loadstring: (text: any, name: any) -> (((...any) -> ...any)?, string?)

declare application: {
  --- Returns the length of a tick in seconds. It is 1/60, times the time scale unless the behaviour has
  --- `whilePaused = true`.
  getLastFrameTime: () -> (number),
  --- Returns the seconds that have been played. They follow the time scale, and stop while the game is paused.
  getTotalFrameTime: () -> (number),
  --- Returns the ticks begun, paused or not: 0 as the first scene is made, and 1 in the first tick.
  getTick: () -> (number),
  --- Pauses the game, or lets it go on. While paused, orbits, bodies and locks stand still, and only behaviours with
  --- `whilePaused = true` get frames, timers and tasks. It takes effect at once.
  setPaused: (paused: boolean) -> (),
  --- Slows or hastens the game from the next tick on, by a factor from 0.01 to 4. A change of scene sets it back to 1.
  --- See [Slow motion](../behaviours.md#slow-motion).
  setTimeScale: (scale: number) -> (),
  --- Returns the time scale that was last set.
  getTimeScale: () -> (number),
  --- Returns whether the game is paused.
  isPaused: () -> (boolean),
  --- Returns the run's seed.
  getSeed: () -> (number),
  --- Plays a bundled game in this one's place, after this tick. When that game quits, this one starts again. A mod
  --- may not call it.
  launch: (name: string) -> (),
  --- Does as `launch`, with a copy of the game that the user can change as it plays. The copy is unpacked into
  --- `projects/NAME` of the data folder, unless it is there already, and that folder is opened.
  launchCopy: (name: string) -> (),
  --- Ends the run after this tick, with an exit status from 0, the default, to 255. A run that had a script error
  --- ends with 1 in place of 0.
  quit: (status: number?) -> (),
  --- Saves the whole game as this tick ends. `slot` is a name of up to 64 letters, digits, spaces, `-` and `_`, or a
  --- whole number, which stands for its digits. A mod may replace only the games that it has saved itself.
  save: (slot: string | number) -> (),
  --- Replaces the game with a saved one as this tick ends, and then broadcasts `onLoad()`. If the file cannot be
  --- used, the reason is shown and the game plays on.
  load: (slot: string | number) -> (),
  --- Returns a list of the saved games, the newest first. Each is a table with its `slot`, and the `tick` and any
  --- `scene` that it was saved in.
  getSaves: () -> ({ SavedGame }),
  --- Deletes a saved game at once, if there is one in that slot. A mod may delete only its own.
  deleteSave: (slot: string | number) -> (),
}

declare camera: {
  --- Returns the camera that the world is seen from. That is the one last set, for as long as it lives, or else the
  --- oldest that has no `view`, or else the oldest. Returns nil if there is no camera.
  getActive: () -> (Object?),
  --- Shows the world from this camera.
  setActive: (object: Object) -> (),
  --- Returns a camera's vertical field of view, in degrees.
  getFov: (object: Object) -> (number),
  --- Sets a camera's vertical field of view, which must be above 0 and under 180 degrees.
  setFov: (object: Object, fov: number) -> (),
  --- Returns the ray through a point of a camera's view: the x, y, z of its origin, and then those of its unit
  --- direction. Give the point as `input.getPointer` returns it. With no window the view is 16:9.
  getRay: (object: Object, x: number, y: number) -> (number, number, number, number, number, number),
  --- Draws a camera in a part of the window, given as `{ x, y, width, height }` like its key `view`. nil takes the
  --- view away. See [Split screens](../players.md#split-screens-and-minimaps).
  setView: (object: Object, view: any?) -> (),
}

declare draw: {
  --- Draws a straight line.
  line: ((fx: number, fy: number, fz: number, tx: number, ty: number, tz: number, cx: number, cy: number, cz: number, seconds: number?) -> ())
    & ((fx: number, fy: number, fz: number, tx: number, ty: number, tz: number, color: vector?, seconds: number?) -> ())
    & ((fx: number, fy: number, fz: number, to: vector, cx: number, cy: number, cz: number, seconds: number?) -> ())
    & ((fx: number, fy: number, fz: number, to: vector, color: vector?, seconds: number?) -> ())
    & ((from: vector, tx: number, ty: number, tz: number, cx: number, cy: number, cz: number, seconds: number?) -> ())
    & ((from: vector, tx: number, ty: number, tz: number, color: vector?, seconds: number?) -> ())
    & ((from: vector, to: vector, cx: number, cy: number, cz: number, seconds: number?) -> ())
    & ((from: vector, to: vector, color: vector?, seconds: number?) -> ()),
  --- Draws a sphere as three circles.
  sphere: ((px: number, py: number, pz: number, radius: number, cx: number, cy: number, cz: number, seconds: number?) -> ())
    & ((px: number, py: number, pz: number, radius: number, color: vector?, seconds: number?) -> ())
    & ((position: vector, radius: number, cx: number, cy: number, cz: number, seconds: number?) -> ())
    & ((position: vector, radius: number, color: vector?, seconds: number?) -> ()),
  --- Shows or hides every collider, sensor, attractor and orbit, as F3 does.
  setGuides: (shown: boolean) -> (),
}

declare dynamics: {
  --- Returns a body's velocity in m/s. For a character it is the velocity that the last `moveAndSlide` left, and for
  --- any other object it is zero.
  getLinearVelocity: (object: Object, space: Space?) -> (number, number, number),
  --- Sets a body's velocity, in m/s.
  setLinearVelocity: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, velocity: vector, space: Space?) -> ()),
  --- Returns a body's spin as a vector along its axis, whose length is the degrees a second. For any other object it
  --- is zero.
  getAngularVelocity: (object: Object, space: Space?) -> (number, number, number),
  --- Sets a body's spin, as a vector along its axis whose length is the degrees a second.
  setAngularVelocity: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, velocity: vector, space: Space?) -> ()),
  --- Pushes a body with a force in newtons, for one tick. Call it in every tick for a steady push.
  addForce: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, force: vector, space: Space?) -> ()),
  --- Twists a body with a torque in newton metres, for one tick.
  addTorque: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, torque: vector, space: Space?) -> ()),
  --- Changes a body's velocity at once, by the impulse divided by its mass.
  addLinearImpulse: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, impulse: vector, space: Space?) -> ()),
  --- Changes a body's spin at once, by an impulse in newton metre seconds.
  addAngularImpulse: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, impulse: vector, space: Space?) -> ()),
  --- Gives a body an impulse at a point, which spins it too. Both are in global space.
  addImpulseAt: ((object: Object, ix: number, iy: number, iz: number, px: number, py: number, pz: number) -> ())
    & ((object: Object, ix: number, iy: number, iz: number, point: vector) -> ())
    & ((object: Object, impulse: vector, px: number, py: number, pz: number) -> ())
    & ((object: Object, impulse: vector, point: vector) -> ()),
  --- Returns a body's mass in kg, or 0 if the object has no body.
  getMass: (object: Object) -> (number),
  --- Returns whether the object is alive and has a sensor.
  hasSensor: (object: Object) -> (boolean),
  --- Returns whether the object has a collider. An object that was destroyed in this tick still says what it had.
  hasCollider: (object: Object) -> (boolean),
  --- Returns the living objects that overlap this one, oldest first. They are those for which it has had
  --- `onOverlapBegin`, and not yet `onOverlapEnd`.
  getOverlaps: (object: Object) -> ({ Object }),
  --- Returns the gravity at a point, in m/s²: the nearest attractor's within its range, or else the scene's.
  getGravityAt: ((x: number, y: number, z: number) -> (number, number, number))
    & ((point: vector) -> (number, number, number)),
  --- Returns the gravity that an object feels. It is that of `getGravityAt`, without the object's own attractor, and
  --- multiplied by its gravity scale.
  getGravityOn: (object: Object) -> (number, number, number),
  --- Returns the factor on the gravity that an object feels, which is 1 unless it has been set.
  getGravityScale: (object: Object) -> (number),
  --- Multiplies the gravity that an object feels.
  setGravityScale: (object: Object, scale: number) -> (),
  --- Moves the object's collider by one tick of a global velocity, sliding along other colliders, and returns the
  --- velocity left. `options` may have `up`, `maxSlope`, `stepHeight` and `mass`: see
  --- [Characters](../physics.md#characters).
  moveAndSlide: ((object: Object, x: number, y: number, z: number, options: any?) -> (number, number, number))
    & ((object: Object, velocity: vector, options: any?) -> (number, number, number)),
  --- Returns what it stood on after its last `moveAndSlide`, and the x, y, z of the normal there; nil in the air.
  getGround: (object: Object) -> (Object?, number, number, number),
  --- Replaces the object's sensor, from a table like the `sensor` key; nil takes it away.
  setSensor: (object: Object, sensor: any?) -> (),
  --- Replaces the object's collider, from a table like the `collider` key. nil takes it away.
  setCollider: (object: Object, collider: any?) -> (),
  --- Replaces the object's body, from a table like the `body` key. nil takes it away. A body that is replaced keeps
  --- its velocity, unless the table gives one.
  setBody: (object: Object, body: any?) -> (),
  --- Gives the object a [joint](../physics.md#joints) of that name, from a table like those of the `joints` key. nil
  --- takes it away. A joint that gets only another motor, limits, length or strength stays where it is.
  setJoint: (object: Object, name: string, joint: any?) -> (),
  --- Returns how a joint stands, and the newtons that it bears; or nil if the object has no joint of that name. How
  --- it stands is the degrees of a hinge, the metres of a slider, and for any other the metres between its ends.
  getJoint: (object: Object, name: string) -> (number?, number),
  --- Replaces the object's attractor, from a table like the `attractor` key. nil takes it away.
  setAttractor: (object: Object, attractor: any?) -> (),
}

declare hud: {
  --- Draws text. It also takes `size` (24), `font`, `align` and `shadow` (true). It wraps at its `width` if it has one
  --- and, with `fit = true`, shrinks to stay within that and its `height`.
  text: (text: string, options: any?) -> (),
  --- Returns the width and the height that `hud.text` would give a text with these options, in units. It is the same
  --- on every system and at every size of window.
  measure: (text: string, options: any?) -> (number, number),
  --- Draws a rectangle. It also takes `radius`, for its corners, and `border`, the width of a line to draw in place
  --- of a fill.
  panel: (options: any) -> (),
  --- Draws a texture, multiplied by `color`. It also takes `region` and `slice`, in the image's pixels, and
  --- `filter = "nearest"`: see [Images](../hud.md#images).
  image: (name: string, options: any?) -> (),
  --- Draws a bar that is filled from the left by `part`, from 0 to 1. It also takes `background` and `radius`.
  bar: (part: number, options: any?) -> (),
  --- Draws a button. Returns whether it was pressed in this tick, and whether it has the focus. It also takes `id`
  --- (its label), `size`, `font`, `radius`, `background`, `focusColor`, and `plain = true` to draw nothing. A long
  --- label shrinks to stay within it.
  button: (label: string, options: any?) -> (boolean, boolean),
  --- Draws a field for one line of text. Returns the text as the player has edited it, and whether they pressed
  --- Enter. It also takes `placeholder`, `maxLength` (200), `size`, `font`, `radius`, `background` and `focusColor`.
  --- While it has the focus, the keys type and work no action: see [Text fields](../hud.md#text-fields).
  field: (id: string, text: string, options: any?) -> (string, boolean),
  --- Marks out an [area](../hud.md#areas-and-lists), which draws nothing itself. What has `within = name` is placed
  --- from it and cut off at its edges. With `scrolls = true` the player can scroll it, and it has a scroll bar in its
  --- `color`. Returns how far it has scrolled, in units.
  area: (name: string, options: any) -> (number),
  --- Scrolls an area to so many units from its top, or as far as it goes. Call it after the area's elements.
  setScroll: (name: string, offset: number) -> (),
  --- Returns the width and height of the window in units, which is at least 960 by 720. Given the name of an area, or
  --- a camera, it returns those of the area or of the camera's view.
  getSize: (within: any?) -> (number, number),
  --- Returns where the active camera sees a point, in units from the window's top left; nil if it is behind. Given a
  --- camera, it returns where that sees it, from the top left of its own view.
  project: ((x: number, y: number, z: number, camera: Object?) -> (number?, number))
    & ((point: vector, camera: Object?) -> (number?, number)),
  --- Blurs the world behind the HUD in this tick, by an amount from 0 to 1.
  blur: (amount: number) -> (),
  --- Gives the focus to the button of that id.
  setFocus: (id: string) -> (),
  --- Returns a message of `locales/LANGUAGE.ftl` in the player's [language](../languages.md), or else in English.
  --- `values` has the numbers and strings that it names. A key that no language has is reported, and returned as it is.
  translate: (key: string, values: any?) -> (string),
  --- Returns whether any language has a message of that key.
  canTranslate: (key: string) -> (boolean),
  --- Returns the languages of the game or, if it has none, those of `std`'s menus. Each is a table with its `code`
  --- and its `name`, which is its message `language-name`.
  getLanguages: () -> (any),
}

declare input: {
  --- Returns whether the action is held, which is whenever its value is not 0.
  isDown: (action: string, player: Player?) -> (boolean),
  --- Returns whether the action is down now, and was not in the last tick.
  wasPressed: (action: string, player: Player?) -> (boolean),
  --- Returns whether the action was down in the last tick, and is not now.
  wasReleased: (action: string, player: Player?) -> (boolean),
  --- Returns the action's value, from -1 to 1.
  getAxis: (action: string, player: Player?) -> (number),
  --- Returns the characters that were typed in this tick, in order, by the player's own layout of the keyboard.
  getText: () -> (string),
  --- Returns how far the mouse has moved since the last tick, in pixels, to the right and up. It goes on past the
  --- window's edge.
  getPointerMotion: () -> (number, number),
  --- Hides the mouse and holds it in the window, for looking about. It is let go while a button of the HUD shows, the
  --- game is paused or the window lacks the focus, and when the scene changes.
  setPointerCaptured: (captured: boolean) -> (),
  --- Returns whether a script has asked for the mouse to be captured.
  isPointerCaptured: () -> (boolean),
  --- Returns where the pointer is: x from -1 at the left to 1 at the right, y from -1 at the bottom to 1 at the top.
  getPointer: () -> (number, number),
  --- Returns false once the player has turned away, to another window or page. It stays true while a pack is run
  --- from its folder, so that you can watch the game as you edit it.
  hasFocus: () -> (boolean),
  --- Returns a list of the fingers on the screen, in the order in which they came down. Each is a table with its `id`,
  --- and its `x` and `y` as `getPointer` gives them.
  getTouches: () -> (any),
  --- Returns whether the player is playing by [touch](../touch.md). That holds from a touch of the screen until a key
  --- or a button is used.
  usesTouch: () -> (boolean),
  --- Returns the devices that there are: "keyboard", each of its shares such as "keyboard1", and each pad that has
  --- been used and is still plugged in, such as "pad1".
  getDevices: () -> ({ string }),
  --- Returns the device that a player last used, or their first if they have used none. Returns nil for a player who
  --- has no device.
  getDevice: (player: Player?) -> (string?),
  --- Says who plays with what: a list with a device, or a list of devices, for each player. With nil, each player
  --- has the pad of their number again, and the first has the keyboard too.
  setPlayers: (players: any?) -> (),
  --- Returns the full names of all actions, those of mods too, in the order of the alphabet.
  getActions: () -> ({ string }),
  --- Returns the buttons and axes that work an action, such as `{ "d", "-a", "pad:leftX" }`. One with a minus gives
  --- -1. With a `share`, they are the keys of that share of the keyboard.
  getBindings: (action: string, share: number?) -> ({ string }),
  --- Binds an action to a list like that of `getBindings`, and saves that for this game. nil brings back the default.
  --- A mod may rebind only its own actions.
  setBindings: (action: string, bindings: any?, share: number?) -> (),
  --- Returns the buttons that went down in this tick, as `setBindings` takes them. A stick counts as it passes half
  --- way, with a minus if that is to the left or down.
  getPressedButtons: () -> ({ string }),
}

declare log: {
  --- Logs the values, as `print` would show them.
  message: (...any) -> (),
  --- Logs the values as a warning.
  warning: (...any) -> (),
  --- Logs the values as an error.
  error: (...any) -> (),
}

declare math: typeof(math) & {
  --- π.
  kPi: number,
  --- A length small enough to count as zero.
  kEpsilon: number,
  --- Larger than every number, as `math.huge`.
  kInfinity: number,
  --- Returns `a + b`.
  vectorAdd: ((ax: number, ay: number, az: number, bx: number, by: number, bz: number) -> (number, number, number))
    & ((ax: number, ay: number, az: number, b: vector) -> (number, number, number))
    & ((a: vector, bx: number, by: number, bz: number) -> (number, number, number))
    & ((a: vector, b: vector) -> (number, number, number)),
  --- Returns `a - b`.
  vectorSubtract: ((ax: number, ay: number, az: number, bx: number, by: number, bz: number) -> (number, number, number))
    & ((ax: number, ay: number, az: number, b: vector) -> (number, number, number))
    & ((a: vector, bx: number, by: number, bz: number) -> (number, number, number))
    & ((a: vector, b: vector) -> (number, number, number)),
  --- Returns the dot product `a · b`.
  vectorDotProduct: ((ax: number, ay: number, az: number, bx: number, by: number, bz: number) -> (number))
    & ((ax: number, ay: number, az: number, b: vector) -> (number))
    & ((a: vector, bx: number, by: number, bz: number) -> (number))
    & ((a: vector, b: vector) -> (number)),
  --- Returns the cross product `a × b`.
  vectorCrossProduct: ((ax: number, ay: number, az: number, bx: number, by: number, bz: number) -> (number, number, number))
    & ((ax: number, ay: number, az: number, b: vector) -> (number, number, number))
    & ((a: vector, bx: number, by: number, bz: number) -> (number, number, number))
    & ((a: vector, b: vector) -> (number, number, number)),
  --- Returns `a` bounced off a surface whose normal is `b`, which need not be of unit length.
  vectorReflect: ((ax: number, ay: number, az: number, bx: number, by: number, bz: number) -> (number, number, number))
    & ((ax: number, ay: number, az: number, b: vector) -> (number, number, number))
    & ((a: vector, bx: number, by: number, bz: number) -> (number, number, number))
    & ((a: vector, b: vector) -> (number, number, number)),
  --- Returns `a` at `t` = 0, `b` at 1, and on along the line outside them.
  vectorInterpolate: ((ax: number, ay: number, az: number, bx: number, by: number, bz: number, t: number) -> (number, number, number))
    & ((ax: number, ay: number, az: number, b: vector, t: number) -> (number, number, number))
    & ((a: vector, bx: number, by: number, bz: number, t: number) -> (number, number, number))
    & ((a: vector, b: vector, t: number) -> (number, number, number)),
  --- Returns the vector's length.
  vectorLength: ((x: number, y: number, z: number) -> (number))
    & ((v: vector) -> (number)),
  --- Returns the vector at unit length. Zero stays zero.
  vectorNormalize: ((x: number, y: number, z: number) -> (number, number, number))
    & ((v: vector) -> (number, number, number)),
  --- Returns the vector times a number.
  vectorScale: ((x: number, y: number, z: number, factor: number) -> (number, number, number))
    & ((v: vector, factor: number) -> (number, number, number)),
  --- Returns the vector at that length. Zero stays zero.
  vectorSetLength: ((x: number, y: number, z: number, length: number) -> (number, number, number))
    & ((v: vector, length: number) -> (number, number, number)),
  --- Returns `a` at `t` = 0, `b` at 1, and on along the line outside them.
  interpolate: (a: number, b: number, t: number) -> (number),
  --- Returns the nearest whole number. A half is rounded away from zero.
  roundToNearestInteger: (n: number) -> (number),
  --- Returns the value at `t` of the cubic Bézier curve from `a` to `d`.
  evaluateBezier: (a: number, b: number, c: number, d: number, t: number) -> (number),
  --- Returns the value at `t` of the Catmull-Rom curve from `b` to `c`.
  evaluateCatmullRom: (a: number, b: number, c: number, d: number, t: number) -> (number),
  --- Returns the value at `t` of a uniform cubic B-spline, which runs from near `b` to near `c`.
  evaluateBSpline: (a: number, b: number, c: number, d: number, t: number) -> (number),
  --- Returns the shortest rotation from direction `a` to direction `b`, as x, y, z, w. Opposite directions give a
  --- half turn, and a zero one no rotation.
  quaternionFromTo: ((ax: number, ay: number, az: number, bx: number, by: number, bz: number) -> (number, number, number, number))
    & ((ax: number, ay: number, az: number, b: vector) -> (number, number, number, number))
    & ((a: vector, bx: number, by: number, bz: number) -> (number, number, number, number))
    & ((a: vector, b: vector) -> (number, number, number, number)),
  --- Returns an easing curve at `t`, which is clamped to 0..1: "linear", or one of quad, cubic, quart, quint, sine,
  --- expo, circ, back, elastic and bounce followed by In, Out or InOut, as in "quadOut".
  ease: (name: string, t: number) -> (number),
  --- Returns smooth OpenSimplex noise from -1 to 1, with features about one unit across. Each `seed`, a whole number
  --- and by default 0, gives other noise. For fewer dimensions, hold the other coordinates still. Coordinates end at
  --- 1e8.
  simplexNoise: ((x: number, y: number, z: number, seed: number?) -> (number))
    & ((point: vector, seed: number?) -> (number)),
  --- Returns a random number, as in any Lua: a real one from 0 up to 1, a whole one from 1 to `m`, or a whole one
  --- from `m` to `n`. Each pack has a stream of its own, from the run's seed, so a mod that draws numbers does not
  --- change the game's.
  random: (m: number?, n: number?) -> (number),
  --- Returns a real number from `a` up to `b`, from the same stream.
  randomRange: (a: number, b: number) -> (number),
  --- Starts the pack's stream again from a seed.
  randomseed: (seed: number) -> (),
  --- Makes a separate stream of random numbers, with the methods `:random` and `:randomRange`. The same seed gives
  --- the same numbers.
  newRandom: (seed: number) -> (Random),
}

declare mesh: {
  --- Makes a mesh from `vertices`, a list of points, and `triangles`, a list of three vertices each, counted from 1.
  --- You may also give `normals`, `colors` and `uvs` (pairs), with one for each vertex. With no normals it is smooth,
  --- or with `flat = true` faceted.
  create: (parts: any) -> (buffer),
  --- Makes a tube through `points`, open at both ends. It takes `sides` (16), a `radius` (1) and a `color`; either of
  --- the last two may be a list with one for each point. `directions` and `ups` say how it lies at each point. By
  --- default it follows the points with no twist, so give them only where tubes must join. `inside = true` makes it
  --- face inward. U runs once round from the top, and V counts metres along.
  tube: (parts: any) -> (buffer),
  --- Makes a flat-topped block with no underside, from the height `bottom` (0) to `top` (1). `corners` is its
  --- outline, as points whose Y is ignored. Every corner must be in sight from their middle. It also takes a `color`
  --- and a `sideColor`. UVs count metres.
  block: (parts: any) -> (buffer),
  --- Joins a list of parts into one mesh. Each part is a mesh, a built-in one's name, or a table with one of those as
  --- its `mesh` and any of `translation`, `rotation`, `scale` and `color`.
  merge: (parts: any) -> (buffer),
  --- Returns a table of a mesh's `vertices`, `normals` and `triangles`, as lists of vectors that `create` takes. The
  --- mesh may be a built-in one's name.
  read: (mesh: any) -> (any),
}

declare mods: {
  --- Returns a list of the mods, sorted by name. Each is a table with its `name`, `title` and list of `authors`, any
  --- `description`, any `icon` for `hud.image`, and whether it is `enabled` and `loaded`. It has its `version` if it
  --- is loaded, an `error` if it was left out, and `needs`, a mod's name, if it is off because that one is.
  list: () -> (any),
  --- Turns a mod on or off, now and in later runs of this game. Turning one on turns on the mods that it needs, and
  --- those that need it are off for as long as it is.
  setEnabled: (name: string, enabled: boolean) -> (),
  --- Returns the path of the folder that players put mods in, to show to them. It is nil where there is none to open,
  --- as in a browser or a test. It differs between machines, so keep it out of `self`.
  getFolder: () -> (string?),
  --- Opens that folder in the system's file manager, and makes it if need be.
  openFolder: () -> (),
}

declare object: {
  --- The world's frame.
  kGlobalSpace: Space,
  --- The parent's frame, with its scale.
  kParentSpace: Space,
  --- The object's own frame.
  kLocalSpace: Space,
  --- Returns where the object's origin is.
  getTranslation: (object: Object, space: Space?) -> (number, number, number),
  --- Returns where each object's origin is. If it is given a list as `points`, it refills and returns that one, which
  --- saves making a new one in every tick. See [Crowds](../crowds.md).
  getTranslations: (objects: { Object }, points: { vector }?, space: Space?) -> ({ vector }),
  --- Puts the object's origin at a point.
  setTranslation: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, point: vector, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, point: vector | { vector }, space: (Space | { Space })?) -> ()),
  --- Moves the object by an offset.
  translate: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, offset: vector, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, offset: vector | { vector }, space: (Space | { Space })?) -> ()),
  --- Moves the object the fraction `factor` of the way to a point.
  translateTo: ((object: Object, x: number, y: number, z: number, space: Space?, factor: number?) -> ())
    & ((object: Object, point: vector, space: Space?, factor: number?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ())
    & ((objects: { Object }, point: vector | { vector }, space: (Space | { Space })?, factor: (number | { number })?) -> ()),
  --- Puts the object at a global point at once: it is not drawn on its way there.
  teleport: ((object: Object, x: number, y: number, z: number) -> ())
    & ((object: Object, point: vector) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }) -> ())
    & ((objects: { Object }, point: vector | { vector }) -> ()),
  --- Gives the object the translation that `other` has, each in its own `space`.
  matchTranslation: ((object: Object, other: Object, space: Space?) -> ())
    & ((objects: { Object }, other: Object | { Object }, space: (Space | { Space })?) -> ()),
  --- Puts the object at the origin of `space`.
  resetTranslation: ((object: Object, space: Space?) -> ())
    & ((objects: { Object }, space: (Space | { Space })?) -> ()),
  --- Returns the straight distance between two origins, in metres.
  getDistanceToObject: (object: Object, other: Object) -> (number),
  --- Returns the object's Euler angles: pitch (x) in -90..90, yaw (y) and roll (z) in -180..180.
  getRotation: (object: Object, space: Space?) -> (number, number, number),
  --- Sets the object's rotation to Euler angles.
  setRotation: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, angles: vector, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, angles: vector | { vector }, space: (Space | { Space })?) -> ()),
  --- Turns the object by Euler angles about the axes of `space`.
  rotate: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, angles: vector, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, angles: vector | { vector }, space: (Space | { Space })?) -> ()),
  --- Turns the object the fraction `factor` of the way to Euler angles.
  rotateTo: ((object: Object, x: number, y: number, z: number, space: Space?, factor: number?) -> ())
    & ((object: Object, angles: vector, space: Space?, factor: number?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ())
    & ((objects: { Object }, angles: vector | { vector }, space: (Space | { Space })?, factor: (number | { number })?) -> ()),
  --- Turns the object by `angle` degrees about an axis through its own origin. The axis need not be of unit length;
  --- a zero axis is no rotation.
  rotateAxisAngle: ((object: Object, x: number, y: number, z: number, angle: number, space: Space?) -> ())
    & ((object: Object, axis: vector, angle: number, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, angle: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, axis: vector | { vector }, angle: number | { number }, space: (Space | { Space })?) -> ()),
  --- Sets the object's rotation to `angle` degrees about an axis.
  setRotationAxisAngle: ((object: Object, x: number, y: number, z: number, angle: number, space: Space?) -> ())
    & ((object: Object, axis: vector, angle: number, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, angle: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, axis: vector | { vector }, angle: number | { number }, space: (Space | { Space })?) -> ()),
  --- Turns the object the fraction `factor` of the way to `angle` degrees about an axis.
  rotateToAxisAngle: ((object: Object, x: number, y: number, z: number, angle: number, space: Space?, factor: number?) -> ())
    & ((object: Object, axis: vector, angle: number, space: Space?, factor: number?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, angle: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ())
    & ((objects: { Object }, axis: vector | { vector }, angle: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ()),
  --- Returns the object's rotation as a quaternion: x, y, z, w.
  getRotationQuaternion: (object: Object, space: Space?) -> (number, number, number, number),
  --- Sets the object's rotation to a quaternion, which need not be of unit length.
  setRotationQuaternion: ((object: Object, x: number, y: number, z: number, w: number, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, w: number | { number }, space: (Space | { Space })?) -> ()),
  --- Turns the object by a quaternion.
  rotateQuaternion: ((object: Object, x: number, y: number, z: number, w: number, space: Space?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, w: number | { number }, space: (Space | { Space })?) -> ()),
  --- Turns the object the fraction `factor` of the way to a quaternion.
  rotateToQuaternion: ((object: Object, x: number, y: number, z: number, w: number, space: Space?, factor: number?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, w: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ()),
  --- Does as `setRotation`, but takes the yaw first.
  setRotationYPR: ((object: Object, yaw: number, pitch: number, roll: number, space: Space?) -> ())
    & ((objects: { Object }, yaw: number | { number }, pitch: number | { number }, roll: number | { number }, space: (Space | { Space })?) -> ()),
  --- Does as `rotate`, but takes the yaw first.
  rotateYPR: ((object: Object, yaw: number, pitch: number, roll: number, space: Space?) -> ())
    & ((objects: { Object }, yaw: number | { number }, pitch: number | { number }, roll: number | { number }, space: (Space | { Space })?) -> ()),
  --- Does as `rotateTo`, but takes the yaw first.
  rotateToYPR: ((object: Object, yaw: number, pitch: number, roll: number, space: Space?, factor: number?) -> ())
    & ((objects: { Object }, yaw: number | { number }, pitch: number | { number }, roll: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ()),
  --- Carries and turns the object about a point, by Euler angles. No other turn moves an origin.
  rotateAround: ((object: Object, px: number, py: number, pz: number, rx: number, ry: number, rz: number, space: Space?) -> ())
    & ((object: Object, px: number, py: number, pz: number, rotation: vector, space: Space?) -> ())
    & ((object: Object, pivot: vector, rx: number, ry: number, rz: number, space: Space?) -> ())
    & ((object: Object, pivot: vector, rotation: vector, space: Space?) -> ())
    & ((objects: { Object }, px: number | { number }, py: number | { number }, pz: number | { number }, rx: number | { number }, ry: number | { number }, rz: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, px: number | { number }, py: number | { number }, pz: number | { number }, rotation: vector | { vector }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, pivot: vector | { vector }, rx: number | { number }, ry: number | { number }, rz: number | { number }, space: (Space | { Space })?) -> ())
    & ((objects: { Object }, pivot: vector | { vector }, rotation: vector | { vector }, space: (Space | { Space })?) -> ()),
  --- Turns the object's -Z toward a point, with its +Y as near the world's up as can be. Straight up or down it still
  --- aims true; at its own position nothing changes.
  lookAt: ((object: Object, x: number, y: number, z: number, space: Space?, factor: number?) -> ())
    & ((object: Object, target: vector, space: Space?, factor: number?) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ())
    & ((objects: { Object }, target: vector | { vector }, space: (Space | { Space })?, factor: (number | { number })?) -> ()),
  --- Does as `lookAt`, with an up direction of your own, which is also given in `space`.
  lookAtWithUp: ((object: Object, tx: number, ty: number, tz: number, ux: number, uy: number, uz: number, space: Space?, factor: number?) -> ())
    & ((object: Object, tx: number, ty: number, tz: number, up: vector, space: Space?, factor: number?) -> ())
    & ((object: Object, target: vector, ux: number, uy: number, uz: number, space: Space?, factor: number?) -> ())
    & ((object: Object, target: vector, up: vector, space: Space?, factor: number?) -> ())
    & ((objects: { Object }, tx: number | { number }, ty: number | { number }, tz: number | { number }, ux: number | { number }, uy: number | { number }, uz: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ())
    & ((objects: { Object }, tx: number | { number }, ty: number | { number }, tz: number | { number }, up: vector | { vector }, space: (Space | { Space })?, factor: (number | { number })?) -> ())
    & ((objects: { Object }, target: vector | { vector }, ux: number | { number }, uy: number | { number }, uz: number | { number }, space: (Space | { Space })?, factor: (number | { number })?) -> ())
    & ((objects: { Object }, target: vector | { vector }, up: vector | { vector }, space: (Space | { Space })?, factor: (number | { number })?) -> ()),
  --- Gives the object the rotation that `other` has, each in its own `space`.
  matchRotation: ((object: Object, other: Object, space: Space?) -> ())
    & ((objects: { Object }, other: Object | { Object }, space: (Space | { Space })?) -> ()),
  --- Lines the object up with the axes of `space`.
  resetRotation: ((object: Object, space: Space?) -> ())
    & ((objects: { Object }, space: (Space | { Space })?) -> ()),
  --- Returns the unit vector along which the object faces, which is its -Z.
  getDirection: (object: Object, space: Space?) -> (number, number, number),
  --- Returns the unit vector that points to the object's right.
  getXAxis: (object: Object, space: Space?) -> (number, number, number),
  --- Returns the unit vector that points up from the object.
  getYAxis: (object: Object, space: Space?) -> (number, number, number),
  --- Returns the unit vector that points behind the object.
  getZAxis: (object: Object, space: Space?) -> (number, number, number),
  --- Returns the object's own scale, without its parents'.
  getScale: (object: Object) -> (number, number, number),
  --- Sets the object's own scale along each of its axes.
  setScale: ((object: Object, x: number, y: number, z: number) -> ())
    & ((object: Object, scale: vector) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }) -> ())
    & ((objects: { Object }, scale: vector | { vector }) -> ()),
  --- Sets the object's own scale along all three.
  setUniformScale: ((object: Object, scale: number) -> ())
    & ((objects: { Object }, scale: number | { number }) -> ()),
  --- Converts a point from one of the object's spaces to another. Here local space does include the object's scale.
  transformPoint: ((object: Object, x: number, y: number, z: number, from: Space?, to: Space?) -> (number, number, number))
    & ((object: Object, point: vector, from: Space?, to: Space?) -> (number, number, number)),
  --- Does as `transformPoint`, for an offset or a direction.
  transformVector: ((object: Object, x: number, y: number, z: number, from: Space?, to: Space?) -> (number, number, number))
    & ((object: Object, offset: vector, from: Space?, to: Space?) -> (number, number, number)),
  --- Returns the global centre of the sphere that holds the object's shape.
  getBoundingSphereCenter: (object: Object) -> (number, number, number),
  --- Returns the radius of the sphere that holds the object's own shape, as scaled in the world. It is 0 if there is
  --- no shape.
  getBoundingSphereRadius: (object: Object) -> (number),
  --- Returns whether the object is alive. That is false from the moment that it is destroyed, and for nil.
  isAlive: (object: Object?) -> (boolean),
  --- Returns the object's name. That is its key in a scene or among children, or else its `name`, or else its
  --- prefab's name, or else "".
  getName: (object: Object) -> (string),
  --- Returns the object's parent, or nil.
  getParent: (object: Object) -> (Object?),
  --- Returns how many children the object has. A destroyed child stops counting at once.
  getChildCount: (object: Object) -> (number),
  --- Returns a child by its index, counting from 0 in the order in which the children joined.
  getChildAt: (object: Object, index: number) -> (Object),
  --- Returns the object's nearest descendant of that name, or nil.
  findChild: (object: Object, name: string) -> (Object?),
  --- Shows or hides the object, and with it its descendants.
  setVisible: (object: Object, visible: boolean) -> (),
  --- Returns whether the object itself is set to be visible. A hidden ancestor hides it all the same.
  isVisible: (object: Object) -> (boolean),
  --- Returns whether the object has the tag. Tags are common to all packs.
  hasTag: (object: Object, tag: string) -> (boolean),
  --- Gives the object the tag, unless it has it.
  addTag: (object: Object, tag: string) -> (),
  --- Takes the tag from the object, if it has it.
  removeTag: (object: Object, tag: string) -> (),
  --- Multiplies the colour of the object's own shape, model, particles and trail by red, green and blue, given as x,
  --- y, z. Tinted objects are still drawn together.
  setTint: ((object: Object, x: number, y: number, z: number) -> ())
    & ((object: Object, tint: vector) -> ()),
  --- Returns the red, green and blue of the object's tint.
  getTint: (object: Object) -> (number, number, number),
  --- Multiplies the opacity of the object's own shape and model. It is clamped to 0..1.
  setOpacity: (object: Object, opacity: number) -> (),
  --- Returns the factor on the object's opacity, which is 1 unless it has been set.
  getOpacity: (object: Object) -> (number),
  --- Returns the qualified name of the material of the object's shape, or "" if it has none.
  getMaterial: (object: Object) -> (string),
  --- Gives the object's shape another material; "" is the default one. It must have a shape.
  setMaterial: (object: Object, name: string) -> (),
  --- Gives the object a built-in mesh, by name, or [one that was built](mesh.md). It keeps its material. nil takes
  --- its shape away.
  setMesh: (object: Object, mesh: any) -> (),
  --- Replaces the object's light, from a table like the `light` key; nil takes it away.
  setLight: (object: Object, light: any) -> (),
  --- Replaces the object's trail, from a table like the `trail` key. nil takes it away. What it has already laid
  --- fades as it would have.
  setTrail: (object: Object, trail: any) -> (),
  --- Plays one of the object's animations from its start. `options` may have `speed` (1), `loop` (true), `fade` (0
  --- seconds), `layer` (1), `weight` (1), `mask` (a bone's name) and `phase` (0). One that does not loop ends with the
  --- event `onAnimationEnd(name)`. [Animation](../animation.md) has the rules.
  playAnimation: (object: Object, name: string, options: any?) -> (),
  --- Plays several looping animations as one, in step, mixed by the value of `setBlend`. `points` is a list such as
  --- `{ { name = "Idle", at = 0 }, { name = "Run", at = 6, speed = 1.2 } }`. `options` is as for `playAnimation`.
  blendAnimations: (object: Object, points: any, options: any?) -> (),
  --- Stops the object's animations, and leaves its nodes where they are. `options` may have `layer`, to stop only
  --- that, and `fade`, the seconds over which the nodes go back to what lies below.
  stopAnimation: (object: Object, options: any?) -> (),
  --- Returns the names of the object's animations: its model's, and then those of `setAnimation`.
  getAnimations: (object: Object) -> ({ string }),
  --- Gives the object an animation of its own, from a table like [a clip of
  --- `std:animator`](../std/animation.md#clips), without `fade`. nil takes it away. Its parts are found under `root`,
  --- which is the object unless you give it.
  setAnimation: (object: Object, name: string, clip: any?, root: Object?) -> (),
  --- Bends a bone's parent and grandparent so that the bone comes to a point, for this tick. `options` may have
  --- `weight` (1), `pole`, a point toward which the joint between them bends, and `rotation`, how the bone
  --- itself is to be turned, as three Euler angles or the four parts of a quaternion. All is global.
  reach: ((bone: Object, x: number, y: number, z: number, options: any?) -> ())
    & ((bone: Object, target: vector, options: any?) -> ()),
  --- Sets the value that mixes the animations of `blendAnimations`, on a layer which is 1 unless you give it.
  setBlend: (object: Object, value: number, layer: number?) -> (),
  --- Returns the name of the animation that a layer plays, and how many seconds into it it is; nil if it plays none.
  --- The layer is 1 unless you give it.
  getAnimation: (object: Object, layer: number?) -> (string?, number),
  --- Returns how long one of the object's animations is, in seconds.
  getAnimationLength: (object: Object, name: string) -> (number),
  --- Sets the weight of a morph target, which Blender calls a shape key, wherever the object's model has one of that
  --- name. 0 is none of it and 1 is all; it is clamped to -100..100.
  setMorph: (object: Object, name: string, weight: number) -> (),
  --- Returns the weight of a morph target, as a script or an animation last set it.
  getMorph: (object: Object, name: string) -> (number),
  --- Gives the object a new parent, or with nil none. With `keepGlobal` it stays where it is; without, its transform
  --- is taken as relative to the new parent. Under a destroyed parent it is destroyed too.
  setParent: (object: Object, parent: Object?, keepGlobal: boolean?) -> (),
  --- Calls the handler `event` of one of the object's behaviours, or with "*" of each, after the present step of the
  --- tick. Nothing happens if the object lacks the behaviour, the behaviour lacks the handler, or the object is
  --- destroyed.
  sendEvent: (object: Object, behaviour: string, event: string, ...any) -> (),
  --- Does as `sendEvent`, but calls the handler before it returns. An error in the handler is the receiver's, not the
  --- sender's.
  sendEventImmediate: (object: Object, behaviour: string, event: string, ...any) -> (),
  --- Does as `sendEvent`, after `delay` seconds of play. The delay goes to the nearest tick, and is at least one
  --- tick.
  postEvent: (object: Object, delay: number, behaviour: string, event: string, ...any) -> (),
  --- Attaches a behaviour that the object does not have, runs its `onInit`, and returns its `self`.
  addBehaviour: (object: Object, name: string, properties: any?) -> (any),
  --- Runs the behaviour's `onDestroy`, and ends its timers and tasks. Nothing happens if the object lacks it.
  removeBehaviour: (object: Object, name: string) -> (),
  --- Returns the `self` of the object's behaviour of that name, or nil.
  getBehaviour: (object: Object, name: string) -> (any),
}

declare orbit: {
  --- Sets an orbit, from a table like the `orbit` key. It starts from where the object is when orbits next move.
  start: (object: Object, orbit: any) -> (),
  --- Stops an object's orbit, and leaves the object where it is.
  stop: (object: Object) -> (),
  --- Returns the unit axis that a body turns about, given its offset from the centre and the orbit's bank. A zero
  --- offset gives +Y.
  getNormal: ((x: number, y: number, z: number, bank: number) -> (number, number, number))
    & ((radial: vector, bank: number) -> (number, number, number)),
}

declare particles: {
  --- Emits `count` particles at once from each of the object's emitters. By default each emits its `burst`.
  emit: (object: Object, count: number?) -> (),
  --- Multiplies the `rate` of each of the object's emitters: 0 turns them off.
  setRate: (object: Object, factor: number) -> (),
}

declare scene: {
  --- Makes an object from a prefab's name, or from a [description](../objects.md). Its behaviours' `onInit` runs
  --- before this returns, and their first frame is in the next tick.
  spawn: (description: any) -> (Object),
  --- Returns the qualified names of all packs' prefabs, or of those that have the tag, in load order.
  getPrefabs: (tag: string?) -> ({ string }),
  --- Returns a copy of a prefab's [description](../objects.md), with its patches and its own `prefab` merged in, and
  --- every name qualified. It can be changed, and given to `scene.spawn`.
  getPrefab: (name: string) -> (any),
  --- Destroys the object and its descendants. Their handles work until the end of the tick, when `onDestroy` runs.
  --- Destroying an object again does nothing.
  destroy: (object: Object) -> (),
  --- Changes to another scene at the end of the tick. Every object but the autoloads is removed, without `onDestroy`.
  load: (name: string) -> (),
  --- Returns the qualified name of the scene that is running, or nil.
  getName: () -> (string?),
  --- Moves the whole world by an offset, to keep a long run near the origin. Nothing is swept, pushed or seen to
  --- move. Each behaviour that has it gets `onWorldShifted(offset)` at once, to move the points that it keeps.
  shift: ((x: number, y: number, z: number) -> ())
    & ((offset: vector) -> ()),
  --- Sends an event, after the present step of the tick, to every behaviour that has the handler.
  broadcast: (event: string, ...any) -> (),
  --- Returns the living object of that name, or nil. If there are several, it is the oldest that was made without a
  --- parent.
  find: (name: string) -> (Object?),
  --- Returns the living objects with that tag, oldest first.
  findTagged: (tag: string) -> ({ Object }),
  --- Replaces the `gravity` key, until the next scene.
  setGravity: ((x: number, y: number, z: number) -> ())
    & ((gravity: vector) -> ()),
  --- Finds the first collider along a ray. Returns its object, the distance, the x, y, z of the point and those of
  --- the normal; or nil if there is none. The direction may be of any length. A ray passes out of a collider that it
  --- starts inside. See [Queries](../physics.md#queries).
  raycast: ((ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number))
    & ((ox: number, oy: number, oz: number, direction: vector, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number))
    & ((origin: vector, dx: number, dy: number, dz: number, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number))
    & ((origin: vector, direction: vector, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number)),
  --- Does as `raycast` for a whole shape, such as `{ sphere = 0.5 }` or
  --- `{ box = { 1, 2, 1 }, rotation = { 0, 45, 0 } }`. The distance is how far the shape's centre goes. A collider
  --- that it starts in is hit at 0.
  shapecast: ((shape: any, ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number))
    & ((shape: any, ox: number, oy: number, oz: number, direction: vector, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number))
    & ((shape: any, origin: vector, dx: number, dy: number, dz: number, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number))
    & ((shape: any, origin: vector, direction: vector, length: number, filter: any?) -> (Object?, number, number, number, number, number, number, number)),
  --- Returns the objects whose sensor or collider reaches into a sphere, oldest first.
  findInSphere: ((x: number, y: number, z: number, radius: number, filter: any?) -> ({ Object }))
    & ((center: vector, radius: number, filter: any?) -> ({ Object })),
  --- Returns a list of points on the ground, along which a character can walk from `start` to `goal`; or nil if there
  --- is no way. `options` may have `radius`, `height`, `maxSlope`, `stepHeight`, `layer` and `ignores`: see
  --- [Paths](../physics.md#paths).
  findPath: ((sx: number, sy: number, sz: number, gx: number, gy: number, gz: number, options: any?) -> ({ vector }?))
    & ((sx: number, sy: number, sz: number, goal: vector, options: any?) -> ({ vector }?))
    & ((start: vector, gx: number, gy: number, gz: number, options: any?) -> ({ vector }?))
    & ((start: vector, goal: vector, options: any?) -> ({ vector }?)),
  --- Replaces the sky, until the next scene: with one in a file, by name, or from a table like the `sky` key.
  setSky: (sky: any) -> (),
  --- Replaces the post effects, until the next scene, from a table like the `post` key.
  setPost: (post: any) -> (),
}

declare script: {
  --- Returns a table that outlives reloads. The first time, that is `initial`. Later it is the same table as before,
  --- with any named fields that it lacks filled in from `initial`. Each file has names of its own.
  keep: (name: string, initial: any) -> (any),
  --- Returns a frozen table of what `data/NAME.toml`, `.json` or `.csv` holds. A save of that file runs the calling
  --- file again. See [Data files](../data.md).
  getData: (name: string) -> (any),
  --- Returns whether a pack of that name is loaded.
  hasPack: (name: string) -> (boolean),
}

declare settings: {
  --- Returns a setting's value. One that a pack declares is named `"pack:name"`, or in that pack just `"name"`.
  get: (name: string) -> (any),
  --- Changes a setting, and saves it. Setting "quality" sets every switch of an effect too.
  set: (name: string, value: any) -> (),
  --- Returns a list of the settings that a pack declares; by default, those of the game and its libraries. Each is a
  --- table with its qualified `name`, its `type`, `default`, `doc` and `unit`, and any `min` and `max`.
  list: (pack: string?) -> (any),
}

declare sound: {
  --- Starts a sound, and returns its id. `options` may have `volume` (1), `pitch` (1), `loop`, `fade` (seconds, in
  --- and out), `at` (an object to follow, or a point) and `near` (10 m, within which it is at full volume).
  play: (name: string, options: any?) -> (number),
  --- Loops music in place of what is playing, from scene to scene; nil stops it. If it is playing already, it plays
  --- on. `options` may have `volume` (1) and `fade` (1 s).
  playMusic: (name: string?, options: any?) -> (),
  --- Stops a sound. Nothing happens for nil, or if the sound has ended.
  stop: (id: number?) -> (),
  --- Changes a loop's volume.
  setVolume: (id: number, volume: number) -> (),
  --- Changes a loop's speed: 2 is an octave up.
  setPitch: (id: number, pitch: number) -> (),
}

declare sphere: {
  --- Holds the object `radius` from a centre, an object or a point, with its +Y outward: at once, and in every tick.
  lock: ((object: Object, center: Object | vector, radius: number) -> ())
    & ((object: Object, x: number, y: number, z: number, radius: number) -> ())
    & ((objects: { Object }, center: Object | vector | { Object | vector }, radius: number | { number }) -> ())
    & ((objects: { Object }, x: number | { number }, y: number | { number }, z: number | { number }, radius: number | { number }) -> ()),
  --- Frees the object from its sphere.
  unlock: ((object: Object) -> ())
    & ((objects: { Object }) -> ()),
  --- Returns whether the object is locked to a sphere.
  isLocked: (object: Object) -> (boolean),
  --- Moves the object that many metres along the great circle, carrying its heading along.
  move: ((object: Object, right: number, forward: number) -> ())
    & ((objects: { Object }, right: number | { number }, forward: number | { number }) -> ()),
  --- Turns the object about its own up toward `other`, the shortest way. Toward its own spot or the antipode it does
  --- not turn.
  turnToward: ((object: Object, other: Object, maxDegrees: number) -> ())
    & ((objects: { Object }, other: Object | { Object }, maxDegrees: number | { number }) -> ()),
  --- Returns the distance between the two along the sphere, in metres, at the radius of `object`.
  getDistance: (object: Object, other: Object) -> (number),
}

declare storage: {
  --- Returns a copy of what was saved under the key, or `default` if nothing was.
  get: (key: string, default: any) -> (any),
  --- Saves a copy of a number, a boolean, a string, a vector, or a table of them. nil deletes the key.
  set: (key: string, value: any) -> (),
}

declare task: {
  --- Runs `body(...)` at once, up to its first wait. `owner` is a behaviour's `self`.
  spawn: (owner: any, body: (...any) -> ...any, ...any) -> (),
  --- Suspends the calling task: to the nearest tick, and for at least one.
  wait: (seconds: number?) -> (),
}

declare timer: {
  --- Calls `owner:method(...)` once. `owner` is a behaviour's `self`. Returns the timer's id.
  after: (owner: any, seconds: number, method: string, ...any) -> (number),
  --- Does as `after`, but again and again. Each call comes at the tick nearest to its true time, so a period of 0.04
  --- s gives 25 calls a second.
  every: (owner: any, seconds: number, method: string, ...any) -> (number),
  --- Ends a timer. Nothing happens for nil, or if it has ended.
  cancel: (id: number?) -> (),
}

--- Runs `body` before each test of the present group, outer groups' first.
declare beforeEach: (body: (...any) -> ...any) -> ()

--- Runs `body` after each test of the present group, even a failed one; inner groups' first.
declare afterEach: (body: (...any) -> ...any) -> ()

declare sim: {
  --- Changes to a scene at once, after spawning the autoloads the first time.
  load: (scene: string) -> (),
  --- Runs that many ticks, by default one.
  step: (ticks: number?) -> (),
  --- Runs the nearest whole number of ticks.
  advance: (seconds: number) -> (),
  --- Runs ticks until `isDone` returns something true, and fails if that takes longer than `seconds`. It is asked
  --- before the first tick too.
  advanceUntil: (seconds: number, isDone: (...any) -> ...any) -> (),
  --- Holds an action at true, false or a number, which is clamped to -1..1, from the next tick on. It does so on
  --- the first device of a player, or on a device that you name, or else on the keyboard.
  setInput: (action: string, value: any, player: Player?) -> (),
  --- Holds an action for a tick, by default at true, and lets go of it for another.
  tap: (action: string, value: any?, player: Player?) -> (),
  --- Types text in the next tick. In a text field, "\b" is Backspace and "\n" is Enter.
  type: (text: string) -> (),
  --- Has `input.getPressedButtons` list a button in the next tick, for a test of rebinding. It works no action.
  pressButton: (button: string) -> (),
  --- Puts the pointer there, from the next tick on.
  setPointer: (x: number, y: number) -> (),
  --- Moves the mouse by a number of pixels, to the right and up, in the next tick.
  movePointer: (x: number, y: number) -> (),
  --- Puts a finger on the screen or moves it there, from the next tick on. `id` is any whole number, and x and y are
  --- as the pointer's. With neither, it lifts the finger.
  touch: (id: number, x: number?, y: number?) -> (),
  --- Gives the game the focus or takes it away, from the next tick on.
  setFocused: (focused: boolean) -> (),
  --- Sets the ratio of the view's width to its height, from the next tick on. It starts at 16/9.
  setAspect: (aspect: number) -> (),
  --- Returns every text and button's label that the HUD shows, a line each.
  getHudText: () -> (string),
  --- Clicks the button of that label or id with the mouse, which takes two ticks.
  click: (button: string) -> (),
  --- Returns the full names of the sounds that have been started since the last call, as "sol:assets/shot.wav".
  takeSounds: () -> ({ string }),
  --- Returns the game that `application.launch` has asked for, or "".
  getLaunched: () -> (string),
  --- Plays a [recording](../replays.md) at a path in the pack, to its end or for a number of ticks, and fails at the
  --- first tick that differs. It must come before all else that the test does to the world.
  replay: (path: string, ticks: number?) -> (),
  --- Returns the whole game as it is now, with the input that is held: see [Snapshots](../saving.md#snapshots-in-tests).
  snapshot: () -> (Snapshot),
  --- Puts the game back as a snapshot has it, at once. A snapshot can be restored any number of times.
  restore: (snapshot: Snapshot) -> (),
  --- Notes each call of `target[key]` until the test ends, and returns a table whose `calls` has a list of arguments
  --- for each. `target` may be a module, a behaviour, one object's `self`, or a table of the API.
  spy: (target: any, key: string) -> (any),
  --- Draws the world, by default 320 by 180 pixels: see [Pictures](../testing.md#pictures).
  screenshot: (width: number?, height: number?) -> (Picture),
  --- Saves a file of the pack as an editor would, but in memory only. It takes effect at the next tick.
  save: (path: string, text: string) -> (),
  --- Returns the last good text of one of the pack's scripts or data files, so that you can change a part of it and
  --- save it.
  read: (path: string) -> (string),
  --- Returns the messages of the script and reload errors so far, which then do not fail the test.
  takeErrors: () -> ({ string }),
}
