use glam::{DVec2, Vec3};
use orrery_sim::{Camera, Error, Object};

use crate::binding::{Fault, Module, leaves};

const DOC: &str = "Which object the world is seen from. A camera is an object with a `camera` key.";

pub(super) const MODULE: Module = Module::new("camera", DOC, &[FUNCTIONS]);

leaves! {
    FUNCTIONS in "camera": |world, _|

    /// The one last set, while it lives; otherwise the oldest; nil if there is none.
    fn getActive() -> Option<Object> {
        world.active_camera()
    }

    /// Shows the world from this camera.
    fn setActive(object: Object) {
        world.set_active_camera(object)?;
    }

    /// Its vertical field of view, in degrees.
    fn getFov(object: Object) -> f64 {
        world.camera(object).ok_or(Error::NotACamera)?.fov.into()
    }

    /// Sets it, above 0 and under 180.
    fn setFov(object: Object, fov: f64) {
        let camera = world.camera(object).ok_or(Error::NotACamera)?;
        let fov = Some(fov as f32).filter(|fov| Camera::FOVS.contains(fov));
        let fov = fov.ok_or_else(|| Fault::usage("fov (argument 2) must be above 0 and under 180"))?;
        world.set_camera(object, Some(Camera { fov, ..camera }));
    }

    /// The ray through a point of its view, given as `input.getPointer` gives it: the origin's x, y, z, then the unit
    /// direction's. With no window the view is 16:9.
    fn getRay(object: Object, x: f64, y: f64) -> (Vec3, Vec3) {
        world.camera_ray(object, DVec2::new(x, y).as_vec2())?
    }
}
