//! What the player's keys, pad and pointer do to the buttons and the areas that the last tick showed.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Area, AreaId, Button, Hud, to_units, view_size};

/// How far an area scrolls, in units: for a notch of the wheel, and in each tick for a key or a stick.
const NOTCH: f32 = 60.0;
const SCROLL_SPEED: f32 = 12.0;
/// A pointer that moves farther than this many units while it is down drags, and does not press.
const DRAG_DISTANCE: f32 = 14.0;
/// The part of its speed that a flicked area keeps from one tick to the next.
const GLIDE: f32 = 0.92;

/// What the player did in a tick, as far as the HUD goes.
pub struct HudInput {
    /// -1, 0 or 1 along each axis, +Y down, in the tick of a press.
    pub step: Vec2,
    /// How far down the same action is held, from -1 to 1.
    pub lean: f32,
    /// The wheel's notches downward, and how far down the action that scrolls is held.
    pub wheel: f32,
    pub scroll: f32,
    pub accepts: bool,
    /// Whether the pointer's button went down, and whether it is down.
    pub clicks: bool,
    pub holds: bool,
    /// Where the pointer is, from -1 to 1 with +Y up.
    pub pointer: Vec2,
    pub has_pointer_moved: bool,
    pub aspect: f32,
}

/// The pointer is down on an area that can scroll. A button there is pressed only as it comes up again.
#[derive(Serialize, Deserialize)]
pub(super) struct Grab {
    area: Arc<str>,
    /// The button under it, until it has become a drag.
    button: Option<Arc<str>>,
    /// Where it came down, and its height in the last tick.
    start: Vec2,
    last_height: f32,
    is_dragging: bool,
    /// How fast it has lately been dragging, in units a tick.
    speed: f32,
}

fn contains([least, most]: [Vec2; 2], point: Vec2) -> bool {
    least.cmple(point).all() && point.cmple(most).all()
}

impl Hud {
    /// Applies a gesture to what the last tick showed, and clears that.
    pub fn begin_tick(&mut self, gesture: &HudInput) {
        let view = view_size(gesture.aspect);
        let pointer = to_units(gesture.pointer, view);
        // A mouse that is only brushed must not take the focus from a field.
        let points = gesture.clicks || (gesture.has_pointer_moved && !self.is_typing() && self.grab.is_none());
        let is_hovered =
            |it: &&Button| points && self.visible_part_of(it, view).is_some_and(|part| contains(part, pointer));
        let hovered = self.reachable().filter(is_hovered).last();
        let focused = hovered.or(self.focused()).or(self.reachable().next());
        let focused = focused.map(|from| self.neighbour(from, gesture.step, view).unwrap_or(from)).cloned();
        let clicked = hovered.filter(|_| gesture.clicks).map(|button| button.id.clone());
        let is_hovering = hovered.is_some() && gesture.step == Vec2::ZERO;

        let focus = focused.as_ref().map(|button| button.id.clone());
        if focus != self.last_focus {
            self.after_caret = 0;
        }
        let revealed = focused.as_ref().filter(|_| focus != self.last_focus && !is_hovering);
        self.scroll(gesture, pointer, focused.as_ref().and_then(|button| button.area), revealed);
        let clicked = self.drag(gesture, pointer, clicked);
        self.is_accepted = gesture.accepts && clicked.is_none();
        self.pressed = clicked.or(focus.clone().filter(|_| gesture.accepts));
        (self.last_focus, self.focus, self.blur) = (focus.clone(), focus, 0.0);

        let shown =
            self.areas.drain(..).filter_map(|area| Some((area.scrolled.and(area.name.clone())?, area.overflow())));
        let mut scrolls = std::mem::take(&mut self.scrolls);
        for (name, most) in shown {
            let scroll = self.scrolls.entry(name.clone()).or_insert(scrolls.remove(&name).unwrap_or_default());
            (scroll.offset, scroll.most) = ((scroll.offset + scroll.speed).clamp(0.0, most), most);
            scroll.speed *= if scroll.speed.abs() > 0.5 && self.grab.is_none() { GLIDE } else { 0.0 };
        }
        self.elements.clear();
        self.area_names.clear();
        self.buttons.clear();
    }

    /// Returns the areas that have something to scroll to and that no menu covers, the latest first.
    fn scrolling(&self) -> impl Iterator<Item = (AreaId, &Area)> {
        let top = self.buttons.iter().map(|button| button.layer).max().unwrap_or(i32::MIN);
        self.areas.iter().enumerate().rev().filter(move |(_, area)| area.overflow() > 0.0 && area.layer >= top)
    }

    fn scrolling_under(&self, pointer: Vec2, view: Vec2) -> Option<&Area> {
        self.scrolling().find(|(id, _)| contains(self.visible_part(Some(*id), view), pointer)).map(|(_, area)| area)
    }

    /// Scrolls by the wheel and the keys, and brings a button into sight.
    fn scroll(&mut self, gesture: &HudInput, pointer: Vec2, focused_area: Option<AreaId>, revealed: Option<&Button>) {
        let view = view_size(gesture.aspect);
        let with_focus = self.areas_around(focused_area).find(|area| area.overflow() > 0.0);
        let chosen = with_focus.or(self.scrolling().next().map(|(_, area)| area));
        // With no other button to go to, the keys that move the focus are free to scroll.
        let lean = if self.reachable().nth(1).is_none() { gesture.lean } else { 0.0 };
        let hidden_by = revealed.zip(with_focus).map_or(0.0, |(button, area)| {
            let top = button.frame.corner(view).y - area.frame.corner(view).y;
            (top + button.frame.size.y - area.frame.size.y).max(0.0).min(top)
        });
        let moves = [
            (self.scrolling_under(pointer, view).or(chosen), gesture.wheel * NOTCH),
            (chosen, (gesture.scroll + lean) * SCROLL_SPEED + hidden_by),
        ];
        for (name, distance) in moves.map(|(area, distance)| (area.and_then(|area| area.name.clone()), distance)) {
            if let Some(name) = name.filter(|_| distance != 0.0) {
                self.scrolls.entry(name).or_default().offset += distance;
            }
        }
    }

    /// Scrolls by the pointer. Returns the button that the pointer presses in this tick.
    fn drag(&mut self, gesture: &HudInput, pointer: Vec2, clicked: Option<Arc<str>>) -> Option<Arc<str>> {
        if gesture.clicks {
            let under = self.scrolling_under(pointer, view_size(gesture.aspect));
            let Some(area) = under.and_then(|area| area.name.clone()) else { return clicked };
            self.grab = Some(Grab {
                area,
                button: clicked,
                start: pointer,
                last_height: pointer.y,
                is_dragging: false,
                speed: 0.0,
            });
        }
        if !gesture.holds {
            let grab = self.grab.take()?;
            self.scrolls.entry(grab.area).or_default().speed = grab.speed;
            return grab.button;
        }
        let grab = self.grab.as_mut()?;
        grab.is_dragging |= pointer.distance(grab.start) > DRAG_DISTANCE;
        if grab.is_dragging {
            let distance = std::mem::replace(&mut grab.last_height, pointer.y) - pointer.y;
            (grab.button, grab.speed) = (None, grab.speed.midpoint(distance));
            self.scrolls.entry(grab.area.clone()).or_default().offset += distance;
        }
        None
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
