//! Letting the game play from within a test.

use glam::Vec2;
use orrery_content::{Content, Diagnostic, Result, Severity, Text, format_number, suggest};
use orrery_sim::hud::view_size;

use super::TestClock;
use crate::Game;
use crate::replay::{Recorder, Replay};

/// Over four hours of play: it ends a loop of steps at the same place on every machine.
const MAX_TICKS: u64 = 1_000_000;

/// A replay that is cut off would pass without having played what it was made to test.
fn read_whole(path: &str, content: &Content) -> Result<Replay> {
    let replay = Replay::read(path, &content.main().bytes(path)?, content)?;
    if replay.is_whole() {
        return Ok(replay);
    }
    let error = Diagnostic::error(format!("`{path}` is cut off after tick {}", replay.ticks()));
    Err(error
        .help("get a whole copy; or, to keep what is left, run the game with --replay OLD --record NEW --headless"))
}

impl Game {
    /// Lets the game play for a while, each of its calls with a time limit of its own.
    pub(crate) fn drive<T>(&self, play: impl FnOnce() -> T) -> Result<T> {
        if self.vm.needs_native_code() {
            return Err(Diagnostic::error("the test starts again, as native code"));
        }
        if let Some(limit) = self.bench.borrow().clock.as_ref().and_then(TestClock::limit_if_passed) {
            let error = Diagnostic::error(format!(
                "the test ran for over {} s, and was stopped",
                format_number(limit.as_secs_f64())
            ));
            return Err(error.help("give it more seconds, as in it(name, body, 300), or use --timeout"));
        }
        if self.nesting.get() > 0 || std::mem::replace(&mut self.bench.borrow_mut().driving, true) {
            return Err(Diagnostic::error("it was called from within the game")
                .help("call it from the test itself, not from a handler or a task"));
        }
        let result = self.vm.apart(play);
        self.bench.borrow_mut().driving = false;
        Ok(result)
    }

    pub(crate) fn step(&self, ticks: u64) -> Result<()> {
        (0..ticks).try_for_each(|_| {
            if self.world.borrow().clock.ticks >= MAX_TICKS {
                let error = Diagnostic::error("the test has run for 1,000,000 ticks, and was stopped");
                return Err(error.help("look for a loop that waits for something which never happens"));
            }
            let input = self.bench.borrow().input.clone();
            self.bench.borrow_mut().input.motion = Vec2::ZERO;
            self.drive(|| self.tick(input))
        })
    }

    pub(crate) fn hold(&self, action: &Text, value: f32) {
        self.bench.borrow_mut().input.actions.insert(action.clone(), value);
    }

    pub(crate) fn tap(&self, action: &Text, value: f32) -> Result<()> {
        [value, 0.0].into_iter().try_for_each(|value| {
            self.hold(action, value);
            self.step(1)
        })
    }

    pub(crate) fn click(&self, name: &str) -> Result<()> {
        let view = view_size(self.bench.borrow().input.aspect);
        let center = {
            let hud = &self.world.borrow().hud;
            let help = || suggest(name, hud.reachable().map(|button| &button.label));
            let button = hud.reachable().find(|button| *button.label == *name || *button.id == *name);
            button
                .ok_or_else(|| Diagnostic::error(format!("the HUD has no button `{name}` to click")).help(help()))?
                .frame
                .center(view)
        };
        self.bench.borrow_mut().input.pointer = (center / view - 0.5) * Vec2::new(2.0, -2.0);
        self.tap(&crate::tick::CLICK.into(), 1.0)
    }

    pub(crate) fn replay(&self, path: &str, ticks: Option<u64>) -> Result<()> {
        let (content, lab) = (self.content(), self.lab()?);
        if self.world.borrow().created() > 0 || self.world.borrow().clock.ticks > 0 || !self.bench.borrow().declared {
            return Err(
                Diagnostic::error("a replay needs a new game").help("call it first, in a test or in `beforeEach`")
            );
        }
        let path = if path.starts_with("tests/") || path.starts_with("assets/") {
            path.to_owned()
        } else {
            format!("tests/{path}")
        };
        let Some(mut replay) = self.bench.borrow_mut().replay.take() else {
            self.bench.borrow_mut().wanted_replay = Some(read_whole(&path, &content)?);
            return Err(Diagnostic::error("the test starts again, with the replay's seed"));
        };
        replay.warnings(&content).iter().for_each(|warning| self.options.console.tell(warning));
        let scene = replay.scene().map_or_else(|| content.start_scene(), |name| Ok(Some(content.scene_named(name))))?;
        self.drive(|| self.enter(scene.as_ref()))??;

        let length = ticks.unwrap_or(u64::MAX).min(replay.ticks());
        let mut rewrite = (lab.updates && length == replay.ticks()).then(|| Recorder::start(self, replay.scene()));
        for _ in 0..length {
            self.drive(|| self.tick(replay.prepare_tick(self)))?;
            match &mut rewrite {
                Some((recorder, text)) => text.extend(recorder.note_tick(self)),
                None => replay.check(self)?,
            }
        }
        if let Some(text) = rewrite.map(|(mut recorder, text)| text + &recorder.finish(self))
            && *content.main().bytes(&path)? != *text.as_bytes()
        {
            self.update_reference(&path, text.as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn update_reference(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let written = self.content().main().write_for_test(path, bytes)?;
        self.options.console.tell(&Diagnostic::new(Severity::Note, format!("updated {written}")));
        Ok(())
    }
}
