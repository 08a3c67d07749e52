//! Rotations for a batch of objects, in loops with no branches. Each has the bits that `rotation` gives for one.

use glam::{DVec3, Quat, Vec3};

use super::BATCH;
use super::rotation::{about_given, axes_of_view, composed, renormalized};
use super::rows::Rows;
use super::trigonometry::sines_and_cosines;

/// A batch of quaternions, with a row for each of x, y, z and w.
pub(crate) type Quaternions = [[f32; BATCH]; 4];

#[inline(always)]
pub(crate) fn get([x, y, z, w]: &Quaternions, index: usize) -> Quat {
    Quat::from_xyzw(x[index], y[index], z[index], w[index])
}

#[inline(always)]
pub(crate) fn put([x, y, z, w]: &mut Quaternions, index: usize, rotation: Quat) {
    [x[index], y[index], z[index], w[index]] = rotation.to_array();
}

/// Does as `rotation::about` for each.
#[inline(always)]
pub(crate) fn about_each(axes: &Rows<f64>, degrees: &[f64; BATCH]) -> Quaternions {
    let mut halves = *degrees;
    halves.iter_mut().for_each(|angle| *angle /= 2.0);
    let ((sines, cosines), mut turns) = (sines_and_cosines(&halves), [[0.0; BATCH]; 4]);
    for index in 0..BATCH {
        put(&mut turns, index, about_given(axes.get(index), (sines[index], cosines[index])));
    }
    turns
}

/// Returns each product of two rotations, normalised.
#[inline(always)]
pub(crate) fn composed_each(firsts: &Quaternions, seconds: &Quaternions) -> Quaternions {
    let mut products = [[0.0; BATCH]; 4];
    for index in 0..BATCH {
        put(&mut products, index, renormalized(composed(get(firsts, index), get(seconds, index))));
    }
    products
}

/// Does as `rotation::looking` from each place. Where `up` does not settle the matter, the rotation has a `w` of NaN.
#[inline(always)]
pub(crate) fn looking_each(places: &Rows<f32>, targets: &Rows<f32>, ups: &Rows<f32>) -> Quaternions {
    let mut aims = [[0.0; BATCH]; 4];
    for index in 0..BATCH {
        let direction = targets.get::<Vec3>(index) - places.get::<Vec3>(index);
        let (forward, right, is_settled) = axes_of_view(direction, ups.get(index));
        let Quat { x, y, z, w } = facing(forward, right);
        put(&mut aims, index, Quat::from_xyzw(x, y, z, if is_settled { w } else { f32::NAN }));
    }
    aims
}

/// Does as `rotation::facing`, with masks where that has tables. Masks take twice as long for one rotation, but vector
/// instructions cannot look in a table.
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
