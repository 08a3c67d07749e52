//! From the window's events to a tick's input.

use std::collections::{BTreeSet, VecDeque};

use glam::Vec2;
use miniquad::{KeyCode, MouseButton};
use orrery_content::{Actions, button_named};
use orrery_sim::Input;

use super::pads::{self, Pads};

/// The most presses and releases of one button that may wait for a tick. A spun wheel would otherwise play on for
/// seconds.
const MAX_WAITING: usize = 8;

#[derive(Default)]
pub struct Controls {
    down: BTreeSet<&'static str>,
    /// The presses and releases that no tick has seen yet. A tick takes one change of each button, so that even the
    /// quickest tap is seen.
    changes: VecDeque<(&'static str, bool)>,
    /// Where the pointer is, in pixels from the top left.
    pointer: Option<Vec2>,
    /// The mouse's motions since the last tick.
    motions: Vec<Vec2>,
    pads: Pads,
}

impl Controls {
    pub fn key(&mut self, key: KeyCode, is_down: bool) {
        if let Some(button) = key_name(key) {
            self.change(button, is_down);
        }
    }

    pub fn mouse_button(&mut self, button: MouseButton, is_down: bool) {
        match button {
            MouseButton::Left => self.change("mouse:left", is_down),
            MouseButton::Right => self.change("mouse:right", is_down),
            MouseButton::Middle => self.change("mouse:middle", is_down),
            MouseButton::Unknown => {}
        }
    }

    pub fn wheel(&mut self, up: f32) {
        if up != 0.0 {
            let button = if up > 0.0 { "mouse:wheelUp" } else { "mouse:wheelDown" };
            self.change(button, true);
            self.change(button, false);
        }
    }

    pub fn point_at(&mut self, x: f32, y: f32) {
        self.pointer = Some(Vec2::new(x, y));
    }

    /// Notes a motion of the mouse, in pixels to the right and down.
    pub fn move_by(&mut self, x: f32, y: f32) {
        self.motions.push(Vec2::new(x, -y));
    }

    pub fn pad(&mut self, event: pads::PadEvent) {
        for (button, is_down) in self.pads.apply(event) {
            self.change(button, is_down);
        }
    }

    pub fn release_all(&mut self) {
        self.pads = Pads::default();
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
        let pointer = self.pointer.map_or(Vec2::ZERO, |pixel| (pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0));
        Input {
            actions: actions
                .evaluate(|control| self.pads.axis(control).unwrap_or_else(|| self.is_down(control).into())),
            pointer: pointer.clamp(-Vec2::ONE, Vec2::ONE),
            motion: whole_motion(&std::mem::take(&mut self.motions)),
            aspect: size.x / size.y,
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

/// Adds up the mouse's motions. X11 tells miniquad of each motion once for the mouse, once for the pointer, and once
/// more while that is held.
fn whole_motion(motions: &[Vec2]) -> Vec2 {
    let is_x11 = cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty());
    if is_x11 { without_copies(motions) } else { motions.iter().sum() }
}

fn without_copies(motions: &[Vec2]) -> Vec2 {
    let repeats = |copies: &usize| motions.chunk_by(|a, b| a == b).all(|run| run.len().is_multiple_of(*copies));
    motions.iter().step_by([3, 2].into_iter().find(repeats).unwrap_or(1)).sum()
}

/// Packs name most keys as miniquad does.
fn key_name(key: KeyCode) -> Option<&'static str> {
    let name = match key {
        KeyCode::KpEnter => "enter".to_owned(),
        KeyCode::GraveAccent => "grave".to_owned(),
        _ => format!("{key:?}").replace("Key", "").replace("Kp", "numpad").replace("Control", "Ctrl"),
    };
    button_named(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn downs(controls: &mut Controls, button: &str, ticks: usize) -> Vec<bool> {
        let mut tick = || {
            controls.next_input(&Actions::default(), (200, 100));
            controls.is_down(button)
        };
        (0..ticks).map(|_| tick()).collect()
    }

    #[test]
    fn keys_have_the_names_that_packs_bind() {
        let keys = [
            KeyCode::A,
            KeyCode::Key7,
            KeyCode::Kp3,
            KeyCode::F12,
            KeyCode::LeftControl,
            KeyCode::PageUp,
            KeyCode::GraveAccent,
        ];
        assert_eq!(keys.map(|key| key_name(key).unwrap()), ["a", "7", "numpad3", "f12", "leftCtrl", "pageUp", "grave"]);
        assert_eq!(key_name(KeyCode::Unknown), None);
    }

    #[test]
    fn a_motion_that_is_told_two_or_three_times_counts_once() {
        for copies in 1..=3 {
            let motions: Vec<_> = [Vec2::X, Vec2::X, Vec2::Y].into_iter().flat_map(|it| vec![it; copies]).collect();
            assert_eq!(without_copies(&motions), Vec2::new(2.0, 1.0));
        }
    }

    #[test]
    fn two_taps_between_ticks_are_both_seen() {
        let mut controls = Controls::default();
        for is_down in [true, false, true, false] {
            controls.key(KeyCode::Space, is_down);
        }
        assert_eq!(downs(&mut controls, "space", 5), [true, false, true, false, false]);
    }

    #[test]
    fn a_repeating_key_is_released_at_once() {
        let mut controls = Controls::default();
        for is_down in [true, true, true, false] {
            controls.key(KeyCode::RightShift, is_down);
        }
        assert_eq!(downs(&mut controls, "shift", 2), [true, false]);
    }

    #[test]
    fn the_pointer_runs_from_minus_one_to_one_with_y_up() {
        let mut controls = Controls::default();
        controls.point_at(150.0, 0.0);
        let input = controls.next_input(&Actions::default(), (200, 100));
        assert_eq!((input.pointer, input.aspect), (Vec2::new(0.5, 1.0), 2.0));
    }
}
