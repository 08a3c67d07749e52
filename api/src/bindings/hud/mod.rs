mod areas;
mod fields;
mod languages;
mod options;

use glam::{Vec2, Vec3, Vec4};
use mlua::Table;
use orrery_content::{AssetKind, Field};
use orrery_sim::hud::{Button, Element, HudRect, Label, Paint};

use self::options::{
    ACCENT, DARK, LETTERING, PLACING, add, background, checked, extent_of, frame_size, image_of, label_of,
};
use crate::glue::{ApiTable, Bindings, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Text, images, bars, buttons and fields over the world. Each shows for one tick, so call it in every `onLateFrame`. \
[HUD and menus](../hud.md) has the options.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new(
    "hud",
    DOC,
    &[
        Bindings::Full(ELEMENTS),
        Bindings::Full(fields::FUNCTIONS),
        Bindings::Full(areas::FUNCTIONS),
        Bindings::Fast(FUNCTIONS),
        Bindings::Full(languages::FUNCTIONS),
    ],
);

/// How much narrower than its button a label must be, in units.
const BUTTON_MARGINS: f32 = 12.0;

full_bindings! {
    ELEMENTS in "hud": |play: &Gameplay, caller|

    /// Draws text. It also takes `size` (24), `font`, `align` and `shadow` (true). It wraps at its `width` if it has one
    /// and, with `fit = true`, shrinks to stay within that and its `height`.
    fn text(text: &[u8], options: Option<Table>) {
        let text = checked(text)?;
        add(play, caller, options, (&[&LETTERING[..], &["rotation"]].concat(), Vec2::ZERO, Vec3::ONE), |keys, base| {
            let align = keys.read("align", |it| it.choice(&[("left", 0.0), ("center", 0.5), ("right", 1.0)]))?;
            let (align, shadow) = (base.frame.pivot.with_x(align.unwrap_or(base.frame.pivot.x)), keys.read("shadow", Field::boolean)?);
            let label = Label { align, shadow: shadow.unwrap_or(true), ..label_of(play, caller, text, keys)? };
            Ok(vec![Element { paint: Paint::Text(label), ..base }])
        })?;
    }

    /// Returns the width and the height that `hud.text` would give a text with these options, in units. It is the same
    /// on every system and at every size of window.
    fn measure(text: &[u8], options: Option<Table>) -> Vec2 {
        let text = checked(text)?;
        let (label, frame) = caller.options(play, options.as_ref(), &[&PLACING[..], &LETTERING, &["rotation"]].concat(), |keys| {
            Ok((label_of(play, caller, text, keys)?, frame_size(keys, Vec2::ZERO)?))
        })?;
        extent_of(play, &label, frame)
    }

    /// Draws a rectangle. It also takes `radius`, for its corners, and `border`, the width of a line to draw in place
    /// of a fill.
    fn panel(options: Table) {
        add(play, caller, Some(options), (&["radius", "border", "rotation"], Vec2::splat(100.0), DARK), |_, base| Ok(vec![base]))?;
    }

    /// Draws a texture, multiplied by `color`. It also takes `region` and `slice`, in the image's pixels, and
    /// `filter = "nearest"`: see [Images](../hud.md#images).
    fn image(name: &str, options: Option<Table>) {
        let name = play.asset(&caller.qualify(name), AssetKind::Texture);
        add(play, caller, options, (&["region", "slice", "filter", "rotation"], Vec2::splat(64.0), Vec3::ONE), |keys, base| {
            Ok(vec![Element { paint: Paint::Image(image_of(play, name, keys)?), ..base }])
        })?;
    }

    /// Draws a bar that is filled from the left by `part`, from 0 to 1. It also takes `background` and `radius`.
    fn bar(part: f64, options: Option<Table>) {
        add(play, caller, options, (&["background", "radius", "rotation"], Vec2::new(200.0, 14.0), ACCENT), |keys, base| {
            let (size, part) = (base.frame.size, part.clamp(0.0, 1.0) as f32);
            let frame = HudRect { offset: base.frame.offset - size * base.frame.pivot, pivot: Vec2::ZERO, size: size.with_x(size.x * part), ..base.frame };
            Ok(vec![Element { color: background(keys, &base)?, ..base.clone() }, Element { frame, ..base }])
        })?;
    }

    /// Draws a button. Returns whether it was pressed in this tick, and whether it has the focus. It also takes `id`
    /// (its label), `size`, `font`, `radius`, `background`, `focusColor`, and `plain = true` to draw nothing. A long
    /// label shrinks to stay within it.
    fn button(label: &[u8], options: Option<Table>) -> (bool, bool) {
        let (label, mut state) = (checked(label)?, (false, false));
        let known = ["id", "size", "font", "radius", "background", "focusColor", "plain"];
        add(play, caller, options, (&known, Vec2::new(320.0, 52.0), Vec3::ONE), |keys, base| {
            let id = keys.read("id", Field::string)?.unwrap_or(&label).clone();
            let accent = keys.read("focusColor", Field::color)?.unwrap_or(ACCENT);
            let paint = Paint::Text(Label { align: Vec2::splat(0.5), fits: true, ..label_of(play, caller, label.clone(), keys)? });
            let (back, is_plain) = (background(keys, &base)?, keys.read("plain", Field::boolean)?.unwrap_or(false));
            let hud = &mut play.state.world.borrow_mut().hud;
            state = (hud.pressed.as_ref() == Some(&id), *hud.focus.get_or_insert_with(|| id.clone()) == id);
            hud.buttons.push(Button { id, label, frame: base.frame, layer: base.layer, area: base.area, takes_text: false });
            let (back, ink) = if state.1 { (accent.extend(base.color.w), DARK.extend(base.color.w)) } else { (back, base.color) };
            let margins = Vec2::X * BUTTON_MARGINS.min(base.frame.size.x / 8.0);
            let offset = base.frame.offset + margins * (0.5 - base.frame.pivot);
            let frame = HudRect { offset, size: base.frame.size - margins, ..base.frame };
            Ok(if is_plain { vec![Element { color: Vec4::ZERO, ..base }] } else { vec![Element { color: back, ..base.clone() }, Element { color: ink, paint, frame, ..base }] })
        })?;
        state
    }
}

fast_bindings! {
    FUNCTIONS in "hud": |world, _|

    /// Blurs the world behind the HUD in this tick, by an amount from 0 to 1.
    fn blur(amount: f64) {
        world.hud.blur = world.hud.blur.max(amount.clamp(0.0, 1.0) as f32);
    }

    /// Gives the focus to the button of that id.
    fn setFocus(id: &[u8]) {
        world.hud.focus = Some(String::from_utf8_lossy(id).into());
    }
}
