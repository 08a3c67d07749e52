//! Letting the game play from within a test.

use std::cell::Cell;
use std::mem::take;
use std::rc::Rc;

use glam::Vec2;
use mlua::AnyUserData;
use orrery_content::{Content, Diagnostic, Result, Severity, Text, format_number, suggest};
use orrery_sim::hud::{from_units, view_size};
use orrery_sim::{Device, Input, InputSource, MAX_TOUCHES, Touch};

use super::test_game::TestGame;
use crate::game::replay::{Recorder, Replay};
use crate::game::snapshot::Snapshot;
use crate::game::tick::CLICK;
use crate::vm::errors;

/// The most ticks that a test may run, which is over four hours of play. It ends an endless loop at the same place on
/// every machine.
const MAX_TICKS: u64 = 1_000_000;

const MAX_SNAPSHOT_BYTES: usize = 1 << 30;

/// A snapshot that a test holds, with the input that it was holding.
struct TestSnapshot {
    snapshot: Snapshot,
    input: Input,
    /// The bytes of all the test's snapshots.
    held: Rc<Cell<usize>>,
}

impl Drop for TestSnapshot {
    fn drop(&mut self) {
        self.held.update(|bytes| bytes - self.snapshot.bytes);
    }
}

/// Reads a replay, and refuses one that is cut off. That would pass without having played what it was made to test.
fn read_whole(path: &str, content: &Content) -> Result<Replay> {
    let replay = Replay::read(path, &content.main().bytes(path)?, content)?;
    if replay.is_whole() {
        return Ok(replay);
    }
    let error = Diagnostic::error(format!("`{path}` is cut off after tick {}", replay.ticks()));
    Err(error
        .help("get a whole copy; or, to keep what is left, run the game with --replay OLD --record NEW --headless"))
}

impl TestGame {
    /// Lets the game play for a while, each of its calls with a time limit of its own.
    pub fn drive<T>(&self, play: impl FnOnce() -> T) -> Result<T> {
        if self.play.vm.needs_native_code() {
            return Err(Diagnostic::error("the test starts again, as native code"));
        }
        if let Some(limit) =
            self.state.borrow().clock.as_ref().and_then(|it| it.limit_if_passed(&*self.play.machine.host.clock))
        {
            let error = Diagnostic::error(format!(
                "the test ran for over {} s, and was stopped",
                format_number(limit.as_secs_f64())
            ));
            return Err(error.help("give it more seconds, as in it(name, body, 300), or use --timeout"));
        }
        if self.play.is_nested() || std::mem::replace(&mut self.state.borrow_mut().driving, true) {
            return Err(Diagnostic::error("it was called from within the game")
                .help("call it from the test itself, not from a handler or a task"));
        }
        let result = self.play.vm.outside_calls(play);
        self.state.borrow_mut().driving = false;
        Ok(result)
    }

    /// Keeps what the test's own code has done to the game, if there is a history.
    pub fn mark_history(&self) -> Result<()> {
        if self.game.keeps_history() { self.drive(|| self.game.keep_moment()) } else { Ok(()) }
    }

    pub fn step(&self, ticks: u64) -> Result<()> {
        self.mark_history().and_then(|()| self.step_on(ticks))
    }

    /// Runs ticks after ones that the test has only looked at.
    pub fn step_on(&self, ticks: u64) -> Result<()> {
        (0..ticks).try_for_each(|_| {
            if self.game.ticks_run() >= MAX_TICKS {
                let error = Diagnostic::error("the test has run for 1,000,000 ticks, and was stopped");
                return Err(error.help("look for a loop that waits for something which never happens"));
            }
            let input = {
                // Motion, text and presses last for one tick.
                let held = &mut self.state.borrow_mut().input;
                let (motion, text, pressed) = (take(&mut held.motion), take(&mut held.text), take(&mut held.pressed));
                Input { motion, text, pressed, ..held.clone() }
            };
            self.drive(|| self.game.tick(input))
        })
    }

    pub fn hold(&self, action: &Text, value: f32, source: InputSource) -> Result<()> {
        let input = &self.play.state.world.borrow().input;
        let device =
            if source == InputSource::Anyone { Some(Device::Keyboard) } else { input.devices_of(source).next() };
        let device = device.ok_or_else(|| {
            Diagnostic::error("that player has no device").help("give them one with input.setPlayers")
        })?;
        self.state.borrow_mut().input.actions.entry(device).or_default().insert(action.clone(), value);
        Ok(())
    }

    /// Puts a finger down, moves it or, with no position, lifts it.
    pub fn touch(&self, id: u32, position: Option<Vec2>) -> Result<()> {
        let touches = &mut self.state.borrow_mut().input.touches;
        match (touches.iter().position(|touch| touch.id == id), position) {
            (Some(index), Some(position)) => touches[index].position = position,
            (Some(index), None) => drop(touches.remove(index)),
            (None, Some(position)) if touches.len() < MAX_TOUCHES => touches.push(Touch { id, position }),
            (None, Some(_)) => {
                return Err(Diagnostic::error(format!("{MAX_TOUCHES} fingers are down already")).help("lift one"));
            }
            (None, None) => {}
        }
        Ok(())
    }

