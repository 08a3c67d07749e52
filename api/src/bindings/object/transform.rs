//! The functions of `object` that move and turn.

use glam::{DVec3, Quat, Vec3};
use orrery_sim::{Object, Space, rotation};

use super::kernels;
use crate::glue::{Fraction, ListToRefill, ObjectList, Vectors, fast_bindings, one_by_one};

fn from_yaw_pitch_roll(yaw: f64, pitch: f64, roll: f64) -> Quat {
    rotation::from_euler(DVec3::new(pitch, yaw, roll))
}

fast_bindings! {
    pub(super) TRANSLATION in "object": |world, _|

    /// Returns where the object's origin is.
    fn getTranslation(object: Object, space: Space) -> Vec3 {
        world.objects.translation(object, space)
    }

    /// Returns where each object's origin is. If it is given a list as `points`, it refills and returns that one, which
    /// saves making a new one in every tick. See [Crowds](../crowds.md).
    fn getTranslations(objects: ObjectList, points: Option<ListToRefill>, space: Space) -> Vectors {
        // Adding zero turns -0 into 0, as `getTranslation` does.
        let found = objects.map(
            world,
            |world, batch, points| world.objects.known_translations(batch, space, |index, it| points[index] = it + 0.0),
            |world, object| world.objects.translation(object, space) + 0.0,
        )?;
        Vectors(found, points.map(|list| list.0))
    }

    /// Puts the object's origin at a point.
    #[lists(kernels::set_translations)]
    fn setTranslation(object: Object, point: Vec3, space: Space) {
        world.objects.set_translation(object, point, space)?;
    }

    /// Moves the object by an offset.
    #[lists(kernels::translate_all)]
    fn translate(object: Object, offset: Vec3, space: Space) {
        world.objects.translate(object, offset, space)?;
    }

    /// Moves the object the fraction `factor` of the way to a point.
    #[lists(one_by_one)]
    fn translateTo(object: Object, point: Vec3, space: Space, factor: Fraction) {
        world.objects.translate_to(object, point, space, factor.0)?;
    }

    /// Puts the object at a global point at once: it is not drawn on its way there.
    #[lists(one_by_one)]
    fn teleport(object: Object, point: Vec3) {
        world.teleport(object, point, Space::Global)?;
    }

    /// Gives the object the translation that `other` has, each in its own `space`.
    #[lists(one_by_one)]
    fn matchTranslation(object: Object, other: Object, space: Space) {
        let point = world.objects.translation(other, space);
        world.objects.set_translation(object, point, space)?;
    }

    /// Puts the object at the origin of `space`.
    #[lists(one_by_one)]
    fn resetTranslation(object: Object, space: Space) {
        world.objects.set_translation(object, Vec3::ZERO, space)?;
    }

    /// Returns the straight distance between two origins, in metres.
    fn getDistanceToObject(object: Object, other: Object) -> f64 {
        world.objects.distance(object, other)
    }
}

