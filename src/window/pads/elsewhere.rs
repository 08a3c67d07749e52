//! Pads through gilrs.

use std::sync::mpsc::Sender;

use gilrs::{Axis, Button, EventType, Gilrs};

use super::PadEvent;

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

pub(super) fn watch(events: &Sender<PadEvent>) {
    let Ok(mut gilrs) = Gilrs::new() else { return };
    loop {
        let Some(gilrs::Event { id, event, .. }) = gilrs.next_event_blocking(None) else { continue };
        let event = match event {
            EventType::ButtonChanged(button, value, _) => {
                BUTTONS.iter().find(|it| it.0 == button).map(|it| PadEvent::Moved(id.into(), it.1, value))
            }
            EventType::AxisChanged(axis, value, _) => {
                AXES.iter().find(|it| it.0 == axis).map(|it| PadEvent::Moved(id.into(), it.1, value))
            }
            EventType::Disconnected => Some(PadEvent::Unplugged(id.into())),
            _ => None,
        };
        if event.is_some_and(|event| events.send(event).is_err()) {
            return;
        }
    }
}
