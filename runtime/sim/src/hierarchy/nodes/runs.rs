//! Runs of slots, each of which one core can change while others change the rest.

use glam::Vec3;

use super::node::LINES_ALONE;
use super::{TransformNode, TransformNodes};
use crate::math::transform::in_range;

#[derive(Default)]
pub(crate) struct NodeRun<'a> {
    first_slot: usize,
    nodes: &'a mut [TransformNode],
    tick: u32,
}

impl TransformNodes {
    /// Returns a run from each of these slots up to the next. A slot that is out of order gives an empty run.
    pub fn runs(&mut self, first_slots: impl DoubleEndedIterator<Item = usize>) -> Vec<NodeRun<'_>> {
        let (mut rest, tick, mut runs) = (&mut self.slots[..], self.tick, Vec::new());
        for first_slot in first_slots.rev() {
            let nodes = rest.split_off_mut(first_slot..).unwrap_or_default();
            runs.push(NodeRun { first_slot, nodes, tick });
        }
        runs.reverse();
        runs
    }
}

impl NodeRun<'_> {
    /// Moves a follower in this pass, if it is in the run and its move concerns nothing else. Returns whether it is so.
    #[inline(always)]
    pub fn place_alone(&mut self, slot: u32, position: Vec3, pass: u32) -> bool {
        let node = self.nodes.get_mut((slot as usize).wrapping_sub(self.first_slot));
        let Some(node) = node.filter(|node| !(node.is_tied() | node.following.leads)) else { return false };
        node.following.pass = pass;
        node.fetch_ahead(LINES_ALONE);
        if in_range(position) && position != node.local.translation {
            node.edit_alone(self.tick).translation = position;
        }
        true
    }
}
