//! The buttons of one device.

use std::collections::{BTreeSet, VecDeque};

/// The most presses and releases of one button that may wait for a tick. A spun wheel would otherwise play on for
/// seconds.
pub(super) const MAX_WAITING: usize = 8;

#[derive(Default)]
pub(super) struct Buttons {
    down: BTreeSet<&'static str>,
    /// The presses and releases that no tick has seen yet. A tick takes one change of each button, so that even the
    /// quickest tap is seen.
    changes: VecDeque<(&'static str, bool)>,
}

/// Returns the keys that a name stands for.
fn sides_of(button: &str) -> [&str; 2] {
    match button {
        "shift" => ["leftShift", "rightShift"],
        "ctrl" => ["leftCtrl", "rightCtrl"],
        "alt" => ["leftAlt", "rightAlt"],
        _ => [button; 2],
    }
}

impl Buttons {
    pub fn change(&mut self, button: &'static str, is_down: bool) {
        let waiting = self.changes.iter().filter(|(changed, _)| *changed == button).count();
        // A held key repeats its press.
        if is_down != self.will_be_down(button) && (!is_down || waiting < MAX_WAITING) {
            self.changes.push_back((button, is_down));
        }
    }

    /// Takes in one change of each button, and returns those that went down.
    pub fn advance(&mut self) -> Vec<&'static str> {
        let (mut changed, mut pressed) = (BTreeSet::new(), Vec::new());
        self.changes.retain(|&(button, is_down)| {
            let is_first = changed.insert(button);
            if is_first && is_down {
                self.down.insert(button);
                pressed.push(button);
            } else if is_first {
                self.down.remove(button);
            }
            !is_first
        });
        pressed
    }

    pub fn is_down(&self, button: &str) -> bool {
        sides_of(button).iter().any(|side| self.down.contains(side))
    }

    /// Says whether a button is down once all its changes have been taken in.
    fn will_be_down(&self, button: &str) -> bool {
        sides_of(button).iter().any(|side| {
            let last = self.changes.iter().rev().find(|(changed, _)| changed == side);
            last.map_or(self.down.contains(side), |(_, is_down)| *is_down)
        })
    }
}
