//! Turns fingers into actions and the pointer, and draws the packs' touch controls.

use glam::{Vec2, Vec3};
use orrery_content::{Actions, TOUCH_BUTTON, Text, TouchControl, TouchKind};
use orrery_sim::hud::{Element, Hud, HudRect, Label, Paint, from_units, to_units, view_size};
use orrery_sim::{Device, Input};
use serde::{Deserialize, Serialize};

/// How far outside a button of the HUD a finger may land and still press it, in HUD units.
const BUTTON_SLACK: f32 = 20.0;
/// How far from its middle a finger may land and still take a stick, and a button, as multiples of the radius.
const STICK_REACH: f32 = 1.4;
const BUTTON_REACH: f32 = 1.15;
/// A stick is at rest within the first of these parts of its radius, and at its full value from the second.
const DEAD_ZONE: f32 = 0.1;
const FULL_TRAVEL: f32 = 0.8;

/// What a finger does. That is settled as it comes down.
#[derive(PartialEq, Serialize, Deserialize)]
enum FingerRole {
    /// It works the control of this name.
    Control(Text),
    /// It is the pointer. The offset, in HUD units, takes it onto a button that it only just missed.
    Pointer(Vec2),
    /// It does nothing, because another finger is the pointer or its control has gone.
    Idle,
}

#[derive(Serialize, Deserialize)]
struct Finger {
    id: u32,
    role: FingerRole,
    /// Where it is, in HUD units.
    position: Vec2,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TouchScreen {
    /// The last tick's input as it came from outside, which is what a recording holds.
    pub given: Input,
    pub is_in_use: bool,
    fingers: Vec<Finger>,
    /// Where a finger last put the pointer, until the mouse moves.
    pointer: Option<Vec2>,
}

/// A control gives way to a menu: it is hidden while the HUD has a button on a higher layer.
fn showing<'a>(controls: &'a [TouchControl], hud: &Hud) -> impl Iterator<Item = &'a TouchControl> + use<'a> {
    let top = hud.buttons.iter().map(|button| button.layer).max();
    controls.iter().filter(move |control| top.is_none_or(|top| top <= control.layer))
}

/// Returns a point from the middle of a control, as a multiple of its radius.
fn offset_in(control: &TouchControl, point: Vec2, view: Vec2) -> Vec2 {
    (point - control.rect.center(view)) / (control.rect.size / 2.0)
}

impl TouchScreen {
    /// Returns the input with what its fingers do added. `hud` is what the last tick showed.
    pub fn resolve(&mut self, given: Input, actions: &Actions, hud: &Hud) -> Input {
        let is_pressing = given.actions.values().flat_map(|values| values.values()).any(|&value| value != 0.0);
        self.is_in_use = !given.touches.is_empty() || (self.is_in_use && !is_pressing);
        self.pointer.take_if(|_| given.pointer != self.given.pointer);
        self.given.clone_from(&given);
        self.fingers.retain(|finger| given.touches.iter().any(|touch| touch.id == finger.id));

        let (mut input, view) = (given, view_size(self.given.aspect));
        for touch in input.touches.clone() {
            let position = to_units(touch.position, view);
            let index = self.fingers.iter().position(|finger| finger.id == touch.id).unwrap_or_else(|| {
                let role = self.role_at(position, view, actions.touch_controls(), hud);
                self.fingers.push(Finger { id: touch.id, role, position });
                self.fingers.len() - 1
            });
            let finger = &mut self.fingers[index];
            let moved = position - std::mem::replace(&mut finger.position, position);
            match &finger.role {
                FingerRole::Control(name) => match showing(actions.touch_controls(), hud).find(|it| it.name == *name) {
                    Some(control) => work(control, offset_in(control, position, view), &mut input),
                    None => finger.role = FingerRole::Idle,
                },
                FingerRole::Pointer(offset) => {
                    self.pointer = Some(from_units(position + offset, view));
                    input.motion += moved * Vec2::new(1.0, -1.0);
                    // A game that declares no controls is played as with a mouse.
                    let is_mouse = actions.touch_controls().is_empty();
                    let is_down = |button: &str| button == TOUCH_BUTTON || (is_mouse && button == "mouse:left");
                    for (action, value) in actions.evaluate(0, |button| is_down(button).into()) {
                        add(&mut input, &action, value);
                    }
                }
                FingerRole::Idle => {}
            }
        }
        Input { pointer: self.pointer.unwrap_or(input.pointer), ..input }
    }

