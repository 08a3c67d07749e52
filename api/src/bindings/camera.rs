use glam::{DVec2, Vec3};
use mlua::{Table, Value};
use orrery_content::looks;
use orrery_sim::{Camera, Object, WorldError};

use crate::glue::{ApiTable, BindingError, Bindings, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "Which object the world is seen from. A camera is an object with a `camera` key.";

pub(super) const TABLE: ApiTable<Gameplay> =
    ApiTable::new("camera", DOC, &[Bindings::Fast(FUNCTIONS), Bindings::Full(VIEWS)]);

fast_bindings! {
    FUNCTIONS in "camera": |world, _|

    /// Returns the camera that the world is seen from. That is the one last set, for as long as it lives, or else the
    /// oldest that has no `view`, or else the oldest. Returns nil if there is no camera.
    fn getActive() -> Option<Object> {
        world.active_camera()
    }

    /// Shows the world from this camera.
    fn setActive(object: Object) {
        world.set_active_camera(object)?;
    }

    /// Returns a camera's vertical field of view, in degrees.
    fn getFov(object: Object) -> f64 {
        world.objects.camera(object).ok_or(WorldError::NotACamera)?.fov.into()
    }

    /// Sets a camera's vertical field of view, which must be above 0 and under 180 degrees.
    fn setFov(object: Object, fov: f64) {
        let camera = world.objects.camera(object).ok_or(WorldError::NotACamera)?;
        let fov = Some(fov as f32).filter(|fov| Camera::FOVS.contains(fov));
        let fov = fov.ok_or_else(|| BindingError::usage("fov (argument 2) must be above 0 and under 180"))?;
        world.objects.set_camera(object, Some(Camera { fov, ..camera }))?;
    }

    /// Returns the ray through a point of a camera's view: the x, y, z of its origin, and then those of its unit
    /// direction. Give the point as `input.getPointer` returns it. With no window the view is 16:9.
    fn getRay(object: Object, x: f64, y: f64) -> (Vec3, Vec3) {
        world.camera_ray(object, DVec2::new(x, y).as_vec2())?
    }
}

full_bindings! {
    VIEWS in "camera": |play: &Gameplay, caller|

    /// Draws a camera in a part of the window, given as `{ x, y, width, height }` like its key `view`. nil takes the
    /// view away. See [Split screens](../players.md#split-screens-and-minimaps).
    fn setView(object: Object, view: Option<Table>) {
        let view = caller.read(play, "view", &view.map_or(Value::Nil, Value::Table), looks::viewport)?;
        let objects = &mut play.state.world.borrow_mut().objects;
        let camera = objects.camera(object).ok_or(WorldError::NotACamera)?;
        objects.set_camera(object, Some(Camera { view, ..camera }))?;
    }
}
