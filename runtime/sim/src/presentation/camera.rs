//! The camera component.

use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

/// A perspective view along the object's -Z. The object's scale does not change it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The nearest and farthest that it draws, in metres.
    pub near: f32,
    pub far: f32,
}

impl Camera {
    pub const FOVS: std::ops::RangeInclusive<f32> = 0.001..=179.999;
}

impl Default for Camera {
    fn default() -> Self {
        Self { fov: 60.0, near: 0.1, far: 100_000.0 }
    }
}

impl Objects {
    pub fn camera(&self, object: Object) -> Option<Camera> {
        self.component(object)
    }

    pub fn set_camera(&mut self, object: Object, camera: Option<Camera>) {
        self.set_component(object, camera);
    }
}
