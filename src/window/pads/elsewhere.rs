//! Pads through gilrs.

use gilrs::{Axis, Button, EventType, Gilrs};
use orrery_player::controls::PadEvent;

const BUTTONS: [(Button, &str); 16] = [
    (Button::South, "pad:south"),
    (Button::East, "pad:east"),
    (Button::West, "pad:west"),
    (Button::North, "pad:north"),
    (Button::Start, "pad:start"),
    (Button::Select, "pad:select"),
    (Button::LeftTrigger, "pad:leftShoulder"),
    (Button::RightTrigger, "pad:rightShoulder"),
    (Button::LeftTrigger2, "pad:leftTrigger"),
    (Button::RightTrigger2, "pad:rightTrigger"),
    (Button::LeftThumb, "pad:leftStick"),
    (Button::RightThumb, "pad:rightStick"),
    (Button::DPadUp, "pad:up"),
    (Button::DPadDown, "pad:down"),
    (Button::DPadLeft, "pad:left"),
    (Button::DPadRight, "pad:right"),
];
const AXES: [(Axis, &str); 4] = [
    (Axis::LeftStickX, "pad:leftX"),
    (Axis::LeftStickY, "pad:leftY"),
    (Axis::RightStickX, "pad:rightX"),
    (Axis::RightStickY, "pad:rightY"),
];

/// It holds None on a system that gives no access to pads.
pub struct PadReader(Option<Gilrs>);

impl PadReader {
    /// Call this once the window is open. On Windows, gilrs's thread can otherwise deadlock with its opening.
    pub fn start() -> Self {
        Self(Gilrs::new().ok())
    }

    /// Returns the events since the last call.
    pub fn take_events(&mut self) -> Vec<PadEvent> {
        let translate = |gilrs::Event { id, event, .. }| match event {
            EventType::ButtonChanged(button, value, _) => {
                BUTTONS.iter().find(|it| it.0 == button).map(|it| PadEvent::Moved(id.into(), it.1, value))
            }
            EventType::AxisChanged(axis, value, _) => {
                AXES.iter().find(|it| it.0 == axis).map(|it| PadEvent::Moved(id.into(), it.1, value))
            }
            EventType::Disconnected => Some(PadEvent::Unplugged(id.into())),
            _ => None,
        };
        std::iter::from_fn(|| self.0.as_mut()?.next_event()).filter_map(translate).collect()
    }
}
