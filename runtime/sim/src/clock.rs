//! Ticks, and the seconds that they stand for.

use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// Time that is slowed or hastened is counted in so many parts of a tick.
pub const PARTS_PER_TICK: u64 = 1_000_000;

/// Returns the nearest whole number of ticks. Negative times give 0.
pub fn ticks_in(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}

/// The world's time, counted in whole numbers so that it never drifts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WorldClock {
    /// Ticks begun, paused or not.
    pub ticks: u64,
    /// Ticks begun while not paused.
    pub played: u64,
    /// The time that has been played, with its scale, in parts of a tick.
    pub parts_played: u64,
    pub paused: bool,
    /// How fast time runs in this tick, and how fast it will from the next one on.
    pub scale: f64,
    pub next_scale: f64,
    /// Whether the script that is running is one that the time scale does not slow.
    pub keeps_real_time: bool,
}

impl Default for WorldClock {
    fn default() -> Self {
        Self {
            ticks: 0,
            played: 0,
            parts_played: 0,
            paused: false,
            scale: 1.0,
            next_scale: 1.0,
            keeps_real_time: false,
        }
    }
}

impl WorldClock {
    pub const SCALES: std::ops::RangeInclusive<f64> = 0.01..=4.0;

    /// Says whether a clock that has been read is one that a game could have had.
    pub(crate) fn is_sound(&self) -> bool {
        [self.scale, self.next_scale].iter().all(|scale| Self::SCALES.contains(scale))
            && self.ticks.max(self.played).max(self.parts_played / PARTS_PER_TICK) < 1 << 40
    }

    pub(crate) fn advance(&mut self) {
        self.scale = self.next_scale;
        self.ticks += 1;
        self.played += u64::from(!self.paused);
        self.parts_played += if self.paused { 0 } else { self.step_parts() };
    }

    /// Returns how far this tick takes the world, in parts of a tick. It is rounded up, so that three ticks at a third
    /// of the speed make a whole one.
    pub fn step_parts(&self) -> u64 {
        (self.scale * PARTS_PER_TICK as f64 - 1e-6).ceil() as u64
    }

    /// Returns how far this tick takes the world, in seconds.
    pub fn step_seconds(&self) -> f64 {
        TICK_SECONDS * self.scale
    }

    /// Returns the length of this tick for the script that is running, in seconds.
    pub fn script_seconds(&self) -> f64 {
        if self.keeps_real_time { TICK_SECONDS } else { self.step_seconds() }
    }

    pub fn seconds_played(&self) -> f64 {
        self.parts_played as f64 / PARTS_PER_TICK as f64 / f64::from(TICKS_PER_SECOND)
    }
}
