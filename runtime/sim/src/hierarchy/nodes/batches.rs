//! Tight loops over the nodes of a batch of objects.

use super::node::LINES_ALONE;
use super::{TransformNode, TransformNodes};
use crate::hierarchy::handle::Object;
use crate::math::BATCH;
use crate::math::transform::Transform;

impl TransformNodes {
    /// Returns the node of any handle, if there is one, and has a node of a later batch brought into the cache.
    #[inline(always)]
    pub fn get_in_batch(&self, object: Object) -> Option<&TransformNode> {
        let node = self.slots.get(object.index()).inspect(|node| node.fetch_ahead(1));
        node.filter(|node| node.object == Some(object))
    }

    /// Changes the transform of each object in turn, until one is missing, is tied or is not `is_plain`. Returns how
    /// many it changed.
    #[inline(always)]
    pub fn edit_while_alone(
        &mut self,
        batch: &[Object; BATCH],
        is_plain: impl Fn(usize, &TransformNode) -> bool,
        change: impl Fn(usize, &mut Transform),
    ) -> usize {
        let (slots, tick) = (&mut self.slots[..], self.tick);
        for (index, &object) in batch.iter().enumerate() {
            let Some(node) = slots.get_mut(object.index()) else { return index };
            node.fetch_ahead(LINES_ALONE);
            if node.object != Some(object) || node.is_tied() || !is_plain(index, node) {
                return index;
            }
            change(index, node.edit_alone(tick));
        }
        BATCH
    }
}
