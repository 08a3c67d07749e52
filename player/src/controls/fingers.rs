//! The fingers on a touch screen.

use glam::Vec2;
use orrery_sim::{MAX_TOUCHES, Touch};

struct TrackedFinger {
    /// The system's number for the finger, or None once it has been lifted. Systems use their numbers again at once.
    system_id: Option<u64>,
    id: u32,
    place: Vec2,
    /// Where the finger came down, until a tick has seen it there. Even the quickest tap lasts for one tick.
    landing: Option<Vec2>,
}

#[derive(Default)]
pub(super) struct Fingers {
    tracked: Vec<TrackedFinger>,
    last_id: u32,
}

impl Fingers {
    /// Puts a finger down, moves it or, with no place, lifts it.
    pub fn put(&mut self, system_id: u64, place: Option<Vec2>) {
        let has_room = self.tracked.len() < MAX_TOUCHES;
        match (self.tracked.iter_mut().find(|finger| finger.system_id == Some(system_id)), place) {
            (Some(finger), Some(place)) => finger.place = place,
            (Some(finger), None) => finger.system_id = None,
            (None, Some(place)) if has_room => {
                self.last_id = self.last_id.wrapping_add(1);
                let (system_id, id) = (Some(system_id), self.last_id);
                self.tracked.push(TrackedFinger { system_id, id, place, landing: Some(place) });
            }
            (None, _) => {}
        }
    }

    /// Returns the touches for one tick. `in_view` converts from pixels.
    pub fn next_touches(&mut self, in_view: impl Fn(Vec2) -> Vec2) -> Vec<Touch> {
        let (mut touches, mut has_lifted) = (Vec::new(), false);
        self.tracked.retain_mut(|finger| {
            if finger.system_id.is_none() && finger.landing.is_none() {
                has_lifted = true;
                return false;
            }
            // A finger that came after a lift waits for a tick, so that two quick taps are two presses.
            let must_wait = has_lifted && finger.landing.is_some();
            if !must_wait {
                has_lifted |= finger.system_id.is_none();
                touches.push(Touch { id: finger.id, position: in_view(finger.landing.take().unwrap_or(finger.place)) });
            }
            true
        });
        touches
    }
}
