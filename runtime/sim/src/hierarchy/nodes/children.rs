//! Each object's children, in the order in which they joined.
//!
//! A child that leaves a large family leaves a gap, since closing up would move all the younger ones. The gaps are
//! closed once they are half of the list.

use super::TransformNodes;
use crate::hierarchy::handle::Object;

/// A list that is no longer than this is closed up at once.
const SHORT_LIST: usize = 16;

/// Counts the children before each place in a list with gaps: a Fenwick tree, whose entry `i` covers the
/// `lowest_bit(i + 1)` places that end with `i`.
pub(super) struct ChildCounts(Vec<u32>);

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}

impl ChildCounts {
    fn full(length: usize) -> Self {
        Self((1..=length).map(|end| lowest_bit(end) as u32).collect())
    }

    fn before(&self, place: usize) -> usize {
        let ends = std::iter::successors(Some(place), |end| Some(end - lowest_bit(*end))).take_while(|&end| end > 0);
        ends.map(|end| self.0[end - 1] as usize).sum()
    }

    fn push(&mut self) {
        let end = self.0.len() + 1;
        self.0.push((1 + self.before(end - 1) - self.before(end - lowest_bit(end))) as u32);
    }

    fn clear(&mut self, place: usize) {
        let mut end = place + 1;
        while let Some(count) = self.0.get_mut(end - 1) {
            *count -= 1;
            end += lowest_bit(end);
        }
    }

    /// Returns the place of the child that has `rank` others before it, or the list's length if there is none.
    fn place_of(&self, mut rank: usize) -> usize {
        let mut place = 0;
        for step in (0..=self.0.len().ilog2()).rev().map(|bit| 1 << bit) {
            if let Some(&count) = self.0.get(place + step - 1).filter(|&&count| count as usize <= rank) {
                (place, rank) = (place + step, rank - count as usize);
            }
        }
        place
    }
}

impl TransformNodes {
    pub fn child_count(&self, parent: Object) -> usize {
        let length = self[parent].children.len();
        self.child_counts.get(&parent).map_or(length, |counts| counts.before(length))
    }

    pub fn child_at(&self, parent: Object, rank: usize) -> Option<Object> {
        *self[parent].children.get(self.child_counts.get(&parent).map_or(rank, |counts| counts.place_of(rank)))?
    }

    pub fn adopt(&mut self, parent: Object, child: Object) {
        self[child].place = self[parent].children.len() as u32;
        self[parent].children.push(Some(child));
        self[parent].related = true;
        if let Some(counts) = self.child_counts.get_mut(&parent) {
            counts.push();
        }
    }

    /// Makes the counts for a list of children that has been restored, if it has gaps.
    pub(super) fn count_gaps(&mut self, parent: Object) {
        let children = &self.slots[parent.index()].children;
        for place in (0..children.len()).filter(|&place| children[place].is_none()) {
            self.child_counts.entry(parent).or_insert_with(|| ChildCounts::full(children.len())).clear(place);
        }
    }

    /// Takes the object off its parent's list, if it is on it. It still names its parent.
    pub fn leave_parent(&mut self, child: Object) {
        let place = self[child].place as usize;
        let Some(parent) = self[child].parent.filter(|&it| self[it].children.get(place) == Some(&Some(child))) else {
            return;
        };
        self[parent].children[place] = None;
        let length = self[parent].children.len();
        if length > SHORT_LIST {
            let counts = self.child_counts.entry(parent).or_insert_with(|| ChildCounts::full(length));
            counts.clear(place);
            if 2 * counts.before(length) > length {
                return;
            }
            self.child_counts.remove(&parent);
        }
        self[parent].children.retain(|child| child.is_some());
        for place in 0..self[parent].children.len() {
            if let Some(sibling) = self[parent].children[place] {
                self[sibling].place = place as u32;
            }
        }
    }
}
