//! The player's input, as one tick sees it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The most fingers that are followed at once.
pub const MAX_TOUCHES: usize = 16;
/// The most players, pads and shares of the keyboard.
pub const MAX_PLAYERS: usize = 8;

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    /// A number that stays the same until the finger is lifted.
    pub id: u32,
    /// Where the finger is, from -1 to 1 across the view, +Y up.
    pub position: Vec2,
}

/// The value, -1 to 1, of each action by its qualified name. An absent one is 0.
pub type ActionValues = BTreeMap<Arc<str>, f32>;

/// What a player plays with. Shares and pads count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Device {
    /// The whole keyboard, with the mouse and the touch screen.
    Keyboard,
    /// The keys that a game sets aside for one of several players.
    Share(usize),
    Pad(usize),
}

impl Device {
    /// Returns the device that is displayed as `name`.
    pub fn named(name: &str) -> Option<Self> {
        let number = |prefix: &str| name.strip_prefix(prefix)?.parse().ok().filter(|it| (1..=MAX_PLAYERS).contains(it));
        (name == "keyboard")
            .then_some(Self::Keyboard)
            .or(number("keyboard").map(Self::Share))
            .or(number("pad").map(Self::Pad))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Keyboard => f.write_str("keyboard"),
            Self::Share(number) => write!(f, "keyboard{number}"),
            Self::Pad(number) => write!(f, "pad{number}"),
        }
    }
}

/// Whose input is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputSource {
    Anyone,
    /// A player, counting from 1.
    Player(usize),
    Device(Device),
}

/// Everything from outside that one tick sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The actions of each device that is there.
    pub actions: BTreeMap<Device, ActionValues>,
    /// What has been typed since the last tick, in order. The keys that edit are the codes of `hud::editing`.
    pub text: String,
    /// The buttons that have gone down since the last tick, as packs name them.
    pub pressed: Vec<String>,
    /// -1 to 1 across the view, +Y up.
    pub pointer: Vec2,
    /// How far the mouse has moved since the last tick, in pixels, +Y up.
    pub motion: Vec2,
    /// The view's width over its height.
    pub aspect: f32,
    /// The fingers on the screen, in the order in which they came down.
    pub touches: Vec<Touch>,
    /// Whether the game has the player's attention: its window has the focus, or its page is in view.
    pub has_focus: bool,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            actions: BTreeMap::new(),
            text: String::new(),
            pressed: Vec::new(),
            pointer: Vec2::ZERO,
            motion: Vec2::ZERO,
            aspect: 16.0 / 9.0,
            touches: Vec::new(),
            has_focus: true,
        }
    }
}

impl Input {
    fn value_on(&self, device: Device, action: &str) -> f32 {
        self.actions.get(&device).and_then(|values| values.get(action)).copied().unwrap_or(0.0)
    }
}

/// This tick's input and the last one's, which together give presses and releases, and who plays with what.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct InputState {
    pub now: Input,
    before: Input,
    /// Each player's devices. Until a game says otherwise, each has the pad of their number, and the first has the
    /// keyboard too.
    pub players: Option<Vec<Vec<Device>>>,
    /// The devices that have been used, the latest last.
    used: Vec<Device>,
}

impl InputState {
    pub(crate) fn advance(&mut self, input: Input) {
        self.before = std::mem::replace(&mut self.now, input);
        for (&device, values) in &self.now.actions {
            if values.iter().any(|(action, value)| *value != 0.0 && self.before.value_on(device, action) == 0.0) {
                self.used.retain(|known| *known != device);
                self.used.push(device);
            }
        }
    }

    /// Says whether a device counts for a source. A share of the keyboard counts for anyone only once a player has it,
    /// since its keys may mean something else to one who plays alone.
    #[inline]
    fn belongs(&self, device: Device, source: InputSource) -> bool {
        match (source, &self.players) {
            (InputSource::Anyone, players) => {
                !matches!(device, Device::Share(_)) || players.iter().flatten().any(|own| own.contains(&device))
            }
            (InputSource::Player(player), None) => {
                device == Device::Pad(player) || (device, player) == (Device::Keyboard, 1)
            }
            (InputSource::Player(player), Some(all)) => all.get(player - 1).is_some_and(|own| own.contains(&device)),
            (InputSource::Device(wanted), _) => device == wanted,
        }
    }

    /// Returns the devices that count for a source, whether or not they are there.
    pub fn devices_of(&self, source: InputSource) -> impl Iterator<Item = Device> {
        let numbered = (1..=MAX_PLAYERS).flat_map(|number| [Device::Share(number), Device::Pad(number)]);
        [Device::Keyboard].into_iter().chain(numbered).filter(move |&device| self.belongs(device, source))
    }

    /// Returns the device of a source that was last used or, if none has been, its first.
    pub fn device_of(&self, source: InputSource) -> Option<Device> {
        // A key of a share is a key of the whole keyboard too, and for anyone it counts as that.
        let used = self.used.iter().rev().map(|&device| match (device, source) {
            (Device::Share(_), InputSource::Anyone) if self.belongs(device, source) => Device::Keyboard,
            _ => device,
        });
        used.filter(|&device| self.belongs(device, source)).chain(self.devices_of(source)).next()
    }

    /// The devices that lean farthest each way count, so that two half-way sticks do not make a whole one.
    fn value_in(&self, input: &Input, action: &str, source: InputSource) -> f32 {
        let own = input.actions.iter().filter(|(device, _)| self.belongs(**device, source));
        let values = own.filter_map(|(_, values)| values.get(action));
        let (least, most) = values.fold((0f32, 0f32), |(least, most), &value| (least.min(value), most.max(value)));
        least + most
    }

    pub fn value(&self, action: &str, source: InputSource) -> f32 {
        self.value_in(&self.now, action, source)
    }

    pub fn is_down(&self, action: &str, source: InputSource) -> bool {
        self.value(action, source) != 0.0
    }

    /// Returns -1 or 1 in the tick in which an action passes half way in that direction; otherwise 0.
    pub fn nudge(&self, action: &str) -> f32 {
        let [now, before] =
            [&self.now, &self.before].map(|input| self.value_in(input, action, InputSource::Anyone).round());
        if now == before { 0.0 } else { now }
    }

    pub fn has_pointer_moved(&self) -> bool {
        self.now.pointer != self.before.pointer
    }

    pub fn was_pressed(&self, action: &str, source: InputSource) -> bool {
        self.is_down(action, source) && self.value_in(&self.before, action, source) == 0.0
    }

    pub fn was_released(&self, action: &str, source: InputSource) -> bool {
        !self.is_down(action, source) && self.value_in(&self.before, action, source) != 0.0
    }
}
