//! The functions of `object` that move and turn.

use glam::{DVec3, Quat, Vec3};
use orrery_sim::{Object, Space, rotation};

use crate::binding::{Factor, leaves};

fn from_yaw_pitch_roll(yaw: f64, pitch: f64, roll: f64) -> Quat {
    rotation::from_euler(DVec3::new(pitch, yaw, roll))
}

leaves! {
    pub(super) TRANSLATION in "object": |world, _|

    /// Where its origin is.
    fn getTranslation(object: Object, space: Space) -> Vec3 {
        world.translation(object, space)
    }

    /// Puts its origin at a point.
    fn setTranslation(object: Object, point: Vec3, space: Space) {
        world.set_translation(object, point, space)?;
    }

    /// Moves it by an offset.
    fn translate(object: Object, offset: Vec3, space: Space) {
        world.translate(object, offset, space)?;
    }

    /// Moves it the part `factor` of the way to a point.
    fn translateTo(object: Object, point: Vec3, space: Space, factor: Factor) {
        world.translate_to(object, point, space, factor.0)?;
    }

    /// Puts it at a global point at once: it is not drawn on its way there.
    fn teleport(object: Object, point: Vec3) {
        world.teleport(object, point, Space::Global)?;
    }

    /// Gives it the translation that `other` has, each in its own `space`.
    fn matchTranslation(object: Object, other: Object, space: Space) {
        let point = world.translation(other, space);
        world.set_translation(object, point, space)?;
    }

    /// Puts it at the origin of `space`.
    fn resetTranslation(object: Object, space: Space) {
        world.set_translation(object, Vec3::ZERO, space)?;
    }

    /// The straight distance between two origins, in metres.
    fn getDistanceToObject(object: Object, other: Object) -> f64 {
        world.distance(object, other)
    }
}

