//! What is shown over the world, and which button has the focus. Scripts describe it afresh in each tick.

mod areas;
pub mod editing;
mod focus;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

pub use self::areas::{Area, AreaId, Scroll};
use self::focus::Grab;
pub use self::focus::HudInput;

/// Whatever its pixels, the view is at least this many HUD units large, and exactly so in one direction.
const LEAST_VIEW: Vec2 = Vec2::new(960.0, 720.0);
/// The most elements that one tick may show.
pub const MAX_ELEMENTS: usize = 10_000;

/// The points of the view, or of an element, that have names.
pub const ANCHORS: [(&str, Vec2); 9] = [
    ("topLeft", Vec2::new(0.0, 0.0)),
    ("top", Vec2::new(0.5, 0.0)),
    ("topRight", Vec2::new(1.0, 0.0)),
    ("left", Vec2::new(0.0, 0.5)),
    ("center", Vec2::new(0.5, 0.5)),
    ("right", Vec2::new(1.0, 0.5)),
    ("bottomLeft", Vec2::new(0.0, 1.0)),
    ("bottom", Vec2::new(0.5, 1.0)),
    ("bottomRight", Vec2::new(1.0, 1.0)),
];

/// Returns the view's width and height in HUD units.
pub fn view_size(aspect: f32) -> Vec2 {
    let height = LEAST_VIEW.y.max(LEAST_VIEW.x / aspect);
    Vec2::new(height * aspect, height)
}

/// Converts a point that runs from -1 to 1 across the view, with +Y up, to HUD units from the top left.
pub fn to_units(point: Vec2, view: Vec2) -> Vec2 {
    (point * Vec2::new(0.5, -0.5) + 0.5) * view
}

/// Undoes [`to_units`].
pub fn from_units(point: Vec2, view: Vec2) -> Vec2 {
    (point / view - 0.5) * Vec2::new(2.0, -2.0)
}

/// Where an element is on the screen, in HUD units with +Y down.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HudRect {
    /// The point of the view, and that of the element, which `offset` runs between: each from 0 to 1.
    pub anchor: Vec2,
    pub pivot: Vec2,
    pub offset: Vec2,
    pub size: Vec2,
}

impl HudRect {
    /// Returns the top left corner, in a view of this size.
    pub fn corner(&self, view: Vec2) -> Vec2 {
        view * self.anchor + self.offset - self.size * self.pivot
    }

    pub fn center(&self, view: Vec2) -> Vec2 {
        self.corner(view) + self.size / 2.0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Paint {
    Fill { radius: f32, border: f32 },
    Image(Image),
    Text(Label),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Image {
    /// The asset's qualified name.
    pub name: Arc<str>,
    /// The left, top, width and height of the part that is drawn, in the image's pixels.
    pub region: Option<[f32; 4]>,
    /// The left, top, right and bottom borders that are not stretched, in the image's pixels.
    pub slice: [f32; 4],
    /// Whether it is enlarged into sharp squares.
    pub is_nearest: bool,
}

/// Text, which wraps at its frame's width unless that is 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Label {
    pub text: Arc<str>,
    /// The height of its letters' em square, in HUD units.
    pub size: f32,
    /// Places it in its frame, as a pivot does.
    pub align: Vec2,
    pub shadow: bool,
    /// Whether it shrinks to stay within its frame.
    pub fits: bool,
    /// The qualified names of the fonts that it asks for.
    pub fonts: Vec<Arc<str>>,
    /// The pack that shows it, whose fonts come before the game's.
    pub pack: Option<Arc<str>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Element {
    pub frame: HudRect,
    pub paint: Paint,
    pub color: Vec4,
    /// The element's layer. Higher layers are drawn on top.
    pub layer: i32,
    /// The area that it is cut off at.
    pub area: Option<AreaId>,
    /// How far it is turned, in degrees clockwise, and about which offset from its frame's anchor.
    pub rotation: (f32, Vec2),
}

impl Element {
    /// Makes an element that is upright, and in no area.
    pub fn new(frame: HudRect, paint: Paint, color: Vec4, layer: i32) -> Self {
        Self { frame, paint, color, layer, area: None, rotation: (0.0, Vec2::ZERO) }
    }
}

/// Something that can have the focus.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Button {
    pub id: Arc<str>,
    pub label: Arc<str>,
    pub frame: HudRect,
    pub layer: i32,
    pub area: Option<AreaId>,
    /// Whether it is a text field.
    pub takes_text: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Hud {
    pub elements: Vec<Element>,
    pub buttons: Vec<Button>,
    pub areas: Vec<Area>,
    area_names: BTreeMap<Arc<str>, AreaId>,
    /// How far each area that scrolls has done so, by its name, for as long as it is shown.
    pub scrolls: BTreeMap<Arc<str>, Scroll>,
    /// How much the world behind the HUD is blurred, from 0 to 1.
    pub blur: f32,
    pub focus: Option<Arc<str>>,
    pub pressed: Option<Arc<str>>,
    /// Whether that button was pressed by a key or a pad, and not by the pointer.
    pub is_accepted: bool,
    /// How many bytes of the focused field's text come after its caret.
    pub after_caret: usize,
    /// The mouse is hidden and held in the window.
    pub captures_pointer: bool,
    /// The button that had the focus as this tick began.
    last_focus: Option<Arc<str>>,
    grab: Option<Grab>,
}

impl Hud {
    /// Returns the buttons of the top layer, which alone can be reached.
    pub fn reachable(&self) -> impl Iterator<Item = &Button> {
        let top = self.buttons.iter().map(|button| button.layer).max();
        self.buttons.iter().filter(move |button| Some(button.layer) == top)
    }

    fn focused(&self) -> Option<&Button> {
        self.reachable().find(|button| Some(&button.id) == self.focus.as_ref())
    }

    /// Says whether a text field has the focus, so that keys type and do nothing else.
    pub fn is_typing(&self) -> bool {
        self.focused().is_some_and(|button| button.takes_text)
    }

    /// Says whether this tick's text goes to a field. It must have had the focus as the text was typed, or the key that
    /// opened it would be its first letter.
    pub fn is_typing_in(&self, id: &Arc<str>) -> bool {
        self.last_focus.as_ref() == Some(id)
    }
}
