//! Playing a game with no player, to find its faults.
//!
//! A run presses and clicks at random. It keeps a snapshot wherever it has reached something new, and goes on from
//! those. What it finds is then cut down to the least input that still shows it. All of this repeats for a seed.

mod player;
mod search;
mod shrinking;
mod subject;

use orrery_content::{Content, Result};

use self::subject::{Step, Subject};
use super::testing::Coverage;
use crate::game::replay::Recorder;
use crate::game::{Game, Opening, Options};
use crate::host::Host;

/// A fault, with the input that led to it.
#[derive(Clone)]
pub struct Sighting {
    /// It is the same for every sighting of one fault: its file and line, if it has them.
    pub fault: String,
    /// The error, as it would be shown.
    pub report: String,
    seed: u64,
    steps: Vec<Step>,
}

/// What one run has found.
pub struct Exploration {
    /// The quickest sighting of each fault.
    pub sightings: Vec<Sighting>,
    /// It has every script of every pack, but for their tests.
    pub coverage: Coverage,
}

/// Plays for so many ticks in all. `on_progress` is given the ticks since its last call, and the name of each fault as
/// that is first seen.
pub fn explore(
    content: &Content,
    host: &Host,
    (seed, ticks): (u64, u64),
    on_progress: &dyn Fn(u64, Option<&str>),
) -> Result<Exploration> {
    search::run(&mut Subject::start(content, host, seed, true)?, ticks, on_progress)
}

impl Sighting {
    pub fn ticks(&self) -> u64 {
        subject::length_of(&self.steps)
    }

    /// Returns a sighting of the same fault, with as little time and input as could be found to show it.
    pub fn shrunk(&self, content: &Content, host: &Host) -> Result<Self> {
        shrinking::shrink(&mut Subject::start(content, host, self.seed, false)?, self.clone())
    }

    /// Returns the text of a replay that ends with the fault.
    pub fn replay(&self, content: &Content, host: &Host) -> Result<String> {
        let opening = Opening::default();
        let game = Game::start(content, Options { seed: self.seed, ..subject::options(host) }, &opening)?;
        let (mut recorder, mut text) = Recorder::start(&game, &opening);
        for input in self.steps.iter().flat_map(Step::inputs) {
            game.tick(input);
            text.extend(recorder.note_tick(&game));
        }
        Ok(text + &recorder.finish(&game))
    }
}
