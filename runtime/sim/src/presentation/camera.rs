//! The camera component.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::error::{MAX_VIEWS, Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

/// A perspective view along the object's -Z. The object's scale does not change it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The nearest and farthest that it draws, in metres.
    pub near: f32,
    pub far: f32,
    /// The part of the window that it is drawn in, whether or not it is the active camera.
    pub view: Option<Viewport>,
}

/// A rectangle of the window, in parts of that from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Viewport {
    pub const WHOLE: Self = Self { corner: Vec2::ZERO, size: Vec2::ONE };
}

impl Camera {
    pub const FOVS: std::ops::RangeInclusive<f32> = 0.001..=179.999;

    /// Says whether a camera that has been read from a file can be drawn with.
    pub(crate) fn is_sound(&self) -> bool {
        let is_inside = |it: Viewport| {
            [it.corner, it.size].iter().all(|it| it.cmpge(Vec2::ZERO).all() && it.cmple(Vec2::ONE).all())
        };
        Self::FOVS.contains(&self.fov) && self.near >= 0.0 && self.far >= self.near && self.view.is_none_or(is_inside)
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { fov: 60.0, near: 0.1, far: 100_000.0, view: None }
    }
}

impl Objects {
    pub fn camera(&self, object: Object) -> Option<Camera> {
        self.component(object)
    }

    pub fn set_camera(&mut self, object: Object, camera: Option<Camera>) -> Result<()> {
        let has_view = |camera: Option<Camera>| camera.is_some_and(|camera| camera.view.is_some());
        if has_view(camera) && !has_view(self.camera(object)) && self.cameras_with_views().len() >= MAX_VIEWS {
            return Err(WorldError::TooManyViews);
        }
        self.set_component(object, camera);
        Ok(())
    }

    /// Returns the living cameras that have a view, oldest first.
    pub fn cameras_with_views(&self) -> Vec<Object> {
        let mut all = self.entities.query::<(hecs::Entity, &Camera)>();
        let with_views = all.iter().filter(|(_, camera)| camera.view.is_some()).map(|(entity, _)| Object::of(entity));
        let mut living: Vec<_> = with_views.filter(|&object| self.nodes[object].alive).collect();
        living.sort_unstable_by_key(|&object| self.serial(object));
        living
    }
}
