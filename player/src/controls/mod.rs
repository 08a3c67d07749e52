//! From the events of keys, mice, fingers and pads to a tick's input.
//!
//! It uses no other module of this crate.

mod fingers;
mod keys;
mod pads;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, VecDeque};

use glam::Vec2;
use orrery_content::Actions;
use orrery_sim::Input;

use self::fingers::Fingers;
pub use self::keys::key_at;
pub use self::pads::PadEvent;
use self::pads::Pads;

/// The most presses and releases of one button that may wait for a tick. A spun wheel would otherwise play on for
/// seconds.
const MAX_WAITING: usize = 8;
/// How far a trackpad scrolls for one notch of a wheel, in points.
pub const POINTS_PER_NOTCH: f32 = 100.0;

/// Something that the player did. Places are from the view's top left, in the units of its size.
#[derive(Clone, Copy, Debug)]
pub enum InputEvent {
    /// A key or a button of the mouse, as packs name it, and whether it went down.
    Button(&'static str, bool),
    Pointer(Vec2),
    /// A motion of the mouse itself, to the right and down. It goes on at the edge of the screen.
    Motion(Vec2),
    /// A turn of the wheel upward, in notches. A trackpad gives parts of one.
    Wheel(f32),
    /// The system's number for a finger, and where that is, or None as it is lifted.
    Touch(u64, Option<Vec2>),
    Pad(PadEvent),
    Focus(bool),
}

#[derive(Default)]
pub(crate) struct Controls {
    down: BTreeSet<&'static str>,
    /// The presses and releases that no tick has seen yet. A tick takes one change of each button, so that even the
    /// quickest tap is seen.
    changes: VecDeque<(&'static str, bool)>,
    pointer: Option<Vec2>,
    /// The mouse's motion since the last tick.
    motion: Vec2,
    /// The part of a notch that the wheel has turned since its last press.
    wheel: f32,
    fingers: Fingers,
    pads: Pads,
    pub is_unfocused: bool,
    /// Whether the focus was lost since the last tick. A hidden page runs no tick until it has the focus again.
    has_lost_focus: bool,
}

impl Controls {
    pub fn handle_event(&mut self, event: InputEvent) {
        match event {
            InputEvent::Button(button, is_down) => self.change(button, is_down),
            InputEvent::Pointer(place) => self.pointer = Some(place),
            InputEvent::Motion(_) | InputEvent::Pad(PadEvent::Moved(..)) if self.is_unfocused => {}
            InputEvent::Motion(motion) => self.motion += motion * Vec2::new(1.0, -1.0),
            InputEvent::Wheel(notches) => self.turn_wheel(notches),
            InputEvent::Touch(finger, place) => self.fingers.put(finger, place),
            InputEvent::Pad(event) => {
                for (button, is_down) in self.pads.apply(event) {
                    self.change(button, is_down);
                }
            }
            InputEvent::Focus(true) => self.is_unfocused = false,
            // No key is reported to come up after this.
            InputEvent::Focus(false) => {
                (self.is_unfocused, self.has_lost_focus) = (true, true);
                self.release_all();
            }
        }
    }

    fn turn_wheel(&mut self, notches: f32) {
        // A turn the other way starts afresh.
        let turned = notches + if notches * self.wheel > 0.0 { self.wheel } else { 0.0 };
        let button = if turned > 0.0 { "mouse:wheelUp" } else { "mouse:wheelDown" };
        for _ in 0..(turned.abs() as usize).min(MAX_WAITING) {
            self.change(button, true);
            self.change(button, false);
        }
        self.wheel = turned.fract();
    }

    pub fn release_all(&mut self) {
        (self.pads, self.fingers) = Default::default();
        self.changes.clear();
        self.down.clear();
    }

    pub fn next_input(&mut self, actions: &Actions, (width, height): (u32, u32)) -> Input {
        let mut changed = BTreeSet::new();
        self.changes.retain(|&(button, is_down)| {
            let is_first = changed.insert(button);
            if is_first && is_down {
                self.down.insert(button);
            } else if is_first {
                self.down.remove(button);
            }
            !is_first
        });
        let size = Vec2::new(width as f32, height as f32);
        let in_view = |pixel: Vec2| ((pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0)).clamp(-Vec2::ONE, Vec2::ONE);
        Input {
            actions: actions
                .evaluate(|control| self.pads.axis(control).unwrap_or_else(|| self.is_down(control).into())),
            pointer: self.pointer.map_or(Vec2::ZERO, in_view),
            motion: std::mem::take(&mut self.motion),
            aspect: size.x / size.y,
            touches: self.fingers.next_touches(in_view),
            has_focus: !(std::mem::take(&mut self.has_lost_focus) || self.is_unfocused),
        }
    }

    fn is_down(&self, button: &str) -> bool {
        let sides = match button {
            "shift" => ["leftShift", "rightShift"],
            "ctrl" => ["leftCtrl", "rightCtrl"],
            "alt" => ["leftAlt", "rightAlt"],
            _ => [button; 2],
        };
        sides.iter().any(|side| self.down.contains(side))
    }

    fn change(&mut self, button: &'static str, is_down: bool) {
        let waiting: Vec<_> = self.changes.iter().filter(|(changed, _)| *changed == button).collect();
        let will_be_down = waiting.last().map_or(self.down.contains(button), |(_, is_down)| *is_down);
        // A held key repeats its press.
        if is_down != will_be_down && (!is_down || waiting.len() < MAX_WAITING) {
            self.changes.push_back((button, is_down));
        }
    }
}
