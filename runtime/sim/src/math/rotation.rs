//! Ways to make and read rotations. Every finite input gives a unit quaternion.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::BATCH;
use super::trigonometry::{sin_cos, sines_and_cosines};

/// Below this sine, two directions count as parallel: 32-bit inputs cannot tell them apart.
pub(crate) const PARALLEL: f64 = 1e-6;

/// A batch of quaternions, with a row for each of x, y, z and w.
type Quaternions = [[f32; BATCH]; 4];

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
fn about_given(axis: DVec3, (sin, cos): (f64, f64)) -> Quat {
    let squared = axis.length_squared();
    if squared > 0.0 && squared < 1e300 {
        let unit = axis * squared.sqrt().recip();
        DQuat::from_xyzw(unit.x * sin, unit.y * sin, unit.z * sin, cos).as_quat()
    } else {
        Quat::IDENTITY
    }
}

/// Does as [`about`] for each.
#[inline(always)]
pub(crate) fn about_each(axes: &[DVec3; BATCH], degrees: &[f64; BATCH]) -> Quaternions {
    let mut halves = *degrees;
    halves.iter_mut().for_each(|angle| *angle /= 2.0);
    let ((sines, cosines), mut turns) = (sines_and_cosines(&halves), [[0.0; BATCH]; 4]);
    for index in 0..BATCH {
        let Quat { x, y, z, w } = about_given(axes[index], (sines[index], cosines[index]));
        [turns[0][index], turns[1][index], turns[2][index], turns[3][index]] = [x, y, z, w];
    }
    turns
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

/// Does as [`looking`] for each, and says for which `up` settled the matter. The others' rotations mean nothing.
#[inline(always)]
pub(crate) fn looking_each(directions: &[Vec3; BATCH], ups: &[Vec3; BATCH]) -> (Quaternions, [bool; BATCH]) {
    let (mut aims, mut settled) = ([[0.0; BATCH]; 4], [0u32; BATCH]);
    for index in 0..BATCH {
        let (forward, right, is_settled) = axes_of_view(directions[index], ups[index]);
        let Quat { x, y, z, w } = facing(forward, right);
        [aims[0][index], aims[1][index], aims[2][index], aims[3][index]] = [x, y, z, w];
        settled[index] = is_settled.into();
    }
    (aims, settled.map(|flag| flag != 0))
}

/// Returns the forward and the right direction, and whether `up` is far enough from the first to settle the second.
#[inline(always)]
fn axes_of_view(direction: Vec3, up: Vec3) -> (DVec3, DVec3, bool) {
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
    // Each axis is given the length that the middle one has, so that only the result is divided.
    let (ahead, across) = (forward.length_squared().sqrt(), right.length_squared().sqrt());
    let (x, y, z, length) = (right * ahead, right.cross(forward), forward * -across, ahead * across);
    let negated_unless = |keeps: bool, value: f64| f64::from_bits(value.to_bits() ^ u64::from(!keeps) << 63);
    // The largest part is z or w if `high`, and y or w if `odd`.
    let high = forward.z < 0.0;
    let odd = y.y + negated_unless(high, x.x) > 0.0;
    let (a, b, c) = (|it| negated_unless(odd == high, it), |it| negated_unless(odd, it), |it| negated_unless(high, it));
    let own = (length + a(x.x)) + (b(y.y) + c(z.z));
    let scale = 0.5 / (own * length).sqrt();
    let part = |value: f64| ((value * scale) as f32).to_bits();
    let swapped_if = |swaps: bool, first: u32, second: u32| {
        let difference = (first ^ second) & u32::from(swaps).wrapping_neg();
        (first ^ difference, second ^ difference)
    };
    let (first, second) = swapped_if(odd, part(own), part(x.y - c(y.x)));
    let (third, fourth) = swapped_if(odd, part(z.x - b(x.z)), part(y.z - a(z.y)));
    let ((x, z), (y, w)) = (swapped_if(high, first, third), swapped_if(high, second, fourth));
    Quat::from_xyzw(f32::from_bits(x), f32::from_bits(y), f32::from_bits(z), f32::from_bits(w))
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