    fn role_at(&self, point: Vec2, view: Vec2, controls: &[TouchControl], hud: &Hud) -> FingerRole {
        // One unit inside a button's edge, so that rounding cannot miss it.
        let way_onto = |[least, most]: [Vec2; 2]| {
            let (center, reach) = (least.midpoint(most), ((most - least) / 2.0 - 1.0).max(Vec2::ZERO));
            center + (point - center).clamp(-reach, reach) - point
        };
        let ways = hud
            .reachable()
            .filter_map(|button| hud.visible_part_of(button, view))
            .map(way_onto)
            .filter(|way| way.length() <= BUTTON_SLACK);
        let onto_button = ways.min_by(|a, b| a.length().total_cmp(&b.length()));
        let distances = showing(controls, hud).map(|control| {
            let reach = if matches!(control.kind, TouchKind::Stick { .. }) { STICK_REACH } else { BUTTON_REACH };
            (offset_in(control, point, view).length() / reach, control)
        });
        let nearest = distances.filter(|(distance, _)| *distance <= 1.0).min_by(|a, b| a.0.total_cmp(&b.0));
        match nearest.filter(|_| onto_button.is_none_or(|way| way.length() > 2.0)) {
            Some((_, control)) => FingerRole::Control(control.name.clone()),
            None if self.fingers.iter().any(|it| matches!(it.role, FingerRole::Pointer(_))) => FingerRole::Idle,
            None => FingerRole::Pointer(onto_button.unwrap_or_default()),
        }
    }

    /// Adds the controls to the HUD, if the player is playing by touch.
    pub fn draw(&self, actions: &Actions, hud: &mut Hud) {
        let view = view_size(self.given.aspect);
        for control in showing(actions.touch_controls(), hud).filter(|_| self.is_in_use) {
            let finger = self.fingers.iter().find(|finger| finger.role == FingerRole::Control(control.name.clone()));
            let HudRect { anchor, pivot, offset, size } = control.rect;
            let middle = HudRect { anchor, pivot: Vec2::splat(0.5), offset: offset + size * (0.5 - pivot), size };
            let mut add = |frame, paint, color: Vec3, opacity: f32| {
                let color = color.extend(opacity * control.opacity);
                hud.elements.push(Element::new(frame, paint, color, control.layer));
            };
            let (disc, ring) =
                (Paint::Fill { radius: size.x, border: 0.0 }, Paint::Fill { radius: size.x, border: 3.0 });
            add(middle, disc.clone(), Vec3::ZERO, 0.3);
            add(middle, ring, control.color, 0.6);
            let strength = if finger.is_some() { 0.6 } else { 0.3 };
            match &control.kind {
                TouchKind::Stick { y, .. } => {
                    let lean = finger.map_or(Vec2::ZERO, |finger| offset_in(control, finger.position, view));
                    let lean = (lean * Vec2::new(1.0, y.is_some().into())).clamp_length_max(FULL_TRAVEL);
                    let knob = HudRect { offset: middle.offset + lean * size / 2.0, size: size * 0.42, ..middle };
                    add(knob, disc, control.color, strength);
                }
                TouchKind::Button { .. } if finger.is_some() => add(middle, disc, control.color, strength),
                TouchKind::Button { .. } => {}
            }
            if !control.label.is_empty() {
                let size = (1.5 * size.x / control.label.chars().count() as f32).clamp(12.0, 28.0);
                let text = Label {
                    text: control.label.clone(),
                    size,
                    align: Vec2::splat(0.5),
                    shadow: true,
                    ..Label::default()
                };
                add(middle, Paint::Text(text), control.color, 0.95);
            }
        }
    }
}

/// Adds what a control does, given where its finger is.
fn work(control: &TouchControl, offset: Vec2, input: &mut Input) {
    match &control.kind {
        TouchKind::Button { action, value } => add(input, action, *value),
        TouchKind::Stick { x, y, is_y_inverted } => {
            let up = if *is_y_inverted { 1.0 } else { -1.0 };
            let lean = offset * Vec2::new(1.0, if y.is_some() { up } else { 0.0 });
            let value =
                lean.normalize_or_zero() * ((lean.length() - DEAD_ZONE) / (FULL_TRAVEL - DEAD_ZONE)).clamp(0.0, 1.0);
            add(input, x, value.x);
            if let Some(y) = y {
                add(input, y, value.y);
            }
        }
    }
}

fn add(input: &mut Input, action: &Text, value: f32) {
    let sum = input.actions.entry(Device::Keyboard).or_default().entry(action.clone()).or_default();
    *sum = (*sum + value).clamp(-1.0, 1.0);
}
