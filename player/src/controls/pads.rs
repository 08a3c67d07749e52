//! A gamepad's sticks, triggers and buttons.

use std::collections::BTreeMap;

use glam::Vec2;

use super::buttons::Buttons;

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

pub(super) struct Pad {
    /// The system's number for the pad.
    pub system_id: usize,
    values: BTreeMap<&'static str, f32>,
    pub buttons: Buttons,
}

impl Pad {
    pub fn new(system_id: usize) -> Self {
        Self { system_id, values: BTreeMap::new(), buttons: Buttons::default() }
    }

    /// Takes a control's new value. If that has just passed half way, it returns the control as scripts bind it.
    pub fn apply(&mut self, control: &'static str, value: f32) -> Option<String> {
        let old = self.values.insert(control, value).unwrap_or(0.0);
        if self.axis(control).is_none() {
            self.buttons.change(control, value > 0.5);
        }
        (value.abs() > 0.5 && old * value.signum() <= 0.5)
            .then(|| format!("{}{control}", if value < 0.0 { "-" } else { "" }))
    }

    pub fn value(&self, control: &str) -> f32 {
        self.axis(control).unwrap_or_else(|| self.buttons.is_down(control).into())
    }

    /// Returns a control's value, or None unless it is a stick's axis or a trigger. A stick's dead zone is round, and
    /// its travel starts from the edge of that.
    fn axis(&self, control: &str) -> Option<f32> {
        let live = |travel: f32| ((travel - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
        if TRIGGERS.contains(&control) {
            return Some(live(self.raw(control)));
        }
        let stick = STICKS.iter().find(|stick| stick.contains(&control))?;
        let lean = Vec2::from(stick.map(|axis| self.raw(axis)));
        Some((lean.normalize_or_zero() * live(lean.length()))[usize::from(stick[1] == control)])
    }

    fn raw(&self, control: &str) -> f32 {
        self.values.get(control).copied().unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_rests_in_a_round_dead_zone_and_then_runs_from_zero_to_one() {
        let mut pad = Pad::new(0);
        let mut lean = |x, y| {
            pad.apply("pad:leftX", x);
            pad.apply("pad:leftY", y);
            STICKS[0].map(|axis| (pad.value(axis) * 100.0).round())
        };
        assert_eq!(
            [lean(0.12, -0.12), lean(0.19, 0.0), lean(0.0, -0.59), lean(1.0, 1.0)],
            [[0.0, 0.0], [1.0, 0.0], [0.0, -50.0], [71.0, 71.0]]
        );
    }
}
