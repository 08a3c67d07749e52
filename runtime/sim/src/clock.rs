//! Ticks, and the seconds that they stand for.

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

/// Returns the nearest whole number of ticks. Negative times give 0.
pub fn ticks_in(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}

/// The world's time, counted in ticks so that it never drifts.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldClock {
    /// Ticks begun, paused or not.
    pub ticks: u64,
    /// Ticks begun while not paused.
    pub played: u64,
    pub paused: bool,
}

impl WorldClock {
    pub(crate) fn advance(&mut self) {
        self.ticks += 1;
        self.played += u64::from(!self.paused);
    }

    pub fn seconds_played(&self) -> f64 {
        self.played as f64 / f64::from(TICKS_PER_SECOND)
    }
}
