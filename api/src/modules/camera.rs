use glam::{DVec2, Vec3};
use orrery_sim::Object;

use crate::binding::{Module, leaves};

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

    /// The ray through a point of its view, given as `input.getPointer` gives it: the origin's x, y, z, then the unit
    /// direction's. With no window the view is 16:9.
    fn getRay(object: Object, x: f64, y: f64) -> (Vec3, Vec3) {
        world.camera_ray(object, DVec2::new(x, y).as_vec2())?
    }
}
