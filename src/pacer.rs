//! Keeps ticks in step with the clock.

use std::time::{Duration, Instant};

use orrery_sim::TICKS_PER_SECOND;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// Time beyond this is let go, so that after a stall the game slows for a moment and does not race.
const MAX_BACKLOG: Duration = Duration::from_millis(250);
/// Of catching up at one go: a game that cannot keep up must still be drawn.
const MAX_BURST: Duration = Duration::from_millis(50);

pub struct Pacer {
    /// When the next tick is due.
    next: Instant,
}

impl Pacer {
    pub fn start() -> Self {
        Self { next: Instant::now() }
    }

    /// Runs the ticks that are due, for as long as `tick` returns true.
    pub fn catch_up(&mut self, mut tick: impl FnMut() -> bool) {
        let now = Instant::now();
        self.next = self.next.max(now.checked_sub(MAX_BACKLOG).unwrap_or(now));
        while self.next <= now && now.elapsed() < MAX_BURST && tick() {
            self.next += TICK;
        }
    }

    pub fn until_next(&self) -> Duration {
        self.next.saturating_duration_since(Instant::now())
    }

    /// How far the present is from the last tick to the next, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (1.0 - self.until_next().div_duration_f32(TICK)).max(0.0)
    }
}
