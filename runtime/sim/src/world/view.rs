//! The active camera, and converting between points of its view and of the world.

use glam::{Vec2, Vec3};

use super::World;
use crate::error::{Result, WorldError};
use crate::hierarchy::handle::Object;
use crate::math::trigonometry::sin_cos;
use crate::presentation::camera::Camera;

impl World {
    /// Returns the camera that was last chosen, while it lives, and otherwise the oldest camera.
    pub fn active_camera(&self) -> Option<Object> {
        self.chosen_camera
            .filter(|&chosen| self.objects.is_alive(chosen) && self.objects.camera(chosen).is_some())
            .or_else(|| {
                let mut cameras = self.objects.entities.query::<hecs::Entity>().with::<&Camera>();
                let living = cameras.iter().map(Object::of).filter(|&object| self.objects.nodes[object].alive);
                living.min_by_key(|&object| self.objects.nodes[object].serial)
            })
    }

    pub fn set_active_camera(&mut self, object: Object) -> Result<()> {
        self.objects.camera(object).ok_or(WorldError::NotACamera)?;
        self.chosen_camera = Some(object);
        Ok(())
    }

    /// Returns where a point is in a camera's view, from -1 to 1, or None if it is not in front of the camera.
    pub fn project(&mut self, object: Object, point: Vec3) -> Result<Option<Vec2>> {
        let (sin, cos) = sin_cos(f64::from(self.objects.camera(object).ok_or(WorldError::NotACamera)?.fov) / 2.0);
        let eye = self.objects.global(object);
        let seen = eye.rotation.conjugate() * (point - eye.translation);
        let at = seen.truncate() / Vec2::new(self.input.now.aspect, 1.0) * (cos / sin) as f32 / -seen.z;
        Ok(Some(at).filter(|at| seen.z < 0.0 && at.is_finite()))
    }

    /// Returns the origin and unit direction of the ray through a point of the view, which runs from -1 to 1.
    pub fn camera_ray(&mut self, object: Object, point: Vec2) -> Result<(Vec3, Vec3)> {
        let camera = self.objects.camera(object).ok_or(WorldError::NotACamera)?;
        let (sin, cos) = sin_cos(f64::from(camera.fov) / 2.0);
        let across = point.as_dvec2() * Vec2::new(self.input.now.aspect, 1.0).as_dvec2() * sin;
        let eye = self.objects.global(object);
        Ok((eye.translation, eye.rotation * across.extend(-cos).normalize().as_vec3()))
    }
}
