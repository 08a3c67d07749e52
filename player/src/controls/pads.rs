//! Gamepads. All that are plugged in act as one.

use std::collections::BTreeMap;

use glam::Vec2;

/// The share of a stick's or a trigger's travel that counts as rest.
const DEAD_ZONE: f32 = 0.18;
const STICKS: [[&str; 2]; 2] = [["pad:leftX", "pad:leftY"], ["pad:rightX", "pad:rightY"]];
const TRIGGERS: [&str; 2] = ["pad:leftTrigger", "pad:rightTrigger"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    /// A pad's number, a control as packs name it, and its value: from -1 for a stick, with +Y up, and else from 0.
    Moved(usize, &'static str, f32),
    Unplugged(usize),
}

#[derive(Default)]
pub(super) struct Pads(BTreeMap<(usize, &'static str), f32>);

impl Pads {
    /// Returns the buttons that it touched, each with whether it is now down on any pad.
    pub fn apply(&mut self, event: PadEvent) -> Vec<(&'static str, bool)> {
        let touched = match event {
            PadEvent::Moved(pad, control, value) => {
                self.0.insert((pad, control), value);
                vec![control]
            }
            PadEvent::Unplugged(pad) => {
                self.0.extract_if(.., |(owner, _), _| *owner == pad).map(|((_, control), _)| control).collect()
            }
        };
        touched
            .into_iter()
            .filter(|control| self.axis(control).is_none())
            .map(|button| (button, self.raw(button) > 0.5))
            .collect()
    }

    /// Returns a control's value, or None unless it is a stick's axis or a trigger. A stick's dead zone is round, and
    /// its travel starts from the edge of that.
    pub fn axis(&self, control: &str) -> Option<f32> {
        let live = |travel: f32| ((travel - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        if TRIGGERS.contains(&control) {
            return Some(live(self.raw(control)));
        }
        let stick = STICKS.iter().find(|stick| stick.contains(&control))?;
        let lean = Vec2::from(stick.map(|axis| self.raw(axis)));
        Some((lean.normalize_or_zero() * live(lean.length()))[usize::from(stick[1] == control)])
    }

    /// Returns a control's value on the pad where it is farthest from rest.
    fn raw(&self, control: &str) -> f32 {
        let values = self.0.iter().filter(|((_, name), _)| *name == control).map(|(_, &value)| value);
        values.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_rests_in_a_round_dead_zone_and_then_runs_from_zero_to_one() {
        let mut pads = Pads::default();
        let mut lean = |x, y| {
            pads.apply(PadEvent::Moved(0, "pad:leftX", x));
            pads.apply(PadEvent::Moved(0, "pad:leftY", y));
            STICKS[0].map(|axis| (pads.axis(axis).unwrap() * 100.0).round())
        };
        assert_eq!(
            [lean(0.12, -0.12), lean(0.19, 0.0), lean(0.0, -0.59), lean(1.0, 1.0)],
            [[0.0, 0.0], [1.0, 0.0], [0.0, -50.0], [71.0, 71.0]]
        );
    }

    #[test]
    fn unplugging_a_pad_lets_go_of_what_it_alone_held() {
        let mut pads = Pads::default();
        for (pad, control) in [(0, "pad:south"), (1, "pad:south"), (1, "pad:east"), (1, "pad:rightTrigger")] {
            pads.apply(PadEvent::Moved(pad, control, 1.0));
        }
        assert_eq!(pads.apply(PadEvent::Unplugged(1)), [("pad:east", false), ("pad:south", true)]);
        assert_eq!(pads.axis("pad:rightTrigger"), Some(0.0));
    }
}
