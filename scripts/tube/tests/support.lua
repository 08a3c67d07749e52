local bot = require("bot")

local support = {}

-- The behaviours of the scene that is playing.
function support.find()
  local car, course = scene.find("car"), scene.find("course")
  return {
    car = object.getBehaviour(car, "car"),
    hull = object.getBehaviour(car, "hull"),
    course = object.getBehaviour(course, "course"),
    hazards = object.getBehaviour(course, "hazards"),
    powerUps = object.getBehaviour(course, "powerUps"),
    scenery = object.getBehaviour(course, "scenery"),
  }
end

-- Starts a run. `changes` is TOML for the keys under the course's `behaviours`.
function support.start(seed, changes)
  local text = sim.read("scenes/run.toml"):gsub('course = { prefab = "course" }', "")
  local course =
    `[objects.course]\nprefab = "course"\n[objects.course.behaviours]\ncourse.seed = {seed}\n{changes or ""}`
  sim.save("scenes/trial.toml", `{text}\n{course}`)
  sim.step()
  sim.load("trial")
  return support.find()
end

-- Starts a run with only rows of those blocks, or with no rows, and no power-ups unless `changes` brings them.
function support.startWith(blocks, changes)
  local patterns = if blocks then `hazards.patterns.only.blocks = [{blocks}]` else ""
  return support.start(1, `hazards.remove = ["patterns"]\n{patterns}\n{changes or "powerUps.chance = 0"}`)
end

-- Plays at the keys, as the bot decides.
function support.drive(game, seconds, eachTick)
  for _ = 1, seconds * 60 do
    local steer, jump = bot.decide(game.car)
    sim.setInput("steer", steer)
    sim.setInput("jump", jump and game.car.jumpLeft == 0)
    sim.step()
    if eachTick then
      eachTick()
    end
  end
  sim.setInput("steer", 0)
  sim.setInput("jump", false)
end

function support.getPosition(thing)
  return vector.create(object.getTranslation(thing))
end

return support
