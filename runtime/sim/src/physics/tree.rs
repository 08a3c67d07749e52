//! A bounding-volume tree that is built anew once enough has changed to pay for that.

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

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
        self.bvh.insert(bounds, leaf);
        self.changes += 1;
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
