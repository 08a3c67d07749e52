use glam::{Vec2, Vec3, Vec4};
use mlua::Table;
use orrery_content::text::TextLayout;
use orrery_content::{AssetKind, Diagnostic, Field, Result, Text};
use orrery_sim::hud::{ANCHORS, Button, Element, HudRect, Label, MAX_ELEMENTS, Paint, to_units, view_size};

use crate::glue::{ApiTable, BindingError, BindingResult, Bindings, Caller, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Text, images, bars and buttons over the world. Each shows for one tick, so call it in every `onLateFrame`. \
[HUD and menus](../hud.md) has the options.";

pub(super) const TABLE: ApiTable<Gameplay> =
    ApiTable::new("hud", DOC, &[Bindings::Full(ELEMENTS), Bindings::Fast(FUNCTIONS)]);

/// The most text that one element may have, in bytes.
const MAX_TEXT: usize = 10_000;
/// The most fonts that one text may ask for.
const MAX_FONTS: usize = 16;
const PLACING: [&str; 9] = ["anchor", "pivot", "x", "y", "width", "height", "layer", "color", "opacity"];
const LETTERING: [&str; 5] = ["size", "font", "align", "shadow", "fit"];
/// How much narrower than its button a label must be, in units.
const BUTTON_MARGINS: f32 = 12.0;
const DARK: Vec3 = Vec3::new(0.05, 0.07, 0.12);
const ACCENT: Vec3 = Vec3::new(0.35, 0.8, 1.0);

full_bindings! {
    ELEMENTS in "hud": |play: &Gameplay, caller|

    /// Draws text. It also takes `size` (24), `font`, `align` and `shadow` (true). It wraps at its `width` if it has one
    /// and, with `fit = true`, shrinks to stay within that and its `height`.
    fn text(text: &[u8], options: Option<Table>) {
        let text = checked(text)?;
        add(play, caller, options, (&LETTERING, Vec2::ZERO, Vec3::ONE), |keys, base| {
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
        let (label, frame) = caller.options(play, options.as_ref(), &[&PLACING[..], &LETTERING].concat(), |keys| {
            Ok((label_of(play, caller, text, keys)?, frame_size(keys, Vec2::ZERO)?))
        })?;
        let content = play.packs.content();
        let fonts = play.vm.untimed_if_decoding(&content, || content.fonts_for(&label));
        TextLayout::new(&label, frame, fonts).extent()
    }

    /// Draws a rectangle. It also takes `radius`, for its corners, and `border`, the width of a line to draw in place
    /// of a fill.
    fn panel(options: Table) {
        add(play, caller, Some(options), (&["radius", "border"], Vec2::splat(100.0), DARK), |_, base| Ok(vec![base]))?;
    }

    /// Draws a texture, multiplied by `color`.
    fn image(name: &str, options: Option<Table>) {
        let paint = Paint::Image(play.asset(&caller.qualify(name), AssetKind::Texture));
        add(play, caller, options, (&[], Vec2::splat(64.0), Vec3::ONE), |_, base| Ok(vec![Element { paint, ..base }]))?;
    }

    /// Draws a bar that is filled from the left by `part`, from 0 to 1. It also takes `background` and `radius`.
    fn bar(part: f64, options: Option<Table>) {
        add(play, caller, options, (&["background", "radius"], Vec2::new(200.0, 14.0), ACCENT), |keys, base| {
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
            hud.buttons.push(Button { id, label, frame: base.frame, layer: base.layer });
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

    /// Returns the view's width and height in units: at least 960 by 720.
    fn getSize() -> Vec2 {
        view_size(world.input.now.aspect)
    }

    /// Returns where the active camera sees a point, in units from the top left; nil if it is behind.
    fn project(point: Vec3) -> Option<Vec2> {
        let seen = world.active_camera().map(|camera| world.project(camera, point)).transpose()?.flatten();
        seen.map(|at| to_units(at, view_size(world.input.now.aspect)))
    }
}

/// Takes a script's text. What is not UTF-8, such as half a character, becomes a replacement character.
fn checked(text: &[u8]) -> BindingResult<Text> {
    Some(text)
        .filter(|text| text.len() <= MAX_TEXT)
        .map(|text| String::from_utf8_lossy(text).into())
        .ok_or_else(|| BindingError::new("the text is over 10,000 bytes long", "show a part of it"))
}

fn label_of(play: &Gameplay, caller: &Caller, text: Text, keys: Field) -> Result<Label> {
    let font = |field: Field| Ok(play.asset(&field.name()?, AssetKind::Font));
    let fonts = |list: Field| match list.one_or_more(font)? {
        fonts if fonts.len() <= MAX_FONTS => Ok(fonts),
        _ => Err(list.wrong(&format!("a font, or a list of up to {MAX_FONTS}"))),
    };
    Ok(Label {
        text,
        size: keys.number_or(
            "size",
            |size| size.number_that("from 1 to 400", |size| (1.0..=400.0).contains(&size)),
            24.0,
        )?,
        fits: keys.read("fit", Field::boolean)?.unwrap_or(false),
        fonts: keys.read("font", fonts)?.unwrap_or_default(),
        pack: Some(caller.pack.clone()),
        ..Label::default()
    })
}

fn frame_size(keys: Field, default: Vec2) -> Result<Vec2> {
    let side = |key, default| keys.number_or(key, Field::non_negative, default);
    Ok(Vec2::new(side("width", default.x)?, side("height", default.y)?))
}

fn background(keys: Field, base: &Element) -> Result<Vec4> {
    Ok(keys.read("background", Field::color)?.unwrap_or(DARK).extend(0.75 * base.color.w))
}

/// Adds elements to the HUD. `make` is given a filled rectangle with the options that all elements share.
fn add(
    play: &Gameplay,
    caller: &Caller,
    options: Option<Table>,
    (own_keys, size, color): (&[&str], Vec2, Vec3),
    make: impl FnOnce(Field, Element) -> Result<Vec<Element>>,
) -> Result<()> {
    let (pack, count) =
        (play.vm.running_pack(), |pack| play.state.hud_counts.borrow().get(&pack).copied().unwrap_or(0));
    if count(pack) >= MAX_ELEMENTS {
        return Err(Diagnostic::error("the pack has shown over 10,000 elements in one tick")
            .help("leave out those that are out of sight"));
    }
    *play.state.hud_counts.borrow_mut().entry(pack).or_default() += 1;
    let elements = caller.options(play, options.as_ref(), &[&PLACING, own_keys].concat(), |keys| {
        let anchor = keys.read("anchor", |it| it.choice(&ANCHORS))?.unwrap_or_default();
        let frame = HudRect {
            anchor,
            pivot: keys.read("pivot", |it| it.choice(&ANCHORS))?.unwrap_or(anchor),
            offset: Vec2::new(keys.number_or("x", Field::number, 0.0)?, keys.number_or("y", Field::number, 0.0)?),
            size: frame_size(keys, size)?,
        };
        let rounding = if own_keys.contains(&"background") { 8.0 } else { 0.0 };
        let paint = Paint::Fill {
            radius: keys.number_or("radius", Field::non_negative, rounding)?,
            border: keys.number_or("border", Field::non_negative, 0.0)?,
        };
        let color = keys
            .read("color", Field::color)?
            .unwrap_or(color)
            .extend(keys.number_or("opacity", Field::number, 1.0)?.clamp(0.0, 1.0));
        make(keys, Element { frame, paint, color, layer: keys.number_or("layer", Field::number, 0.0)? as i32 })
    })?;
    play.state.world.borrow_mut().hud.elements.extend(elements);
    Ok(())
}
