//! Writing what has been played as a replay.
//!
//! A recording hashes the world in every tick, which would cost more than the whole history does. So the game is played
//! once more from its start, in a game of its own, and that one is recorded.

use std::rc::Rc;
use std::time::Duration;

use orrery_content::{Diagnostic, Result};

use super::Noted;
use super::inputs::InputLog;
use crate::game::replay::Recorder;
use crate::game::{Game, Options};
use crate::host::Host;

/// A replay that is being made.
pub struct ReplayExport {
    game: Rc<Game>,
    inputs: InputLog,
    /// The interventions that are yet to come, the last first.
    noted: Vec<Noted>,
    /// The last tick of the replay.
    pub end: u64,
    recorder: Recorder,
    text: String,
}

impl Game {
    /// Starts to make a replay of all that has been played, up to the last tick.
    pub fn export_replay(&self) -> Result<ReplayExport> {
        let too_long =
            || Diagnostic::error("the history no longer reaches the game's start").help("run the game with --record");
        let timeline = self.history().ok_or_else(too_long)?;
        let (beginning, machine) = (timeline.beginning.as_ref().ok_or_else(too_long)?, &self.play.machine);
        let (storage, slots) = (Rc::new(machine.storage.initial_values()), Rc::new(machine.slots.earlier().clone()));
        let host = Host { storage, slots, ..machine.host.isolated() };
        let options = Options { host, keeps_history: false, observer: None, ..beginning.options.clone() };
        let game = Game::start(&beginning.content, options, &beginning.opening)?;
        let (recorder, text) = Recorder::start(&game, &beginning.opening);
        let noted = timeline.noted.iter().rev().cloned().collect();
        Ok(ReplayExport { game, inputs: timeline.inputs.clone(), noted, end: timeline.end, recorder, text })
    }
}

impl ReplayExport {
    /// Returns how many ticks are done.
    pub fn progress(&self) -> u64 {
        self.game.ticks_run()
    }

    /// Works for about so long. Returns the replay's text once that is whole.
    pub fn advance(&mut self, patience: Duration) -> Option<String> {
        let clock = self.game.play.machine.host.clock.clone();
        let started = clock.wall_time();
        for tick in self.progress() + 1..=self.end {
            while let Some(noted) = self.noted.pop_if(|noted| noted.tick == tick) {
                self.game.apply(noted.intervention).ok();
            }
            self.game.run_tick(self.inputs.at(tick).unwrap_or_default());
            self.text.extend(self.recorder.note_tick(&self.game));
            if clock.wall_time() - started > patience {
                return None;
            }
        }
        Some(std::mem::take(&mut self.text) + &self.recorder.finish(&self.game))
    }
}
