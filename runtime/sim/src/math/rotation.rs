//! Ways to make and read rotations. Every finite input gives a unit quaternion.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use wide::f32x4;

use super::trigonometry::sin_cos;

/// Below this sine, two directions count as parallel: 32-bit inputs cannot tell them apart.
pub(crate) const PARALLEL: f64 = 1e-6;

#[inline(always)]
pub(crate) fn about_unit(axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = sin_cos(degrees / 2.0);
    DQuat::from_xyzw(axis.x * sin, axis.y * sin, axis.z * sin, cos)
}

/// Returns the rotation about an axis, which may have any length. A zero axis gives no rotation.
#[inline(always)]
pub fn about(axis: DVec3, degrees: f64) -> Quat {
    about_given(axis, sin_cos(degrees / 2.0))
}

/// Does as [`about`], given the sine and the cosine of half the angle.
#[inline(always)]
pub(super) fn about_given(axis: DVec3, (sin, cos): (f64, f64)) -> Quat {
    let squared = axis.length_squared();
    if squared > 0.0 && squared < 1e300 {
        let unit = axis * squared.sqrt().recip();
        DQuat::from_xyzw(unit.x * sin, unit.y * sin, unit.z * sin, cos).as_quat()
    } else {
        Quat::IDENTITY
    }
}

/// Returns the rotation `Ry * Rx * Rz`: x is pitch, y is yaw and z is roll.
pub fn from_euler(degrees: DVec3) -> Quat {
    (about_unit(DVec3::Y, degrees.y) * about_unit(DVec3::X, degrees.x) * about_unit(DVec3::Z, degrees.z)).as_quat()
}

/// Returns a rotation's Euler angles: pitch in -90..90, and yaw and roll in -180..180. Straight up or down, the roll is
/// counted as yaw.
pub fn to_euler(rotation: Quat) -> DVec3 {
    let m = DMat3::from_quat(rotation.as_dquat().normalize());
    let cos_pitch = libm::hypot(m.z_axis.x, m.z_axis.z);
    let pitch = libm::atan2(-m.z_axis.y, cos_pitch);
    let (yaw, roll) = if cos_pitch > PARALLEL {
        (libm::atan2(m.z_axis.x, m.z_axis.z), libm::atan2(m.x_axis.y, m.y_axis.y))
    } else {
        (libm::atan2(-m.x_axis.z, m.x_axis.x), 0.0)
    };
    DVec3::new(pitch.to_degrees(), yaw.to_degrees(), roll.to_degrees())
}

/// Returns the shortest rotation between two directions, or none if either is zero. Opposite directions are joined by a
/// half turn about some axis across them.
pub fn from_to(from: DVec3, to: DVec3) -> DQuat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return DQuat::IDENTITY };
    // Going by the halfway direction stays exact for tiny and for nearly opposite turns.
    let halfway = from + to;
    let halfway = if halfway.length() > 1e-9 { halfway.normalize() } else { from.any_orthonormal_vector() };
    let axis = from.cross(halfway);
    DQuat::from_xyzw(axis.x, axis.y, axis.z, from.dot(halfway)).normalize()
}

/// Points -Z along `direction`, with +Y as near `up` as can be. Where `up` settles nothing,
/// `present` keeps its X axis as far as it can. A zero direction leaves `present` as it is.
#[inline(always)]
pub fn looking(direction: Vec3, up: Vec3, present: &Quat) -> Quat {
    let (forward, right, is_settled) = axes_of_view(direction, up);
    if is_settled { facing(forward, right) } else { looking_along_up(direction, *present) }
}

/// Returns the forward and the right direction, and whether `up` is far enough from the first to settle the second.
#[inline(always)]
pub(super) fn axes_of_view(direction: Vec3, up: Vec3) -> (DVec3, DVec3, bool) {
    let (forward, up) = (direction.as_dvec3(), up.as_dvec3());
    let right = forward.cross(up);
    (forward, right, right.length_squared() > PARALLEL * PARALLEL * up.length_squared() * forward.length_squared())
}

#[cold]
fn looking_along_up(direction: Vec3, present: Quat) -> Quat {
    let Some(forward) = direction.as_dvec3().try_normalize() else { return present };
    let right = (present * Vec3::X).as_dvec3().reject_from_normalized(forward);
    facing(forward, if right.length() > PARALLEL { right } else { forward.any_orthonormal_vector() })
}

