//! What is shown over the world, and which button has the focus. Scripts describe it afresh in each tick.

use std::sync::Arc;

use glam::{Vec2, Vec4};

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
#[derive(Clone, Copy, Debug, PartialEq)]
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

#[derive(Clone, Debug)]
pub enum Paint {
    Fill {
        radius: f32,
        border: f32,
    },
    /// An image, by its asset's qualified name.
    Image(Arc<str>),
    Text(Label),
}

/// Text, which wraps at its frame's width unless that is 0.
#[derive(Clone, Debug, Default)]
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

#[derive(Clone, Debug)]
pub struct Element {
    pub frame: HudRect,
    pub paint: Paint,
    pub color: Vec4,
    /// The element's layer. Higher layers are drawn on top.
    pub layer: i32,
}

#[derive(Clone, Debug)]
pub struct Button {
    pub id: Arc<str>,
    pub label: Arc<str>,
    pub frame: HudRect,
    pub layer: i32,
}

/// What the player did in a tick, as far as buttons go.
pub struct HudInput {
    /// -1, 0 or 1 along each axis, +Y down.
    pub step: Vec2,
    pub accepts: bool,
    pub clicks: bool,
    /// Where the pointer is, from -1 to 1 with +Y up, if it moved or clicked.
    pub pointer: Option<Vec2>,
    pub aspect: f32,
}

#[derive(Default)]
pub struct Hud {
    pub elements: Vec<Element>,
    pub buttons: Vec<Button>,
    /// How much the world behind the HUD is blurred, from 0 to 1.
    pub blur: f32,
    pub focus: Option<Arc<str>>,
    pub pressed: Option<Arc<str>>,
    /// The mouse is hidden and held in the window.
    pub captures_pointer: bool,
}

impl Hud {
    /// Returns the buttons of the top layer, which alone can be reached.
    pub fn reachable(&self) -> impl Iterator<Item = &Button> {
        let top = self.buttons.iter().map(|button| button.layer).max();
        self.buttons.iter().filter(move |button| Some(button.layer) == top)
    }

    /// Applies a gesture to what the last tick showed, and clears that.
    pub fn begin_tick(&mut self, gesture: &HudInput) {
        let view = view_size(gesture.aspect);
        let pointer = gesture.pointer.map(|at| to_units(at, view));
        let is_hovered = |button: &&Button| {
            pointer.is_some_and(|at| (at - button.frame.center(view)).abs().cmple(button.frame.size / 2.0).all())
        };
        let hovered = self.reachable().filter(is_hovered).last();
        let focused = hovered
            .or(self.reachable().find(|button| Some(&button.id) == self.focus.as_ref()))
            .or(self.reachable().next());
        let focused = focused.map(|from| self.neighbour(from, gesture.step, view).unwrap_or(from));
        let pressed = hovered.filter(|_| gesture.clicks).or(focused.filter(|_| gesture.accepts));
        let [focus, pressed] = [focused, pressed].map(|button| button.map(|button| button.id.clone()));
        (self.focus, self.pressed, self.blur) = (focus, pressed, 0.0);
        self.elements.clear();
        self.buttons.clear();
    }

    /// Sideways it keeps to the row. Up and down it wraps round.
    fn neighbour(&self, from: &Button, step: Vec2, view: Vec2) -> Option<&Button> {
        let step = if step.y == 0.0 { step.try_normalize()? } else { Vec2::new(0.0, step.y) };
        let cost = |button: &Button| {
            let offset = button.frame.center(view) - from.frame.center(view);
            let (along, across) = (offset.dot(step), offset.perp_dot(step).abs());
            let may_go =
                if step.y == 0.0 { along > 1.0 && across < from.frame.size.y / 2.0 } else { along.abs() > 1.0 };
            may_go.then_some((along < 0.0, along + across / 2.0))
        };
        let costs = self.reachable().filter_map(|button| Some((cost(button)?, button)));
        costs.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, button)| button)
    }
}
