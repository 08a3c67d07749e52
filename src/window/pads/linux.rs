//! Pads through evdev, which needs no library.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, KeyCode as Key};

use super::PadEvent;

/// The time between searches for new pads.
const INTERVAL: Duration = Duration::from_secs(1);

const BUTTONS: [(Key, &str); 16] = [
    (Key::BTN_SOUTH, "pad:south"),
    (Key::BTN_EAST, "pad:east"),
    (Key::BTN_WEST, "pad:west"),
    (Key::BTN_NORTH, "pad:north"),
    (Key::BTN_START, "pad:start"),
    (Key::BTN_SELECT, "pad:select"),
    (Key::BTN_TL, "pad:leftShoulder"),
    (Key::BTN_TR, "pad:rightShoulder"),
    (Key::BTN_TL2, "pad:leftTrigger"),
    (Key::BTN_TR2, "pad:rightTrigger"),
    (Key::BTN_THUMBL, "pad:leftStick"),
    (Key::BTN_THUMBR, "pad:rightStick"),
    (Key::BTN_DPAD_UP, "pad:up"),
    (Key::BTN_DPAD_DOWN, "pad:down"),
    (Key::BTN_DPAD_LEFT, "pad:left"),
    (Key::BTN_DPAD_RIGHT, "pad:right"),
];

pub(super) fn watch(events: &Sender<PadEvent>) {
    // A device that is no pad has no thread. One that cannot be opened is tried again: its permissions come late.
    let (mut known, mut count) = (BTreeMap::<PathBuf, Option<JoinHandle<()>>>::new(), 0);
    loop {
        known.retain(|path, thread| path.exists() && !thread.as_ref().is_some_and(JoinHandle::is_finished));
        for path in std::fs::read_dir("/dev/input").into_iter().flatten().flatten().map(|entry| entry.path()) {
            let is_new = !known.contains_key(&path)
                && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"event"));
            let Some(device) = is_new.then(|| Device::open(&path).ok()).flatten() else { continue };
            let (is_pad, events) =
                (device.supported_keys().is_some_and(|keys| keys.contains(Key::BTN_SOUTH)), events.clone());
            count += 1;
            known.insert(path, is_pad.then(|| std::thread::spawn(move || read(device, count, &events))));
        }
        std::thread::sleep(INTERVAL);
    }
}

fn read(mut device: Device, pad: usize, events: &Sender<PadEvent>) {
    let ranges: Vec<_> =
        device.get_absinfo().into_iter().flatten().map(|(axis, info)| (axis, info.minimum(), info.maximum())).collect();
    while let Ok(batch) = device.fetch_events() {
        for (control, value) in batch.flat_map(|event| translate(event.destructure(), &ranges)) {
            events.send(PadEvent::Moved(pad, control, value)).ok();
        }
    }
    events.send(PadEvent::Unplugged(pad)).ok();
}

fn translate(event: EventSummary, ranges: &[(Axis, i32, i32)]) -> Vec<(&'static str, f32)> {
    let (axis, value) = match event {
        EventSummary::Key(_, key, value) => {
            return BUTTONS.iter().filter(|it| it.0 == key).map(|it| (it.1, f32::from(value != 0))).collect();
        }
        EventSummary::AbsoluteAxis(_, axis, value) => (axis, value as f32),
        _ => return Vec::new(),
    };
    let part = ranges
        .iter()
        .find(|it| it.0 == axis && it.1 < it.2)
        .map_or(0.5, |&(_, min, max)| (value - min as f32) / (max as f32 - min as f32));
    let lean = 2.0 * part - 1.0;
    match axis {
        Axis::ABS_X => vec![("pad:leftX", lean)],
        Axis::ABS_Y => vec![("pad:leftY", -lean)],
        Axis::ABS_RX => vec![("pad:rightX", lean)],
        Axis::ABS_RY => vec![("pad:rightY", -lean)],
        Axis::ABS_Z | Axis::ABS_BRAKE => vec![("pad:leftTrigger", part)],
        Axis::ABS_RZ | Axis::ABS_GAS => vec![("pad:rightTrigger", part)],
        Axis::ABS_HAT0X => vec![("pad:left", f32::from(value < 0.0)), ("pad:right", f32::from(value > 0.0))],
        Axis::ABS_HAT0Y => vec![("pad:up", f32::from(value < 0.0)), ("pad:down", f32::from(value > 0.0))],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use evdev::{EventType, InputEvent};

    use super::*;

    #[test]
    fn the_kernel_s_events_become_named_controls() {
        let ranges = [(Axis::ABS_Y, -32768, 32767), (Axis::ABS_RZ, 0, 255)];
        let of = |kind: EventType, code, value| translate(InputEvent::new(kind.0, code, value).destructure(), &ranges);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_Y.0, -32768), [("pad:leftY", 1.0)]);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_RZ.0, 51), [("pad:rightTrigger", 0.2)]);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_HAT0X.0, -1), [("pad:left", 1.0), ("pad:right", 0.0)]);
        assert_eq!(of(EventType::KEY, Key::BTN_SOUTH.0, 1), [("pad:south", 1.0)]);
        assert!(BUTTONS.iter().all(|(_, name)| orrery_content::button_named(name).is_some()));
    }
}
