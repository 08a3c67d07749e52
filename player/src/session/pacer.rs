//! Keeps ticks in step with the clock.

use std::rc::Rc;
use std::time::Duration;

use orrery_api::host::Clock;
use orrery_sim::TICKS_PER_SECOND;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// Time beyond this is let go, so that after a stall the game slows for a moment and does not race.
const MAX_BACKLOG: Duration = Duration::from_millis(250);
/// The longest time that is spent catching up at one go. A game that cannot keep up must still be drawn.
const MAX_BURST: Duration = Duration::from_millis(50);

pub struct Pacer {
    clock: Rc<dyn Clock>,
    /// The wall time at which the next tick is due.
    next: Duration,
}

impl Pacer {
    pub fn start(clock: Rc<dyn Clock>) -> Self {
        Self { next: clock.wall_time(), clock }
    }

    /// Runs the ticks that are due, for as long as `tick` returns true.
    pub fn catch_up(&mut self, mut tick: impl FnMut() -> bool) {
        let now = self.clock.wall_time();
        self.next = self.next.max(now.saturating_sub(MAX_BACKLOG));
        while self.next <= now && self.clock.wall_time() - now < MAX_BURST && tick() {
            self.next += TICK;
        }
    }

    pub fn until_next(&self) -> Duration {
        self.next.saturating_sub(self.clock.wall_time())
    }

    /// Returns how far the present is from the last tick to the next, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (1.0 - self.until_next().div_duration_f32(TICK)).max(0.0)
    }
}
