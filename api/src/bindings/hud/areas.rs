//! The functions of `hud` for areas and views.

use glam::{Vec2, Vec3, Vec4};
use mlua::{Table, Value};
use orrery_content::{Diagnostic, Field, Text};
use orrery_sim::Object;
use orrery_sim::hud::{Area, Element, HudRect, Paint, to_units, view_size};

use super::options::{add, find_area};
use crate::glue::{NonNegative, full_bindings};
use crate::play::Gameplay;

/// How deeply areas may lie in each other.
const MAX_DEPTH: usize = 16;
/// The width of a scroll bar, and the least height of its thumb, in units.
const BAR_WIDTH: f32 = 5.0;
const MIN_THUMB: f32 = 24.0;

full_bindings! {
    pub(super) FUNCTIONS in "hud": |play: &Gameplay, caller|

    /// Marks out an [area](../hud.md#areas-and-lists), which draws nothing itself. What has `within = name` is placed
    /// from it and cut off at its edges. With `scrolls = true` the player can scroll it, and it has a scroll bar in its
    /// `color`. Returns how far it has scrolled, in units.
    fn area(name: &str, options: Table) -> f64 {
        let (name, mut offset) = (Text::from(name), 0.0);
        add(play, caller, Some(options), (&["scrolls"], Vec2::splat(100.0), Vec3::ONE), |keys, base| {
            let (hud, size) = (&mut play.state.world.borrow_mut().hud, base.frame.size);
            if hud.areas_around(base.area).count() >= MAX_DEPTH {
                return Err(Diagnostic::error(format!("areas lie in each other over {MAX_DEPTH} deep")).help("place some from an outer one"));
            }
            let scrolls = keys.read("scrolls", Field::boolean)?.unwrap_or(false);
            let scroll = scrolls.then(|| hud.scrolls.get(&name).copied().unwrap_or_default());
            offset = scroll.map_or(0.0, |scroll| scroll.offset);
            let (frame, scrolled) = (base.frame, scroll.map(|scroll| scroll.offset));
            hud.add_area(Area { name: Some(name), frame, share: Vec2::ZERO, parent: base.area, layer: base.layer, scrolled, content_height: 0.0 });
            let thumb = |most: f32| {
                let height = (size.y * size.y / (size.y + most)).max(MIN_THUMB).min(size.y);
                let corner = Vec2::new(size.x - BAR_WIDTH, (size.y - height) * (offset / most).min(1.0));
                let frame = HudRect { offset: frame.offset - size * frame.pivot + corner, pivot: Vec2::ZERO, size: Vec2::new(BAR_WIDTH, height), ..frame };
                let (paint, color) = (Paint::Fill { radius: BAR_WIDTH, border: 0.0 }, base.color * Vec4::ONE.with_w(0.5));
                Element { frame, paint, color, layer: base.layer.saturating_add(1), ..base }
            };
            Ok(scroll.map(|scroll| scroll.most).filter(|&most| most > 0.0).map(thumb).into_iter().collect())
        })?;
        offset.into()
    }

    /// Scrolls an area to so many units from its top, or as far as it goes. Call it after the area's elements.
    fn setScroll(name: &str, offset: NonNegative) {
        play.state.world.borrow_mut().hud.scrolls.entry(name.into()).or_default().offset = offset.0 as f32;
    }

    /// Returns the width and height of the window in units, which is at least 960 by 720. Given the name of an area, or
    /// a camera, it returns those of the area or of the camera's view.
    fn getSize(within: Option<Value>) -> Vec2 {
        let area = caller.read(play, "within", &within.unwrap_or_default(), |field| find_area(&mut play.state.world.borrow_mut(), field))?;
        let world = play.state.world.borrow();
        let view = view_size(world.input.now.aspect);
        area.map_or(view, |area| world.hud.areas[area].size(view))
    }

    /// Returns where the active camera sees a point, in units from the window's top left; nil if it is behind. Given a
    /// camera, it returns where that sees it, from the top left of its own view.
    fn project(point: Vec3, camera: Option<Object>) -> Option<Vec2> {
        let world = &mut *play.state.world.borrow_mut();
        match camera.or(world.active_camera()) {
            Some(eye) => {
                let (port, view) = (world.viewport_of(eye)?, view_size(world.input.now.aspect));
                let corner = if camera.is_some() { Vec2::ZERO } else { port.corner * view };
                world.project(eye, point)?.map(|at| corner + to_units(at, view * port.size))
            }
            None => None,
        }
    }
}