/// Returns the rotation with these forward and right directions, which are at right angles and of any lengths. The
/// quaternion's largest part is the most exact, and the others are worked out from it. It is picked with no branch,
/// since a crowd faces every way.
#[inline(always)]
fn facing(forward: DVec3, right: DVec3) -> Quat {
    const SIGNS: [[f64; 3]; 4] = [[1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0], [1.0, 1.0, 1.0]];
    // Each axis is given the length that the middle one has, so that only the result is divided.
    let (ahead, across) = (forward.length_squared().sqrt(), right.length_squared().sqrt());
    let (x, y, z, length) = (right * ahead, right.cross(forward), forward * -across, ahead * across);
    let high = 2 * usize::from(forward.z < 0.0);
    let largest = high + usize::from(y.y + x.x * SIGNS[high][2] > 0.0);
    let [a, b, c] = SIGNS[largest];
    let own = (length + a * x.x) + (b * y.y + c * z.z);
    let (parts, scale) = ([own, x.y - c * y.x, z.x - b * x.z, y.z - a * z.y], 0.5 / (own * length).sqrt());
    let part = |index: usize| (parts[largest ^ index] * scale) as f32;
    Quat::from_xyzw(part(0), part(1), part(2), part(3))
}

/// Normalises a product of rotations. Its length is within rounding of 1, so one step of Newton's method does it with
/// no square root.
#[inline(always)]
pub(crate) fn renormalized(rotation: Quat) -> Quat {
    rotation * (1.5 - 0.5 * rotation.length_squared())
}

/// Returns the part `factor`, 0 to 1, of the shortest way.
#[inline(always)]
pub(crate) fn toward(from: Quat, to: Quat, factor: f32) -> Quat {
    if factor >= 1.0 { to } else { from.as_dquat().slerp(to.as_dquat(), f64::from(factor)).as_quat() }
}

/// Returns the part `t`, 0 to 1, of the shortest arc between two unit quaternions, right to about seven digits.
///
/// It is for bones, of which a tick may turn tens of thousands. A slerp weighs its ends by sin(t a) / sin(a), which for
/// turns under a right angle is a short series in cos(a) - 1, and so needs no trigonometry.
#[inline(always)]
pub fn along_arc(from: Quat, to: Quat, t: f32) -> Quat {
    let cos = from.dot(to);
    let below_one = cos.abs() - 1.0;
    if below_one < -0.3 {
        return along_wide_arc(from, to, t);
    }
    let weight = |t: f32| {
        let term = |n: f32| (t * t - n * n) * (1.0 / (n * (2.0 * n + 1.0))) * below_one;
        let tail = if below_one > -0.02 { 1.0 } else { 1.0 + term(4.0) * (1.0 + term(5.0) * (1.0 + term(6.0))) };
        t * (1.0 + term(1.0) * (1.0 + term(2.0) * (1.0 + term(3.0) * tail)))
    };
    from * weight(1.0 - t) + to * weight(t).copysign(cos)
}

#[inline(never)]
fn along_wide_arc(from: Quat, to: Quat, t: f32) -> Quat {
    from.slerp(to, t)
}

/// Returns `rotation * vector`, with the same bits. The compiler often leaves glam's own as a call, through memory.
#[inline(always)]
pub(crate) fn turned(rotation: Quat, vector: Vec3) -> Vec3 {
    let (axis, w) = (rotation.xyz(), rotation.w);
    vector * (w * w - axis.dot(axis)) + axis * (vector.dot(axis) * 2.0) + axis.cross(vector) * (w * 2.0)
}

/// Returns `a * b`, likewise.
#[inline(always)]
pub(crate) fn composed(a: Quat, b: Quat) -> Quat {
    Quat::from_xyzw(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    )
}

/// Does as [`composed`], four parts at a time. That is quicker for one product, but a loop over it cannot be vectorised.
#[inline(always)]
pub(crate) fn composed_alone(a: Quat, b: Quat) -> Quat {
    let term = |factor: f32, parts: [f32; 4], signs: [f32; 4]| {
        f32x4::splat(factor) * (f32x4::from_array(parts) ^ f32x4::from_array(signs))
    };
    let product = f32x4::splat(a.w) * f32x4::from_array(b.to_array())
        + term(a.x, [b.w, b.z, b.y, b.x], [0.0, -0.0, 0.0, -0.0])
        + term(a.y, [b.z, b.w, b.x, b.y], [0.0, 0.0, -0.0, -0.0])
        + term(a.z, [b.y, b.x, b.w, b.z], [-0.0, 0.0, 0.0, -0.0]);
    Quat::from_array(product.to_array())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;

    #[test]
    fn products_have_the_bits_of_glam_s() {
        let mut random = Random::new(1, "products");
        let mut vector = || Vec3::from_array([(); 3].map(|()| random.between(-180.0, 180.0) as f32));
        for _ in 0..1000 {
            let (a, b, point) = (from_euler(vector().into()), from_euler(vector().into()), vector());
            assert_eq!((composed(a, b), composed_alone(a, b), turned(a, point)), (a * b, a * b, a * point));
        }
    }
}