    pub fn tap(&self, action: &Text, value: f32, source: InputSource) -> Result<()> {
        [value, 0.0].into_iter().try_for_each(|value| {
            self.hold(action, value, source)?;
            self.step(1)
        })
    }

    pub fn click(&self, name: &str) -> Result<()> {
        let view = view_size(self.state.borrow().input.aspect);
        let find = || {
            let hud = &self.play.state.world.borrow().hud;
            let help = || suggest(name, hud.reachable().map(|button| &button.label));
            let button = hud.reachable().find(|button| *button.label == *name || *button.id == *name);
            let button = button
                .ok_or_else(|| Diagnostic::error(format!("the HUD has no button `{name}` to click")).help(help()))?;
            Result::<_>::Ok((button.id.clone(), hud.visible_part_of(button, view)))
        };
        // A button that gets the focus is scrolled into sight.
        if let (id, None) = find()? {
            self.play.state.world.borrow_mut().hud.focus = Some(id);
            self.step(1)?;
        }
        let hidden =
            || Diagnostic::error(format!("the button `{name}` is outside its area")).help("let the area scroll");
        let [least, most] = find()?.1.ok_or_else(hidden)?;
        self.state.borrow_mut().input.pointer = from_units(least.midpoint(most), view);
        self.tap(&CLICK.into(), 1.0, InputSource::Anyone)
    }

    pub fn snapshot(&self) -> Result<AnyUserData> {
        let (input, held) = (self.state.borrow().input.clone(), self.state.borrow().snapshot_bytes.clone());
        let snapshot = self.drive(|| self.game.snapshot(true))??;
        // The collector cannot see how large a snapshot is.
        self.play.vm.collect_as_if_allocated(snapshot.bytes);
        if held.get() + snapshot.bytes > MAX_SNAPSHOT_BYTES
            && self.play.vm.lua.gc_collect().is_ok()
            && held.get() + snapshot.bytes > MAX_SNAPSHOT_BYTES
        {
            return Err(Diagnostic::error("the test holds over 1 GiB of snapshots")
                .help("keep only those that it will restore"));
        }
        held.update(|bytes| bytes + snapshot.bytes);
        self.play.vm.lua.create_any_userdata(TestSnapshot { snapshot, input, held }).map_err(errors::internal)
    }

    pub fn restore(&self, snapshot: &AnyUserData) -> Result<()> {
        let wrong = |_| Diagnostic::error("that is not a snapshot").help("pass what sim.snapshot returned");
        let TestSnapshot { snapshot, input, .. } = &*snapshot.borrow::<TestSnapshot>().map_err(wrong)?;
        self.drive(|| self.game.restore(snapshot))??;
        self.state.borrow_mut().input = input.clone();
        Ok(())
    }

    pub fn replay(&self, path: &str, ticks: Option<u64>) -> Result<()> {
        let (content, setup) = (self.play.packs.content(), self.setup()?);
        if self.play.state.world.borrow().objects.created() > 0
            || self.play.state.world.borrow().clock.ticks > 0
            || !self.state.borrow().declared
        {
            return Err(
                Diagnostic::error("a replay needs a new game").help("call it first, in a test or in `beforeEach`")
            );
        }
        let path = if path.starts_with("tests/") || path.starts_with("assets/") {
            path.to_owned()
        } else {
            format!("tests/{path}")
        };
        let Some(mut replay) = self.state.borrow_mut().replay.take() else {
            self.state.borrow_mut().wanted_replay = Some(read_whole(&path, &content)?);
            return Err(Diagnostic::error("the test starts again, with the replay's seed"));
        };
        replay.warnings(&content).iter().for_each(|warning| self.play.machine.host.console.log(warning));
        self.drive(|| self.game.open(&replay.opening()))??;

        self.mark_history()?;
        let length = ticks.unwrap_or(u64::MAX).min(replay.ticks());
        let mut rewrite =
            (setup.updates && length == replay.ticks()).then(|| Recorder::start(&self.game, &replay.opening()));
        for _ in 0..length {
            self.drive(|| self.game.tick(replay.prepare_tick(&self.game)))?;
            match &mut rewrite {
                Some((recorder, text)) => text.extend(recorder.note_tick(&self.game)),
                None => replay.check(&self.game)?,
            }
        }
        if let Some(text) = rewrite.map(|(mut recorder, text)| text + &recorder.finish(&self.game))
            && *content.main().bytes(&path)? != *text.as_bytes()
        {
            self.update_reference(&path, text.as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn update_reference(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let written = self.play.packs.content().main().write_for_test(path, bytes)?;
        self.play.machine.host.console.log(&Diagnostic::new(Severity::Note, format!("updated {written}")));
        Ok(())
    }
}
