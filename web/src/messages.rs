//! The page's requests.

use std::collections::BTreeMap;

use orrery_content::{axis_named, button_named};
use orrery_player::controls::{InputEvent, POINTS_PER_NOTCH, PadEvent, editing_code, key_at};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageRequest {
    /// Takes a zip: first the game's, and then each one of changes that `orrery serve` sends.
    Unpack,
    /// Takes a mod's zip, for the game of this name or else the one that is running. Replies with the game's name.
    AddMod { name: String, game: Option<String> },
    /// `stored` is what the browser's storage holds.
    Start { stored: BTreeMap<String, String>, is_served: bool, is_handheld: bool },
    /// Runs the ticks that are due, and draws.
    Frame(FrameMessage),
    /// Says that the page is being hidden, and may never be shown again.
    Suspend,
    /// Says that the GL context is a new one.
    ResetGraphics,
    /// Says that the player has left full screen by the browser's own means.
    LeaveFullscreen,
    /// Runs a line of the developer's console, and replies with its answer.
    Evaluate { code: String },
    /// Replies with the table of what the scripts have cost since it was last asked for.
    Profile { is_showing: bool },
    /// Replies with the rows of the tree of objects, and what the chosen one is like. An object is given as the digits
    /// of its handle. With a point to `pick` at, which runs from -1 to 1, the object there is the chosen one.
    Objects { unfolded: Vec<String>, filter: String, chosen: Option<String>, pick: Option<[f32; 2]> },
    /// Takes a replay, plays it flat out in a game of its own, and replies with its hash.
    CheckReplay { name: String },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameMessage {
    pub events: Vec<PageEvent>,
    /// The canvas's size in points, which stays the same as the resolution is lowered.
    pub points: (u32, u32),
    /// The canvas's size in pixels.
    pub size: (u32, u32),
    /// The canvas's pixels in a point.
    pub density: f32,
    /// The milliseconds since the last frame.
    pub interval: f32,
    /// The most ticks that may run, while the developer's console has paused the game.
    pub steps: Option<u32>,
}

/// What the player did. Places are in points from the canvas's top left.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PageEvent {
    Key(String, bool),
    Mouse(String, bool),
    Typed(char),
    /// A key that edits text, by what it means.
    Editing(String),
    Pointer([f32; 2]),
    Motion([f32; 2]),
    /// How far the wheel has scrolled up, in points.
    Wheel(f32),
    Touch(u32, Option<[f32; 2]>),
    Pad(usize, String, f32),
    Unplugged(usize),
    Focus(bool),
}

impl PageEvent {
    /// Returns None for a key that packs cannot bind.
    pub fn translate(self) -> Option<InputEvent> {
        Some(match self {
            Self::Key(code, is_down) => InputEvent::Button(key_at(&code)?, is_down),
            Self::Mouse(button, is_down) => InputEvent::Button(button_named(&button)?, is_down),
            Self::Typed(character) => InputEvent::Typed(Some(character).filter(|it| !it.is_control())?),
            Self::Editing(key) => InputEvent::Typed(editing_code(&key)?),
            Self::Pointer(place) => InputEvent::Pointer(place.into()),
            Self::Motion(motion) => InputEvent::Motion(motion.into()),
            Self::Wheel(points) => InputEvent::Wheel(points / POINTS_PER_NOTCH),
            Self::Touch(finger, place) => InputEvent::Touch(finger.into(), place.map(Into::into)),
            Self::Pad(pad, name, value) => {
                InputEvent::Pad(PadEvent::Moved(pad, button_named(&name).or_else(|| axis_named(&name))?, value))
            }
            Self::Unplugged(pad) => InputEvent::Pad(PadEvent::Unplugged(pad)),
            Self::Focus(has_focus) => InputEvent::Focus(has_focus),
        })
    }
}
