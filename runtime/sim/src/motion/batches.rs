//! Moving and turning a batch of objects at once. Each method gives the same bits as a loop over its namesake for one object.
//!
//! The loops are compiled again for processors with AVX2, and with AVX-512. That changes no result, since Rust never
//! fuses or reorders arithmetic.

use glam::{DVec3, Quat, Vec3};

use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::Space;
use crate::math::BATCH;
use crate::math::rotation_batches::{about_each, composed_each, get, looking_each, put};

impl Objects {
    /// Does as [`Self::set_translation`] for the first objects of a batch, as long as their moves concern nothing else.
    /// Returns how many it moved. The world must be able to hold each point.
    pub fn place_while_alone(&mut self, batch: &[Object; BATCH], points: &[Vec3; BATCH], space: Space) -> usize {
        if space == Space::Local {
            return 0;
        }
        self.nodes.edit_while_alone(
            batch,
            |_, node| !node.following.follows,
            |index, it| it.translation = points[index],
        )
    }

    /// Does as [`Self::rotate`] for each, by so many degrees about an axis.
    pub fn rotate_each(
        &mut self,
        batch: &[Object; BATCH],
        axes: &[DVec3; BATCH],
        degrees: &[f64; BATCH],
        space: Space,
    ) {
        rotate_each(self, batch, axes, degrees, space);
    }

    /// Does as [`Self::look_at`] for each, all the way.
    pub fn look_at_each(
        &mut self,
        batch: &[Object; BATCH],
        targets: &[Vec3; BATCH],
        ups: Option<&[Vec3; BATCH]>,
        space: Space,
    ) {
        look_at_each(self, batch, targets, ups, space);
    }
}

#[cfg_attr(
    target_arch = "x86_64",
    multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))
)]
fn rotate_each(
    objects: &mut Objects,
    batch: &[Object; BATCH],
    axes: &[DVec3; BATCH],
    degrees: &[f64; BATCH],
    space: Space,
) {
    let (turns, mut before) = (about_each(axes, degrees), [[0.0; BATCH]; 4]);
    for (index, &object) in batch.iter().enumerate() {
        put(&mut before, index, objects.nodes[object].local.rotation);
    }
    let (firsts, seconds) = if space == Space::Local { (&before, &turns) } else { (&turns, &before) };
    let after = composed_each(firsts, seconds);
    for (index, &object) in batch.iter().enumerate() {
        // An object that is in the batch twice has been turned since.
        let node = &objects.nodes[object];
        let is_as_before =
            node.local.rotation.to_array().map(f32::to_bits) == get(&before, index).to_array().map(f32::to_bits);
        if is_as_before && (space != Space::Global || node.parent.is_none()) {
            objects.nodes.turn(object, get(&after, index));
        } else {
            rotate_one(objects, object, get(&turns, index), space);
        }
    }
}

#[inline(never)]
fn rotate_one(objects: &mut Objects, object: Object, turn: Quat, space: Space) {
    objects.rotate(object, turn, space);
}

#[cfg_attr(
    target_arch = "x86_64",
    multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))
)]
fn look_at_each(
    objects: &mut Objects,
    batch: &[Object; BATCH],
    targets: &[Vec3; BATCH],
    ups: Option<&[Vec3; BATCH]>,
    space: Space,
) {
    // No turn moves an object that has no parent, so all their directions can be taken first.
    let mut directions = *targets;
    for (direction, &object) in directions.iter_mut().zip(batch) {
        *direction -= objects.nodes[object].local.translation;
    }
    let (aims, is_settled) = &looking_each(&directions, ups.unwrap_or(&[Vec3::Y; BATCH]));
    let is_plain = |index: usize| is_settled[index] && space != Space::Local;
    let done =
        objects.nodes.edit_while_alone(batch, |index, _| is_plain(index), |index, it| it.rotation = get(aims, index));
    for (index, &object) in batch.iter().enumerate().skip(done) {
        if is_plain(index) && objects.nodes[object].parent.is_none() {
            objects.nodes.edit(object).rotation = get(aims, index);
        } else {
            look_at_one(objects, object, targets[index], ups.map(|ups| ups[index]), space);
        }
    }
}

#[inline(never)]
fn look_at_one(objects: &mut Objects, object: Object, target: Vec3, up: Option<Vec3>, space: Space) {
    objects.look_at(object, target, up, space, 1.0);
}
