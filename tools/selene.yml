# Orrery's globals, for selene. The type checker knows the modules' members.
base: luau
globals:
  application: { any: true }
  camera: { any: true }
  draw: { any: true }
  dynamics: { any: true }
  hud: { any: true }
  mesh: { any: true }
  mods: { any: true }
  particles: { any: true }
  settings: { any: true }
  sound: { any: true }
  input: { any: true }
  log: { any: true }
  object: { any: true }
  orbit: { any: true }
  scene: { any: true }
  script: { any: true }
  sphere: { any: true }
  storage: { any: true }
  task: { any: true }
  timer: { any: true }
  math.*: { any: true }
  vector.lerp: { any: true }

  # Tests only.
  afterEach: { any: true }
  beforeEach: { any: true }
  describe: { any: true }
  expect: { any: true }
  it: { any: true }
  sim: { any: true }
