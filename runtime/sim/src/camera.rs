use glam::{Vec2, Vec3};

use crate::{Error, Object, Result, World, rotation};

/// A perspective view along the object's -Z. The object's scale does not change it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Vertical, in degrees.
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

impl World {
    pub fn camera(&self, object: Object) -> Option<Camera> {
        self.component(object)
    }

    pub fn set_camera(&mut self, object: Object, camera: Option<Camera>) {
        self.set_component(object, camera);
    }

    /// The one last chosen, while it lives; otherwise the oldest.
    pub fn active_camera(&self) -> Option<Object> {
        self.chosen_camera.filter(|&chosen| self.is_alive(chosen) && self.camera(chosen).is_some()).or_else(|| {
            let mut cameras = self.entities.query::<hecs::Entity>().with::<&Camera>();
            let living = cameras.iter().map(Object::of).filter(|&object| self.nodes[object].alive);
            living.min_by_key(|&object| self.nodes[object].serial)
        })
    }

    pub fn set_active_camera(&mut self, object: Object) -> Result<()> {
        self.camera(object).ok_or(Error::NotACamera)?;
        self.chosen_camera = Some(object);
        Ok(())
    }

    /// Where a point is in the view, from -1 to 1. None if it is not in front.
    pub fn project(&mut self, object: Object, point: Vec3) -> Result<Option<Vec2>> {
        let (sin, cos) = rotation::sin_cos(f64::from(self.camera(object).ok_or(Error::NotACamera)?.fov) / 2.0);
        let eye = self.global(object);
        let seen = eye.rotation.conjugate() * (point - eye.translation);
        let at = seen.truncate() / Vec2::new(self.input.now.aspect, 1.0) * (cos / sin) as f32 / -seen.z;
        Ok(Some(at).filter(|at| seen.z < 0.0 && at.is_finite()))
    }

    /// The origin and unit direction of the ray through a point of the view, which runs from -1 to 1.
    pub fn camera_ray(&mut self, object: Object, point: Vec2) -> Result<(Vec3, Vec3)> {
        let camera = self.camera(object).ok_or(Error::NotACamera)?;
        let (sin, cos) = rotation::sin_cos(f64::from(camera.fov) / 2.0);
        let across = point.as_dvec2() * Vec2::new(self.input.now.aspect, 1.0).as_dvec2() * sin;
        let eye = self.global(object);
        Ok((eye.translation, eye.rotation * across.extend(-cos).normalize().as_vec3()))
    }
}
