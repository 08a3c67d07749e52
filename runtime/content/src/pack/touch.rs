//! The sticks and buttons that a pack draws on a touch screen.

use glam::{Vec2, Vec3};
use orrery_sim::hud::{ANCHORS, HudRect};

use crate::data::fields::Field;
use crate::data::keys;
use crate::data::tree::Origin;
use crate::diagnostic::Result;
use crate::diagnostic::name::Text;

/// The most controls that one pack may declare.
pub(super) const MAX_CONTROLS: usize = 32;
/// The default sizes, and the room that is left round a control which is placed for its pack, in HUD units.
const STICK_SIZE: f32 = 240.0;
const BUTTON_SIZE: f32 = 130.0;
const MARGIN: f32 = 36.0;
/// The default layer. It is over a game's own HUD, and under `std`'s menus.
const LAYER: f32 = 50.0;

#[derive(Clone, Debug)]
pub enum TouchKind {
    /// A stick, with the qualified names of its actions. One with no `y` moves only sideways.
    Stick {
        x: Text,
        y: Option<Text>,
        is_y_inverted: bool,
    },
    Button {
        action: Text,
        value: f32,
    },
}

#[derive(Clone, Debug)]
pub struct TouchControl {
    /// The control's qualified name.
    pub name: Text,
    pub kind: TouchKind,
    pub label: Text,
    pub rect: HudRect,
    pub layer: i32,
    pub color: Vec3,
    pub opacity: f32,
    /// Whether the pack gave an `x` or a `y`. If not, the control is moved clear of the others.
    has_offset: bool,
    pub(super) origin: Origin,
}

impl TouchControl {
    pub(super) fn read(field: Field) -> Result<Self> {
        let keys = field.keys(keys::TOUCH_CONTROL)?;
        let kind = read_kind(keys)?;
        let is_stick = matches!(kind, TouchKind::Stick { .. });
        let side = |it: Field| it.number_that("from 20 to 2,000", |side| (20.0..=2000.0).contains(&side));
        let [width, height] = [keys.read("width", side)?, keys.read("height", side)?];
        let usual = if is_stick { STICK_SIZE } else { BUTTON_SIZE };
        let size = Vec2::from([width.or(height), height.or(width)].map(|side| side.map_or(usual, |it| it as f32)));
        let corner = if is_stick { Vec2::Y } else { Vec2::ONE };
        let anchor = keys.read("anchor", |it| it.choice(&ANCHORS))?.unwrap_or(corner);
        let inset = (0.5 - anchor) * 2.0 * MARGIN;
        let offset =
            Vec2::new(keys.number_or("x", Field::number, inset.x)?, keys.number_or("y", Field::number, inset.y)?);
        let pivot = keys.read("pivot", |it| it.choice(&ANCHORS))?.unwrap_or(anchor);
        let unlabelled = if is_stick { "" } else { field.key.rsplit(':').next().unwrap_or_default() };
        Ok(Self {
            name: field.node.origin.qualify(field.key).text().clone(),
            kind,
            label: keys.read("label", Field::string)?.cloned().unwrap_or_else(|| unlabelled.into()),
            rect: HudRect { anchor, pivot, offset, size },
            layer: keys.number_or("layer", Field::number, LAYER)? as i32,
            color: keys.read("color", Field::color)?.unwrap_or(Vec3::ONE),
            opacity: keys.read("opacity", Field::fraction)?.unwrap_or(1.0),
            has_offset: keys.get("x").or(keys.get("y")).is_some(),
            origin: field.node.origin.clone(),
        })
    }

    /// Returns the qualified names of the actions that the control works.
    pub(super) fn actions(&self) -> impl Iterator<Item = &Text> {
        let (first, second) = match &self.kind {
            TouchKind::Stick { x, y, .. } => (x, y.as_ref()),
            TouchKind::Button { action, .. } => (action, None),
        };
        [first].into_iter().chain(second)
    }

    fn overlaps(&self, other: &Self) -> bool {
        let apart = (self.rect.center(Vec2::ZERO) - other.rect.center(Vec2::ZERO)).abs();
        self.rect.anchor == other.rect.anchor && apart.cmplt((self.rect.size + other.rect.size + MARGIN) / 2.0).all()
    }
}

fn read_kind(keys: Field) -> Result<TouchKind> {
    let action = |field: Field| field.name().map(|name| name.text().clone());
    let refuse = |key: &'static str, kind: &str| match keys.get(key) {
        Some(stray) => Err(stray.error(format!("a {kind} has no `{key}`")).help("take it out")),
        None => Ok(()),
    };
    match (keys.get("stick"), keys.get("button")) {
        (Some(stick), None) => {
            refuse("value", "stick")?;
            let is_y_inverted = keys.read("invertY", Field::boolean)?.unwrap_or(false);
            match &stick.one_or_more(action)?[..] {
                [x, rest @ ..] if rest.len() < 2 => {
                    Ok(TouchKind::Stick { x: x.clone(), y: rest.first().cloned(), is_y_inverted })
                }
                _ => Err(stick.wrong("one action or two, such as [\"moveX\", \"moveY\"]")),
            }
        }
        (None, Some(button)) => {
            refuse("invertY", "button")?;
            let value =
                keys.number_or("value", |it| it.number_that("from -1 to 1", |value| value.abs() <= 1.0), 1.0)?;
            Ok(TouchKind::Button { action: action(button)?, value })
        }
        _ => Err(keys
            .error(format!("`{}` needs either `stick` or `button`", keys.key))
            .help("write stick = [\"moveX\", \"moveY\"], or button = \"jump\"")),
    }
}

/// Moves each control that has no offset of its own along its edge, until it is clear of the others.
pub(super) fn arrange(controls: &mut [TouchControl]) {
    for index in 0..controls.len() {
        let is_in_the_way = |controls: &[TouchControl], other: usize| {
            (other < index || controls[other].has_offset) && controls[index].overlaps(&controls[other])
        };
        while !controls[index].has_offset && (0..controls.len()).any(|other| is_in_the_way(controls, other)) {
            // From a corner they stack up the side, where the thumb is, and from elsewhere they run along the edge.
            let rect = &mut controls[index].rect;
            let way =
                if rect.anchor.x == 0.5 { Vec2::X } else { Vec2::Y * if rect.anchor.y == 0.0 { 1.0 } else { -1.0 } };
            rect.offset += way * MARGIN / 2.0;
        }
    }
}
