//! A bounding-volume tree that is built anew once enough has changed to pay for that.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use rapier3d::parry::query::Ray;

#[derive(Default)]
pub(super) struct BoundsTree {
    pub bvh: Bvh,
    workspace: BvhWorkspace,
    /// The number of changes since the tree was last built. Each only ever makes its boxes larger.
    changes: u32,
}

impl BoundsTree {
    /// Adds a leaf, or moves it.
    pub fn insert(&mut self, bounds: Aabb, leaf: u32) {
        // A tree that has mostly been grown a leaf at a time is slow to search, so new leaves count for more.
        self.changes += if self.bvh.leaf_node(leaf).is_some() { 1 } else { 4 };
        self.bvh.insert(bounds, leaf);
    }

    /// Visits each leaf that a ray may enter within `reach`, the nearer ones mostly first. `visit` may shorten the reach.
    #[inline(always)]
    pub fn along_ray(&self, ray: &Ray, reach: &Cell<f32>, visit: impl Fn(u32)) {
        // The boxes are made a little larger, so that neither rounding nor a ray along a face can lose one.
        let margin = 1e-3 + 1e-6 * ray.origin.abs().max_element();
        let (from_mins, from_maxs) = (ray.origin + margin, ray.origin - margin);
        // An infinite factor could give NaN.
        let per_metre = ray.dir.recip().clamp(Vec3::splat(-1e25), Vec3::splat(1e25));
        let entry = |node: &BvhNode, _| {
            let (at_mins, at_maxs) = ((node.mins() - from_mins) * per_metre, (node.maxs() - from_maxs) * per_metre);
            let (entry, exit) = (at_mins.min(at_maxs).max_element(), at_mins.max(at_maxs).min_element());
            let is_entered = (entry <= exit * 1.000_01) & (exit >= 0.0) & (entry <= reach.get());
            std::hint::select_unpredictable(is_entered, entry, f32::MAX)
        };
        self.bvh.find_best(f32::MAX, entry, |leaf, _| {
            visit(leaf);
            None::<f32>
        });
    }

    /// Rebuilds the tree if enough has changed. Call it after a batch of changes.
    pub fn tidy(&mut self) {
        if self.changes > 2 * self.bvh.leaf_count() + 16 {
            self.changes = 0;
            // The first refit drops the nodes that removals have orphaned, which the rebuild would take for leaves.
            self.bvh.refit(&mut self.workspace);
            self.bvh.rebuild(&mut self.workspace, BvhBuildStrategy::Binned);
            self.bvh.refit(&mut self.workspace);
        }
    }
}
