//! Areas: rectangles that other elements are placed in and cut off at, and that may scroll.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Button, Hud, HudRect};
use crate::presentation::camera::Viewport;

/// An area's index among those of this tick.
pub type AreaId = usize;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Area {
    /// The name that scripts know it by. A camera's view has none.
    pub name: Option<Arc<str>>,
    pub frame: HudRect,
    /// The part of the view's size that is added to the frame's.
    pub share: Vec2,
    pub parent: Option<AreaId>,
    pub layer: i32,
    /// How far it has scrolled down, in units, if it can.
    pub scrolled: Option<f32>,
    /// How far down from its top its elements reach, in units.
    pub content_height: f32,
}

/// What an area that scrolls keeps from tick to tick, in units.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Scroll {
    pub offset: f32,
    /// The farthest that it could scroll in the last tick.
    pub most: f32,
    /// How far it glides in a tick, after a flick.
    pub(super) speed: f32,
}

impl Area {
    pub fn of_view(Viewport { corner, size }: Viewport) -> Self {
        let frame = HudRect { anchor: corner, pivot: Vec2::ZERO, offset: Vec2::ZERO, size: Vec2::ZERO };
        Self { name: None, frame, share: size, parent: None, layer: 0, scrolled: None, content_height: 0.0 }
    }

    pub fn size(&self, view: Vec2) -> Vec2 {
        self.frame.size + self.share * view
    }

    /// Takes in a rectangle that is placed from the area, and returns it as placed from the view.
    pub fn place(&mut self, inner: HudRect) -> HudRect {
        let HudRect { anchor, pivot, offset, size } = self.frame;
        self.content_height = self.content_height.max(inner.corner(size).y + inner.size.y);
        let offset = offset + size * (inner.anchor - pivot) + inner.offset - Vec2::Y * self.scrolled.unwrap_or(0.0);
        HudRect { anchor: anchor + self.share * inner.anchor, offset, ..inner }
    }

    pub(super) fn overflow(&self) -> f32 {
        self.scrolled.map_or(0.0, |_| (self.content_height - self.frame.size.y).max(0.0))
    }
}

impl Hud {
    /// Says whether each area that is named exists, and lies only in earlier ones.
    pub(crate) fn has_sound_areas(&self) -> bool {
        let mut named = self.area_names.values().copied().chain(self.buttons.iter().filter_map(|button| button.area));
        named.all(|id| id < self.areas.len())
            && self.areas.iter().enumerate().all(|(id, area)| area.parent.is_none_or(|parent| parent < id))
    }

    /// Adds an area, or finds one for the same view. One that has the name of an earlier one takes the name from it.
    pub fn add_area(&mut self, area: Area) -> AreaId {
        let is_same_view =
            |known: &Area| known.name.is_none() && (known.frame, known.share) == (area.frame, area.share);
        if let Some(name) = &area.name {
            self.area_names.insert(name.clone(), self.areas.len());
        } else if let Some(known) = self.areas.iter().rposition(is_same_view) {
            return known;
        }
        self.areas.push(area);
        self.areas.len() - 1
    }

    pub fn area_named(&self, name: &str) -> Option<AreaId> {
        self.area_names.get(name).copied()
    }

    /// Returns an area and those that it lies in, from the inside out.
    pub fn areas_around(&self, area: Option<AreaId>) -> impl Iterator<Item = &Area> {
        std::iter::successors(area.map(|id| &self.areas[id]), |area| area.parent.map(|id| &self.areas[id]))
    }

    /// Returns the top left and the bottom right corner of what shows of an area. With no area, that is everything.
    pub fn visible_part(&self, area: Option<AreaId>, view: Vec2) -> [Vec2; 2] {
        self.areas_around(area).fold([Vec2::splat(-1e9), Vec2::splat(1e9)], |[least, most], area| {
            let corner = area.frame.corner(view);
            [least.max(corner), most.min(corner + area.size(view))]
        })
    }

    /// Returns the corners of what shows of a button, if anything does.
    pub fn visible_part_of(&self, button: &Button, view: Vec2) -> Option<[Vec2; 2]> {
        let ([least, most], corner) = (self.visible_part(button.area, view), button.frame.corner(view));
        Some([least.max(corner), most.min(corner + button.frame.size)]).filter(|[least, most]| least.cmple(*most).all())
    }
}
