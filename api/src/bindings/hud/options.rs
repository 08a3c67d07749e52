//! Reading the options that the HUD's functions share.

use glam::{Vec2, Vec3, Vec4};
use mlua::Table;
use orrery_content::text::TextLayout;
use orrery_content::{AssetKind, Diagnostic, Field, Result, Text, Value, suggest};
use orrery_sim::World;
use orrery_sim::hud::{ANCHORS, Area, AreaId, Element, HudRect, Image, Label, MAX_ELEMENTS, Paint};

use crate::glue::{BindingError, BindingResult, Caller};
use crate::play::Gameplay;

/// The most text that one element may have, in bytes.
const MAX_TEXT: usize = 10_000;
/// The most fonts that one text may ask for.
const MAX_FONTS: usize = 16;
pub(super) const PLACING: [&str; 10] =
    ["within", "anchor", "pivot", "x", "y", "width", "height", "layer", "color", "opacity"];
pub(super) const LETTERING: [&str; 5] = ["size", "font", "align", "shadow", "fit"];
pub(super) const DARK: Vec3 = Vec3::new(0.05, 0.07, 0.12);
pub(super) const ACCENT: Vec3 = Vec3::new(0.35, 0.8, 1.0);

/// Takes a script's text. What is not UTF-8, such as half a character, becomes a replacement character.
pub(super) fn checked(text: &[u8]) -> BindingResult<Text> {
    Some(text)
        .filter(|text| text.len() <= MAX_TEXT)
        .map(|text| String::from_utf8_lossy(text).into())
        .ok_or_else(|| BindingError::new("the text is over 10,000 bytes long", "show a part of it"))
}

pub(super) fn label_of(play: &Gameplay, caller: &Caller, text: Text, keys: Field) -> Result<Label> {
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

pub(super) fn frame_size(keys: Field, default: Vec2) -> Result<Vec2> {
    let side = |key, default| keys.number_or(key, Field::non_negative, default);
    Ok(Vec2::new(side("width", default.x)?, side("height", default.y)?))
}

pub(super) fn background(keys: Field, base: &Element) -> Result<Vec4> {
    Ok(keys.read("background", Field::color)?.unwrap_or(DARK).extend(0.75 * base.color.w))
}

/// Adds elements to the HUD. `make` is given a filled rectangle with the options that all elements share.
pub(super) fn add(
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
        let area = keys.read("within", |field| find_area(&mut play.state.world.borrow_mut(), field))?;
        let (frame, layer) = area.map_or((frame, 0), |area| {
            let area = &mut play.state.world.borrow_mut().hud.areas[area];
            (area.place(frame), area.layer)
        });
        let layer = keys.read("layer", Field::number)?.map_or(layer, |layer| layer as i32);
        let rotation = (keys.number_or("rotation", Field::number, 0.0)?, frame.offset);
        make(keys, Element { frame, paint, color, layer, area, rotation })
    })?;
    play.state.world.borrow_mut().hud.elements.extend(elements);
    Ok(())
}

pub(super) fn extent_of(play: &Gameplay, label: &Label, frame: Vec2) -> Vec2 {
    let content = play.packs.content();
    TextLayout::new(label, frame, play.vm.untimed_if_decoding(&content, || content.fonts_for(label))).extent()
}

/// Reads the name of an area of this tick, or a camera, which stands for its view.
pub(super) fn find_area(world: &mut World, field: Field) -> Result<AreaId> {
    match &field.node.value {
        Value::Object(camera) if world.objects.contains(*camera) => {
            let view = world.viewport_of(*camera)?;
            Ok(world.hud.add_area(Area::of_view(view)))
        }
        Value::String(name) => world.hud.area_named(name).ok_or_else(|| {
            let known = suggest(name, world.hud.areas.iter().filter_map(|area| area.name.as_ref()));
            field
                .error(format!("there is no area `{name}` in this tick"))
                .help(format!("call hud.area first, or {known}"))
        }),
        _ => Err(field.wrong("the name of an area, or a camera that is alive")),
    }
}

pub(super) fn image_of(play: &Gameplay, name: Text, keys: Field) -> Result<Image> {
    let four = |field: Field| match field.one_or_more(Field::non_negative)?[..] {
        [all] if field.key == "slice" => Ok([all as f32; 4]),
        [a, b, c, d] => Ok([a, b, c, d].map(|number| number as f32)),
        _ => Err(field.wrong("four numbers of pixels")),
    };
    let (region, slice) = (keys.read("region", four)?, keys.read("slice", four)?.unwrap_or_default());
    if let Some(picture) =
        (region.is_some() || slice != [0.0; 4]).then(|| play.packs.content().texture(&name)).flatten()
    {
        let whole = Vec2::new(picture.width as f32, picture.height as f32);
        let [x, y, width, height] = region.unwrap_or([0.0, 0.0, whole.x, whole.y]);
        if width.min(height) <= 0.0 || x + width > whole.x || y + height > whole.y {
            let error = keys
                .error(format!("`region` is empty, or reaches out of the image's {} by {} pixels", whole.x, whole.y));
            return Err(error.help("give { x, y, width, height }, from its top left"));
        }
        if slice[0] + slice[2] >= width || slice[1] + slice[3] >= height {
            let error = keys.error(format!("`slice` leaves nothing of the {width} by {height} pixels to stretch"));
            return Err(error.help("give the width of the borders: one number, or { left, top, right, bottom }"));
        }
    }
    let is_nearest = keys.read("filter", |it| it.choice(&[("linear", false), ("nearest", true)]))?.unwrap_or(false);
    Ok(Image { name, region, slice, is_nearest })
}
