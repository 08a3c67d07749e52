//! Text fields.

use glam::{Vec2, Vec3};
use mlua::Table;
use orrery_content::{Field, Text};
use orrery_sim::hud::editing::EditedLine;
use orrery_sim::hud::{Area, Button, Element, HudRect, Label, Paint};

use super::options::{ACCENT, add, background, checked, extent_of, label_of};
use crate::glue::full_bindings;
use crate::play::Gameplay;

/// The room on each side of a field's text, and the widths of its caret and of its ring, in units.
const MARGIN: f32 = 12.0;
const LINE_WIDTH: f32 = 2.0;
/// The ticks for which the caret shows, and for which it then does not.
const BLINK_TICKS: u64 = 32;

full_bindings! {
    pub(super) FUNCTIONS in "hud": |play: &Gameplay, caller|

    /// Draws a field for one line of text. Returns the text as the player has edited it, and whether they pressed
    /// Enter. It also takes `placeholder`, `maxLength` (200), `size`, `font`, `radius`, `background` and `focusColor`.
    /// While it has the focus, the keys type and work no action: see [Text fields](../hud.md#text-fields).
    fn field(id: &str, text: &[u8], options: Option<Table>) -> (Text, bool) {
        let (id, mut result) = (Text::from(id), (checked(text)?, false));
        let known = ["placeholder", "maxLength", "size", "font", "radius", "background", "focusColor"];
        add(play, caller, options, (&known, Vec2::new(320.0, 52.0), Vec3::ONE), |keys, base| {
            let is_count = |it: Field| it.number_that("a whole number from 1 to 2,000", |it| it.fract() == 0.0 && (1.0..=2000.0).contains(&it));
            let max_length = keys.number_or("maxLength", is_count, 200.0)? as usize;
            let placeholder = keys.read("placeholder", Field::string)?.cloned().unwrap_or_default();
            let accent = keys.read("focusColor", Field::color)?.unwrap_or(ACCENT).extend(base.color.w);
            let label = Label { align: Vec2::new(0.0, 0.5), ..label_of(play, caller, Text::default(), keys)? };

            let mut world = play.state.world.borrow_mut();
            let (has_focus, takes_text) = (*world.hud.focus.get_or_insert_with(|| id.clone()) == id, world.hud.is_typing_in(&id));
            let mut line = EditedLine::new(&result.0, if takes_text { world.hud.after_caret } else { 0 });
            if takes_text {
                // A pad cannot type, but it can accept what is there.
                let is_accepted = world.hud.is_accepted && world.hud.pressed.as_ref() == Some(&id);
                result.1 = line.apply(&world.input.now.text, max_length) || is_accepted;
                world.hud.after_caret = line.after.len();
            }
            result.0 = [&*line.before, &line.after].concat().into();
            let shows_caret = has_focus && (!world.input.now.text.is_empty() || (world.clock.ticks / BLINK_TICKS).is_multiple_of(2));
            world.hud.buttons.push(Button { id: id.clone(), label: id, frame: base.frame, layer: base.layer, area: base.area, takes_text: true });
            let margins = Vec2::X * (2.0 * MARGIN).min(base.frame.size.x / 2.0);
            let inner = HudRect { offset: base.frame.offset + margins * (0.5 - base.frame.pivot), size: base.frame.size - margins, ..base.frame };
            let area = Area { name: None, frame: inner, share: Vec2::ZERO, parent: base.area, layer: base.layer, scrolled: None, content_height: 0.0 };
            world.hud.areas.push(area);
            let area = Some(world.hud.areas.len() - 1);
            drop(world);

            // A long text slides to the left, so that the caret stays in sight.
            let caret = extent_of(play, &Label { text: format!("{}|", line.before).into(), ..label.clone() }, Vec2::ZERO).x
                - extent_of(play, &Label { text: "|".into(), ..label.clone() }, Vec2::ZERO).x;
            let slid = if has_focus { (caret + LINE_WIDTH - inner.size.x).max(0.0) } else { 0.0 };
            let left = inner.offset + inner.size * (Vec2::new(0.0, 0.5) - inner.pivot) - Vec2::X * slid;
            let at = |x: f32, size| HudRect { offset: left + Vec2::X * x, pivot: Vec2::new(0.0, 0.5), size, ..inner };
            let (text, opacity) = if result.0.is_empty() { (placeholder, 0.45) } else { (result.0.clone(), 1.0) };
            let Paint::Fill { radius, .. } = base.paint else { return Ok(Vec::new()) };
            let ring = Element { paint: Paint::Fill { radius, border: LINE_WIDTH }, color: accent, ..base.clone() };
            let frame = at(caret, Vec2::new(LINE_WIDTH, label.size * 1.1));
            let caret = Element { frame, paint: Paint::Fill { radius: 0.0, border: 0.0 }, color: accent, area, ..base.clone() };
            let (paint, color) = (Paint::Text(Label { text, ..label }), base.color.with_w(base.color.w * opacity));
            let text = Element { frame: at(0.0, Vec2::ZERO), paint, color, area, ..base.clone() };
            let back = Element { color: background(keys, &base)?, ..base };
            Ok([back, text].into_iter().chain(has_focus.then_some(ring)).chain(shows_caret.then_some(caret)).collect())
        })?;
        result
    }
}
