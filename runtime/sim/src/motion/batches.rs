//! Reading, moving and turning a batch of objects at once. Each method gives the same bits as a loop over its
//! namesake for one object. A batch may hold any handles. Each is checked as its node is first read, which spares a
//! pass over them.
//!
//! The loops are compiled again for processors with AVX2, and with AVX-512. That changes no result, since Rust never
//! fuses or reorders arithmetic.

use glam::{Quat, Vec3};

use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::Space;
use crate::math::BATCH;
use crate::math::rotation_batches::{about_each, composed_each, get, looking_each, put};
use crate::math::rows::Rows;

impl Objects {
    /// Gives `take` each index and its [`Self::translation`]. Returns None at one that is missing or must be worked out.
    #[inline(always)]
    pub fn known_translations(
        &self,
        batch: &[Object; BATCH],
        space: Space,
        mut take: impl FnMut(usize, Vec3),
    ) -> Option<()> {
        for (index, &object) in batch.iter().enumerate() {
            let node = self.nodes.get_in_batch(object)?;
            let transform = match space {
                Space::Global => node.known_global()?,
                Space::Parent => &node.local,
                Space::Local => return None,
            };
            take(index, transform.translation);
        }
        Some(())
    }

    /// Does as [`Self::set_translation`] for the first objects of a batch, as long as their moves concern nothing else.
    /// Returns how many it moved. The world must be able to hold each point.
    pub fn place_while_alone(&mut self, batch: &[Object; BATCH], points: &Rows<f32>, space: Space) -> usize {
        if space == Space::Local {
            return 0;
        }
        self.nodes.edit_while_alone(
            batch,
            |_, node| !node.following.follows,
            |index, it| it.translation = points.get(index),
        )
    }

    /// Does as [`Self::rotate`] for each, by so many degrees about an axis. If any is missing, it turns none.
    pub fn rotate_each(
        &mut self,
        batch: &[Object; BATCH],
        axes: &Rows<f64>,
        degrees: &[f64; BATCH],
        space: Space,
    ) -> Option<()> {
        rotate_each(self, batch, axes, degrees, space)
    }

    /// Does as [`Self::look_at`] for each, all the way. If any is missing, it turns none.
    pub fn look_at_each(
        &mut self,
        batch: &[Object; BATCH],
        targets: &Rows<f32>,
        ups: Option<&Rows<f32>>,
        space: Space,
    ) -> Option<()> {
        look_at_each(self, batch, targets, ups, space)
    }
}

#[cfg_attr(
    target_arch = "x86_64",
    multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))
)]
fn rotate_each(
    objects: &mut Objects,
    batch: &[Object; BATCH],
    axes: &Rows<f64>,
    degrees: &[f64; BATCH],
    space: Space,
) -> Option<()> {
    let (turns, mut before) = (about_each(axes, degrees), [[0.0; BATCH]; 4]);
    for (index, &object) in batch.iter().enumerate() {
        put(&mut before, index, objects.nodes.get_in_batch(object)?.local.rotation);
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
    Some(())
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
    targets: &Rows<f32>,
    ups: Option<&Rows<f32>>,
    space: Space,
) -> Option<()> {
    // No turn moves an object that has no parent, so all their places can be taken first.
    let mut places = Rows::default();
    for (index, &object) in batch.iter().enumerate() {
        places.put(index, objects.nodes.get_in_batch(object)?.local.translation);
    }
    let aims = &looking_each(&places, targets, ups.unwrap_or(&Rows([[0.0; BATCH], [1.0; BATCH], [0.0; BATCH]])));
    let is_plain = |index: usize| !get(aims, index).w.is_nan() && space != Space::Local;
    let done =
        objects.nodes.edit_while_alone(batch, |index, _| is_plain(index), |index, it| it.rotation = get(aims, index));
    for (index, &object) in batch.iter().enumerate().skip(done) {
        if is_plain(index) && objects.nodes[object].parent.is_none() {
            objects.nodes.edit(object).rotation = get(aims, index);
        } else {
            look_at_one(objects, object, targets.get(index), ups.map(|ups| ups.get(index)), space);
        }
    }
    Some(())
}

#[inline(never)]
fn look_at_one(objects: &mut Objects, object: Object, target: Vec3, up: Option<Vec3>, space: Space) {
    objects.look_at(object, target, up, space, 1.0);
}
