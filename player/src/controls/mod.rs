//! From the events of keys, mice, fingers and pads to a tick's input.
//!
//! It uses no other module of this crate.

mod buttons;
mod fingers;
mod keys;
mod pads;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use glam::Vec2;
use orrery_content::Actions;
use orrery_sim::{Device, Input, MAX_PLAYERS};

use self::buttons::{Buttons, MAX_WAITING};
use self::fingers::Fingers;
pub use self::keys::{editing_code, key_at};
use self::pads::Pad;
pub use self::pads::PadEvent;

/// The most bytes of text that may wait for a tick.
const MAX_TEXT: usize = 10_000;
/// The keys that still work actions while a text field has the focus, since they lead out of it.
const KEYS_BESIDE_TYPING: [&str; 6] = ["escape", "tab", "up", "down", "pageUp", "pageDown"];
/// How far a trackpad scrolls for one notch of a wheel, in points.
pub const POINTS_PER_NOTCH: f32 = 100.0;

/// Something that the player did. Places are from the view's top left, in the units of its size.
#[derive(Clone, Copy, Debug)]
pub enum InputEvent {
    /// A key or a button of the mouse, as packs name it, and whether it went down.
    Button(&'static str, bool),
    /// A character, by the player's layout, or a code from [`editing_code`]. A held key repeats it.
    Typed(char),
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
    /// The keys and the mouse's buttons.
    buttons: Buttons,
    /// Whether a text field has the focus.
    pub is_typing: bool,
    /// What has been typed since the last tick, and what has been pressed on pads.
    text: String,
    pressed: Vec<String>,
    pointer: Option<Vec2>,
    /// The mouse's motion since the last tick.
    motion: Vec2,
    /// The part of a notch that the wheel has turned since its last press.
    wheel: f32,
    fingers: Fingers,
    /// The pads by their numbers, from 1. A pad gets the lowest that is free when it is first used.
    pads: BTreeMap<usize, Pad>,
    pub is_unfocused: bool,
    /// Whether the focus was lost since the last tick. A hidden page runs no tick until it has the focus again.
    has_lost_focus: bool,
}

impl Controls {
    pub fn handle_event(&mut self, event: InputEvent) {
        match event {
            InputEvent::Button(key, true)
                if self.is_typing && !key.contains(':') && !KEYS_BESIDE_TYPING.contains(&key) => {}
            InputEvent::Button(button, is_down) => self.buttons.change(button, is_down),
            InputEvent::Typed(character) => {
                self.text.extend((self.text.len() < MAX_TEXT).then_some(character));
            }
            InputEvent::Pointer(place) => self.pointer = Some(place),
            InputEvent::Motion(_) | InputEvent::Pad(PadEvent::Moved(..)) if self.is_unfocused => {}
            InputEvent::Motion(motion) => self.motion += motion * Vec2::new(1.0, -1.0),
            InputEvent::Wheel(notches) => self.turn_wheel(notches),
            InputEvent::Touch(finger, place) => self.fingers.put(finger, place),
            InputEvent::Pad(PadEvent::Moved(id, control, value)) => {
                let known = self.pads.iter().find(|(_, pad)| pad.system_id == id).map(|(&number, _)| number);
                // A pad that lies on the table is no player, though its sticks may be a little off.
                let free =
                    (1..=MAX_PLAYERS).find(|number| !self.pads.contains_key(number)).filter(|_| value.abs() > 0.15);
                if let Some(number) = known.or(free) {
                    let pressed = self.pads.entry(number).or_insert_with(|| Pad::new(id)).apply(control, value);
                    self.pressed.extend(pressed.filter(|_| self.pressed.len() < MAX_WAITING));
                }
            }
            InputEvent::Pad(PadEvent::Unplugged(id)) => self.pads.retain(|_, pad| pad.system_id != id),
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
            self.buttons.change(button, true);
            self.buttons.change(button, false);
        }
        self.wheel = turned.fract();
    }

    pub fn release_all(&mut self) {
        (self.buttons, self.fingers, self.text, self.pressed) = Default::default();
        self.pads.values_mut().for_each(|pad| *pad = Pad::new(pad.system_id));
    }

    pub fn next_input(&mut self, actions: &Actions, (width, height): (u32, u32)) -> Input {
        let pressed = self.buttons.advance().into_iter().map(String::from).chain(self.pressed.drain(..)).collect();
        let keys = |share| actions.evaluate(share, |button| self.buttons.is_down(button).into());
        let shares = (1..=actions.share_count()).map(|share| (Device::Share(share), keys(share)));
        let mut values: BTreeMap<_, _> =
            shares.chain([(Device::Keyboard, keys(0))]).filter(|(_, it)| !it.is_empty()).collect();
        for (&number, pad) in &mut self.pads {
            pad.buttons.advance();
            values.insert(Device::Pad(number), actions.evaluate(0, |control| pad.value(control)));
        }
        let size = Vec2::new(width as f32, height as f32);
        let in_view = |pixel: Vec2| ((pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0)).clamp(-Vec2::ONE, Vec2::ONE);
        Input {
            actions: values,
            text: std::mem::take(&mut self.text),
            pressed,
            pointer: self.pointer.map_or(Vec2::ZERO, in_view),
            motion: std::mem::take(&mut self.motion),
            aspect: size.x / size.y,
            touches: self.fingers.next_touches(in_view),
            has_focus: !(std::mem::take(&mut self.has_lost_focus) || self.is_unfocused),
        }
    }
}