leaves! {
    pub(super) ROTATION in "object": |world, _|

    /// Its Euler angles: pitch (x) in -90..90, yaw (y) and roll (z) in -180..180.
    fn getRotation(object: Object, space: Space) -> DVec3 {
        rotation::to_euler(world.rotation(object, space))
    }

    /// Sets its rotation to Euler angles.
    fn setRotation(object: Object, angles: DVec3, space: Space) {
        world.set_rotation(object, rotation::from_euler(angles), space);
    }

    /// Turns it by Euler angles about the axes of `space`.
    fn rotate(object: Object, angles: DVec3, space: Space) {
        world.rotate(object, rotation::from_euler(angles), space);
    }

    /// Turns it the part `factor` of the way to Euler angles.
    fn rotateTo(object: Object, angles: DVec3, space: Space, factor: Factor) {
        world.rotate_to(object, rotation::from_euler(angles), space, factor.0);
    }

    /// Turns it by `angle` degrees about an axis through its own origin. The axis need not be of unit length;
    /// a zero axis is no rotation.
    fn rotateAxisAngle(object: Object, axis: DVec3, angle: f64, space: Space) {
        world.rotate(object, rotation::about(axis, angle), space);
    }

    /// Sets its rotation to `angle` degrees about an axis.
    fn setRotationAxisAngle(object: Object, axis: DVec3, angle: f64, space: Space) {
        world.set_rotation(object, rotation::about(axis, angle), space);
    }

    /// Turns it the part `factor` of the way to `angle` degrees about an axis.
    fn rotateToAxisAngle(object: Object, axis: DVec3, angle: f64, space: Space, factor: Factor) {
        world.rotate_to(object, rotation::about(axis, angle), space, factor.0);
    }

    /// Its rotation as a quaternion: x, y, z, w.
    fn getRotationQuaternion(object: Object, space: Space) -> Quat {
        world.rotation(object, space)
    }

    /// Sets its rotation to a quaternion, which need not be of unit length.
    fn setRotationQuaternion(object: Object, quaternion: Quat, space: Space) {
        world.set_rotation(object, quaternion, space);
    }

    /// Turns it by a quaternion.
    fn rotateQuaternion(object: Object, quaternion: Quat, space: Space) {
        world.rotate(object, quaternion, space);
    }

    /// Turns it the part `factor` of the way to a quaternion.
    fn rotateToQuaternion(object: Object, quaternion: Quat, space: Space, factor: Factor) {
        world.rotate_to(object, quaternion, space, factor.0);
    }

    /// As `setRotation`, with the yaw first.
    fn setRotationYPR(object: Object, yaw: f64, pitch: f64, roll: f64, space: Space) {
        world.set_rotation(object, from_yaw_pitch_roll(yaw, pitch, roll), space);
    }

    /// As `rotate`, with the yaw first.
    fn rotateYPR(object: Object, yaw: f64, pitch: f64, roll: f64, space: Space) {
        world.rotate(object, from_yaw_pitch_roll(yaw, pitch, roll), space);
    }

    /// As `rotateTo`, with the yaw first.
    fn rotateToYPR(object: Object, yaw: f64, pitch: f64, roll: f64, space: Space, factor: Factor) {
        world.rotate_to(object, from_yaw_pitch_roll(yaw, pitch, roll), space, factor.0);
    }

    /// Carries and turns it about a point, by Euler angles. No other turn moves an origin.
    fn rotateAround(object: Object, pivot: Vec3, rotation: DVec3, space: Space) {
        world.rotate_around(object, pivot, rotation::from_euler(rotation), space)?;
    }

    /// Turns its -Z toward a point, with its +Y as near the world's up as can be. Straight up or down it still
    /// aims true; at its own position nothing changes.
    fn lookAt(object: Object, target: Vec3, space: Space, factor: Factor) {
        world.look_at(object, target, None, space, factor.0);
    }

    /// As `lookAt`, with an up direction that is given in `space` too.
    fn lookAtWithUp(object: Object, target: Vec3, up: Vec3, space: Space, factor: Factor) {
        world.look_at(object, target, Some(up), space, factor.0);
    }

    /// Gives it the rotation that `other` has, each in its own `space`.
    fn matchRotation(object: Object, other: Object, space: Space) {
        let rotation = world.rotation(other, space);
        world.set_rotation(object, rotation, space);
    }

    /// Lines it up with the axes of `space`.
    fn resetRotation(object: Object, space: Space) {
        world.set_rotation(object, Quat::IDENTITY, space);
    }

    /// The unit vector that it faces along: its -Z.
    fn getDirection(object: Object, space: Space) -> Vec3 {
        world.rotation(object, space) * Vec3::NEG_Z
    }

    /// The unit vector to its right.
    fn getXAxis(object: Object, space: Space) -> Vec3 {
        world.rotation(object, space) * Vec3::X
    }

    /// The unit vector of its up.
    fn getYAxis(object: Object, space: Space) -> Vec3 {
        world.rotation(object, space) * Vec3::Y
    }

    /// The unit vector to its back.
    fn getZAxis(object: Object, space: Space) -> Vec3 {
        world.rotation(object, space) * Vec3::Z
    }
}

leaves! {
    pub(super) SCALE in "object": |world, _|

    /// Its own scale, without its parents'.
    fn getScale(object: Object) -> Vec3 {
        world.scale(object)
    }

    /// Sets its own scale along each of its axes.
    fn setScale(object: Object, scale: Vec3) {
        world.set_scale(object, scale)?;
    }

    /// Sets its own scale along all three.
    fn setUniformScale(object: Object, scale: f64) {
        world.set_scale(object, Vec3::splat(scale as f32))?;
    }

    /// A point given in one of its spaces, in another. Here local space does include its scale.
    fn transformPoint(object: Object, point: Vec3, from: Space, to: Space) -> Vec3 {
        world.convert_point(object, point, from, to)
    }

    /// As `transformPoint`, for an offset or a direction.
    fn transformVector(object: Object, offset: Vec3, from: Space, to: Space) -> Vec3 {
        world.convert_vector(object, offset, from, to)
    }

    /// The global centre of the sphere that holds its shape.
    fn getBoundingSphereCenter(object: Object) -> Vec3 {
        world.translation(object, Space::Global)
    }

    /// The radius of the sphere that holds its own shape, as scaled in the world; 0 if it has none.
    fn getBoundingSphereRadius(object: Object) -> f64 {
        world.bounding_radius(object).into()
    }
}