fast_bindings! {
    pub(super) ROTATION in "object": |world, _|

    /// Returns the object's Euler angles: pitch (x) in -90..90, yaw (y) and roll (z) in -180..180.
    fn getRotation(object: Object, space: Space) -> DVec3 {
        rotation::to_euler(world.objects.rotation(object, space))
    }

    /// Sets the object's rotation to Euler angles.
    #[lists(one_by_one)]
    fn setRotation(object: Object, angles: DVec3, space: Space) {
        world.objects.set_rotation(object, rotation::from_euler(angles), space);
    }

    /// Turns the object by Euler angles about the axes of `space`.
    #[lists(one_by_one)]
    fn rotate(object: Object, angles: DVec3, space: Space) {
        world.objects.rotate(object, rotation::from_euler(angles), space);
    }

    /// Turns the object the fraction `factor` of the way to Euler angles.
    #[lists(one_by_one)]
    fn rotateTo(object: Object, angles: DVec3, space: Space, factor: Fraction) {
        world.objects.rotate_to(object, rotation::from_euler(angles), space, factor.0);
    }

    /// Turns the object by `angle` degrees about an axis through its own origin. The axis need not be of unit length;
    /// a zero axis is no rotation.
    #[lists(kernels::rotate_about_axes)]
    fn rotateAxisAngle(object: Object, axis: DVec3, angle: f64, space: Space) {
        world.objects.rotate(object, rotation::about(axis, angle), space);
    }

    /// Sets the object's rotation to `angle` degrees about an axis.
    #[lists(one_by_one)]
    fn setRotationAxisAngle(object: Object, axis: DVec3, angle: f64, space: Space) {
        world.objects.set_rotation(object, rotation::about(axis, angle), space);
    }

    /// Turns the object the fraction `factor` of the way to `angle` degrees about an axis.
    #[lists(one_by_one)]
    fn rotateToAxisAngle(object: Object, axis: DVec3, angle: f64, space: Space, factor: Fraction) {
        world.objects.rotate_to(object, rotation::about(axis, angle), space, factor.0);
    }

    /// Returns the object's rotation as a quaternion: x, y, z, w.
    fn getRotationQuaternion(object: Object, space: Space) -> Quat {
        world.objects.rotation(object, space)
    }

    /// Sets the object's rotation to a quaternion, which need not be of unit length.
    #[lists(one_by_one)]
    fn setRotationQuaternion(object: Object, quaternion: Quat, space: Space) {
        world.objects.set_rotation(object, quaternion, space);
    }

    /// Turns the object by a quaternion.
    #[lists(one_by_one)]
    fn rotateQuaternion(object: Object, quaternion: Quat, space: Space) {
        world.objects.rotate(object, quaternion, space);
    }

    /// Turns the object the fraction `factor` of the way to a quaternion.
    #[lists(one_by_one)]
    fn rotateToQuaternion(object: Object, quaternion: Quat, space: Space, factor: Fraction) {
        world.objects.rotate_to(object, quaternion, space, factor.0);
    }

    /// Does as `setRotation`, but takes the yaw first.
    #[lists(one_by_one)]
    fn setRotationYPR(object: Object, yaw: f64, pitch: f64, roll: f64, space: Space) {
        world.objects.set_rotation(object, from_yaw_pitch_roll(yaw, pitch, roll), space);
    }

    /// Does as `rotate`, but takes the yaw first.
    #[lists(one_by_one)]
    fn rotateYPR(object: Object, yaw: f64, pitch: f64, roll: f64, space: Space) {
        world.objects.rotate(object, from_yaw_pitch_roll(yaw, pitch, roll), space);
    }

    /// Does as `rotateTo`, but takes the yaw first.
    #[lists(one_by_one)]
    fn rotateToYPR(object: Object, yaw: f64, pitch: f64, roll: f64, space: Space, factor: Fraction) {
        world.objects.rotate_to(object, from_yaw_pitch_roll(yaw, pitch, roll), space, factor.0);
    }

    /// Carries and turns the object about a point, by Euler angles. No other turn moves an origin.
    #[lists(one_by_one)]
    fn rotateAround(object: Object, pivot: Vec3, rotation: DVec3, space: Space) {
        world.objects.rotate_around(object, pivot, rotation::from_euler(rotation), space)?;
    }

    /// Turns the object's -Z toward a point, with its +Y as near the world's up as can be. Straight up or down it still
    /// aims true; at its own position nothing changes.
    #[lists(kernels::look_at_points)]
    fn lookAt(object: Object, target: Vec3, space: Space, factor: Fraction) {
        world.objects.look_at(object, target, None, space, factor.0);
    }

    /// Does as `lookAt`, with an up direction of your own, which is also given in `space`.
    #[lists(kernels::look_at_points_with_ups)]
    fn lookAtWithUp(object: Object, target: Vec3, up: Vec3, space: Space, factor: Fraction) {
        world.objects.look_at(object, target, Some(up), space, factor.0);
    }

    /// Gives the object the rotation that `other` has, each in its own `space`.
    #[lists(one_by_one)]
    fn matchRotation(object: Object, other: Object, space: Space) {
        let rotation = world.objects.rotation(other, space);
        world.objects.set_rotation(object, rotation, space);
    }

    /// Lines the object up with the axes of `space`.
    #[lists(one_by_one)]
    fn resetRotation(object: Object, space: Space) {
        world.objects.set_rotation(object, Quat::IDENTITY, space);
    }

    /// Returns the unit vector along which the object faces, which is its -Z.
    fn getDirection(object: Object, space: Space) -> Vec3 {
        world.objects.rotation(object, space) * Vec3::NEG_Z
    }

    /// Returns the unit vector that points to the object's right.
    fn getXAxis(object: Object, space: Space) -> Vec3 {
        world.objects.rotation(object, space) * Vec3::X
    }

    /// Returns the unit vector that points up from the object.
    fn getYAxis(object: Object, space: Space) -> Vec3 {
        world.objects.rotation(object, space) * Vec3::Y
    }

    /// Returns the unit vector that points behind the object.
    fn getZAxis(object: Object, space: Space) -> Vec3 {
        world.objects.rotation(object, space) * Vec3::Z
    }
}

fast_bindings! {
    pub(super) SCALE in "object": |world, _|

    /// Returns the object's own scale, without its parents'.
    fn getScale(object: Object) -> Vec3 {
        world.objects.scale(object)
    }

    /// Sets the object's own scale along each of its axes.
    #[lists(one_by_one)]
    fn setScale(object: Object, scale: Vec3) {
        world.objects.set_scale(object, scale)?;
    }

    /// Sets the object's own scale along all three.
    #[lists(one_by_one)]
    fn setUniformScale(object: Object, scale: f64) {
        world.objects.set_scale(object, Vec3::splat(scale as f32))?;
    }

    /// Converts a point from one of the object's spaces to another. Here local space does include the object's scale.
    fn transformPoint(object: Object, point: Vec3, from: Space, to: Space) -> Vec3 {
        world.objects.convert_point(object, point, from, to)
    }

    /// Does as `transformPoint`, for an offset or a direction.
    fn transformVector(object: Object, offset: Vec3, from: Space, to: Space) -> Vec3 {
        world.objects.convert_vector(object, offset, from, to)
    }

    /// Returns the global centre of the sphere that holds the object's shape.
    fn getBoundingSphereCenter(object: Object) -> Vec3 {
        world.objects.translation(object, Space::Global)
    }

    /// Returns the radius of the sphere that holds the object's own shape, as scaled in the world. It is 0 if there is
    /// no shape.
    fn getBoundingSphereRadius(object: Object) -> f64 {
        world.objects.bounding_radius(object).into()
    }
}
