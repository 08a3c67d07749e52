//! Pads through evdev, which needs no library.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, KeyCode as Key};
use orrery_player::controls::PadEvent;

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

/// The USB vendor numbers of Sony and Nintendo, whose drivers name the face buttons by where they are. Xbox pads, and
/// all that copy them, send BTN_X for the left button and BTN_Y for the top one, which are the codes of north and west.
const COMPASS_VENDORS: [u16; 2] = [0x054c, 0x057e];

pub struct PadReader(Receiver<PadEvent>);

impl PadReader {
    /// Starts the thread that finds pads as they are plugged in.
    pub fn start() -> Self {
        let (sender, events) = mpsc::channel();
        std::thread::spawn(move || watch(&sender));
        Self(events)
    }

    /// Returns the events since the last call.
    pub fn take_events(&mut self) -> Vec<PadEvent> {
        self.0.try_iter().collect()
    }
}

/// What is needed to understand one pad's events.
struct PadLayout {
    vendor: u16,
    /// Each axis that the pad has, with its least and its greatest value.
    ranges: Vec<(Axis, i32, i32)>,
}

fn watch(events: &Sender<PadEvent>) {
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
    let layout = PadLayout { vendor: device.input_id().vendor(), ranges };
    while let Ok(batch) = device.fetch_events() {
        for (control, value) in batch.flat_map(|event| translate(event.destructure(), &layout)) {
            events.send(PadEvent::Moved(pad, control, value)).ok();
        }
    }
    events.send(PadEvent::Unplugged(pad)).ok();
}

fn translate(event: EventSummary, PadLayout { vendor, ranges }: &PadLayout) -> Vec<(&'static str, f32)> {
    let (axis, value) = match event {
        EventSummary::Key(_, key, value) => {
            let key = match key {
                Key::BTN_NORTH if !COMPASS_VENDORS.contains(vendor) => Key::BTN_WEST,
                Key::BTN_WEST if !COMPASS_VENDORS.contains(vendor) => Key::BTN_NORTH,
                _ => key,
            };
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
    // A pad with no RX axis, such as an Xbox pad over Bluetooth, has its right stick on Z and RZ.
    let has_stick_on_z = ranges.iter().all(|it| it.0 != Axis::ABS_RX);
    match axis {
        Axis::ABS_Z if has_stick_on_z => vec![("pad:rightX", lean)],
        Axis::ABS_RZ if has_stick_on_z => vec![("pad:rightY", -lean)],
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

    fn pad(
        vendor: u16,
        ranges: &[(Axis, i32, i32)],
    ) -> impl Fn(EventType, u16, i32) -> Vec<(&'static str, f32)> + use<> {
        let layout = PadLayout { vendor, ranges: ranges.to_vec() };
        move |kind, code, value| translate(InputEvent::new(kind.0, code, value).destructure(), &layout)
    }

    #[test]
    fn the_left_face_button_is_west_on_every_maker_s_pad() {
        const BTN_X: u16 = 0x133;
        assert_eq!(pad(0x045e, &[])(EventType::KEY, BTN_X, 1), [("pad:west", 1.0)]);
        assert_eq!(pad(0x054c, &[])(EventType::KEY, Key::BTN_WEST.0, 1), [("pad:west", 1.0)]);
    }

    #[test]
    fn an_xbox_pad_over_bluetooth_has_a_right_stick_and_triggers() {
        let of = pad(0x045e, &[(Axis::ABS_Z, 0, 65535), (Axis::ABS_RZ, 0, 65535), (Axis::ABS_GAS, 0, 1023)]);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_RZ.0, 0), [("pad:rightY", 1.0)]);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_GAS.0, 1023), [("pad:rightTrigger", 1.0)]);
    }

    #[test]
    fn the_kernel_s_events_become_named_controls() {
        let of = pad(0x045e, &[(Axis::ABS_Y, -32768, 32767), (Axis::ABS_RX, -32768, 32767), (Axis::ABS_RZ, 0, 255)]);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_Y.0, -32768), [("pad:leftY", 1.0)]);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_RZ.0, 51), [("pad:rightTrigger", 0.2)]);
        assert_eq!(of(EventType::ABSOLUTE, Axis::ABS_HAT0X.0, -1), [("pad:left", 1.0), ("pad:right", 0.0)]);
        assert_eq!(of(EventType::KEY, Key::BTN_SOUTH.0, 1), [("pad:south", 1.0)]);
        assert!(BUTTONS.iter().all(|(_, name)| orrery_content::button_named(name).is_some()));
    }
}
