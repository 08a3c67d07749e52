//! The active camera, and converting between points of its view and of the world.

use glam::{Vec2, Vec3};

use super::World;
use crate::error::{Result, WorldError};
use crate::hierarchy::handle::Object;
use crate::math::trigonometry::sin_cos;
use crate::presentation::camera::{Camera, Viewport};

impl World {
    /// Returns the camera that was last chosen, while it lives, and otherwise the oldest camera. One with no
    /// view of its own comes before any that has one.
    pub fn active_camera(&self) -> Option<Object> {
        self.chosen_camera
            .filter(|&chosen| self.objects.is_alive(chosen) && self.objects.camera(chosen).is_some())
            .or_else(|| {
                let mut cameras = self.objects.entities.query::<hecs::Entity>().with::<&Camera>();
                let living = cameras.iter().map(Object::of).filter(|&object| self.objects.nodes[object].alive);
                let has_view = |object| self.objects.camera(object).is_some_and(|camera| camera.view.is_some());
                living.min_by_key(|&object| (has_view(object), self.objects.nodes[object].serial))
            })
    }

    /// Returns the cameras that are drawn, each over those before it: the active one, and the visible ones with a view.
    pub fn shown_cameras(&self) -> Vec<Object> {
        let active = self.active_camera();
        let others = self.objects.cameras_with_views().into_iter();
        active.into_iter().chain(others.filter(|&it| Some(it) != active && self.objects.nodes[it].is_shown())).collect()
    }

    /// Returns the part of the window that a camera is drawn in, or would be as the active one.
    pub fn viewport_of(&self, camera: Object) -> Result<Viewport> {
        Ok(self.objects.camera(camera).ok_or(WorldError::NotACamera)?.view.unwrap_or(Viewport::WHOLE))
    }

    fn aspect_of(&self, view: Viewport) -> f32 {
        self.input.now.aspect * (view.size.x / view.size.y)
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
        let at =
            seen.truncate() / Vec2::new(self.aspect_of(self.viewport_of(object)?), 1.0) * (cos / sin) as f32 / -seen.z;
        Ok(Some(at).filter(|at| seen.z < 0.0 && at.is_finite()))
    }

    /// Returns the origin and unit direction of the ray through a point of the window, which runs from -1 to 1.
    pub fn camera_ray(&mut self, object: Object, point: Vec2) -> Result<(Vec3, Vec3)> {
        let camera = self.objects.camera(object).ok_or(WorldError::NotACamera)?;
        let (sin, cos) = sin_cos(f64::from(camera.fov) / 2.0);
        let view = self.viewport_of(object)?;
        let middle = (2.0 * view.corner + view.size - 1.0) * Vec2::new(1.0, -1.0);
        let across =
            (point - middle).as_dvec2() / view.size.as_dvec2() * Vec2::new(self.aspect_of(view), 1.0).as_dvec2() * sin;
        let eye = self.objects.global(object);
        Ok((eye.translation, eye.rotation * across.extend(-cos).normalize().as_vec3()))
    }
}
