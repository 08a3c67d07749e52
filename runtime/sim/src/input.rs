//! The player's input, as one tick sees it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

/// The most fingers that are followed at once.
pub const MAX_TOUCHES: usize = 16;

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// A number that stays the same until the finger is lifted.
    pub id: u32,
    /// Where the finger is, from -1 to 1 across the view, +Y up.
    pub position: Vec2,
}

/// Everything from outside that one tick sees.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// The value, -1 to 1, of each action by its qualified name. An absent one is 0.
    pub actions: BTreeMap<Arc<str>, f32>,
    /// -1 to 1 across the view, +Y up.
    pub pointer: Vec2,
    /// How far the mouse has moved since the last tick, in pixels, +Y up.
    pub motion: Vec2,
    /// The view's width over its height.
    pub aspect: f32,
    /// The fingers on the screen, in the order in which they came down.
    pub touches: Vec<Touch>,
    /// Whether the game has the player's attention: its window has the focus, or its page is in view.
    pub has_focus: bool,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            actions: BTreeMap::new(),
            pointer: Vec2::ZERO,
            motion: Vec2::ZERO,
            aspect: 16.0 / 9.0,
            touches: Vec::new(),
            has_focus: true,
        }
    }
}

impl Input {
    pub fn value(&self, action: &str) -> f32 {
        self.actions.get(action).copied().unwrap_or(0.0)
    }

    pub fn is_down(&self, action: &str) -> bool {
        self.value(action) != 0.0
    }
}

/// This tick's input and the last one's, which together give presses and releases.
#[derive(Debug, Default)]
pub struct InputState {
    pub now: Input,
    before: Input,
}

impl InputState {
    pub(crate) fn advance(&mut self, input: Input) {
        self.before = std::mem::replace(&mut self.now, input);
    }

    /// Returns -1 or 1 in the tick in which an action passes half way in that direction; otherwise 0.
    pub fn nudge(&self, action: &str) -> f32 {
        let [now, before] = [&self.now, &self.before].map(|input| input.value(action).round());
        if now == before { 0.0 } else { now }
    }

    pub fn has_pointer_moved(&self) -> bool {
        self.now.pointer != self.before.pointer
    }

    pub fn was_pressed(&self, action: &str) -> bool {
        self.now.is_down(action) && !self.before.is_down(action)
    }

    pub fn was_released(&self, action: &str) -> bool {
        !self.now.is_down(action) && self.before.is_down(action)
    }
}
