//! Transforms and their hierarchy. Scripts reach them millions of times a second, so they sit in one
//! array indexed by entity id, beside hecs's archetypes.
//!
//! A write marks an object and its descendants stale. A read brings up to date just what it needs, and
//! [`TransformNodes::settle`] does the rest, so an object that stands still costs nothing. One that has never had a parent or
//! children is never stale.

mod batches;
mod children;
mod node;
mod runs;

use std::ops::{Index, IndexMut};

use glam::{Affine3A, Mat3, Quat};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::children::ChildCounts;
use self::node::{LINES_ALONE, Watch};
pub(crate) use self::node::{TransformNode, Visibility};
pub(crate) use self::runs::NodeRun;
use super::handle::Object;
use crate::error::MAX_OBJECTS;
use crate::math::frame::{Frame, product, simply_multiply};
use crate::math::transform::Transform;

/// How many stale nodes collect before they are brought up to date, while they are still in the cache. That happens to
/// each node only once in a tick, however often it moves.
const MAX_FRESH: usize = 64;
/// A world that outgrows so many nodes takes room for all that it can have. That costs no memory until it is used,
/// while each doubling would stall a tick and hold both copies for a while.
const LARGE_WORLD: usize = 16_384;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TransformNodes {
    slots: Vec<TransformNode>,
    /// The stale nodes: those marked for the first time in this tick, and the rest.
    fresh: Vec<Object>,
    unsettled: Vec<Object>,
    /// The physical objects that have moved since physics last heard of them.
    moved: Vec<Object>,
    /// Scratch space: hierarchies may be too deep for recursion.
    #[serde(skip)]
    stack: Vec<Object>,
    /// The counts for each list of children that has gaps.
    #[serde(skip)]
    child_counts: FxHashMap<Object, ChildCounts>,
    /// The axes of sheared objects, by slot: see [`Frame`]. The list is only as long as the last sheared object needs.
    sheared_axes: Vec<Mat3>,
    tick: u32,
}

impl Index<Object> for TransformNodes {
    type Output = TransformNode;

    #[inline(always)]
    fn index(&self, object: Object) -> &TransformNode {
        &self.slots[object.index()]
    }
}

impl IndexMut<Object> for TransformNodes {
    #[inline(always)]
    fn index_mut(&mut self, object: Object) -> &mut TransformNode {
        &mut self.slots[object.index()]
    }
}

impl TransformNodes {
    pub fn insert(&mut self, object: Object, serial: u64, local: Transform, parent: Option<Object>) {
        // A stale parent would not mark it.
        if let Some(parent) = parent {
            self.refresh(parent);
        }
        let frame = parent.map_or(local.into(), |parent| self.frame(parent).child(&local));
        let is_shown = parent.is_none_or(|parent| self[parent].is_shown());
        let visibility = if is_shown { Visibility::Shown } else { Visibility::HiddenByAncestor };
        let node = TransformNode {
            serial,
            visibility,
            ..TransformNode::new(object, parent, local, frame.transform, self.tick)
        };
        if self.slots.len() == LARGE_WORLD {
            self.slots.reserve_exact(MAX_OBJECTS - LARGE_WORLD);
        }
        // hecs hands out a freed id or else the next one.
        match self.slots.get_mut(object.index()) {
            Some(slot) => *slot = node,
            None => self.slots.push(node),
        }
        if let Some(parent) = parent {
            self.keep_frame(object, &frame);
            self.adopt(parent, object);
        }
    }

    pub fn remove(&mut self, object: Object) {
        if self[object].has_children() {
            self.child_counts.remove(&object);
        }
        self[object].object = None;
    }

    #[inline(always)]
    pub fn contains(&self, object: Object) -> bool {
        self.slots.get(object.index()).is_some_and(|node| node.object == Some(object))
    }

    #[inline(always)]
    pub fn object_in(&self, slot: u32) -> Option<Object> {
        self.slots[slot as usize].object
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Works out what is not saved with the nodes. Returns None unless each is in its slot and in range, and each
    /// child names its parent. Circles of parents are left to the caller.
    pub fn restore(&mut self) -> Option<()> {
        for slot in 0..self.slots.len() {
            let node = &self.slots[slot];
            let Some(object) = node.object else {
                (self.slots[slot].parent, self.slots[slot].children, self.slots[slot].sheared) = Default::default();
                continue;
            };
            let is_child = |(place, child): (usize, &Option<Object>)| {
                child.is_none_or(|it| {
                    self.contains(it) && self[it].parent == Some(object) && self[it].place as usize == place
                })
            };
            let is_sound = object.index() == slot
                && node.local.in_range()
                && (!node.sheared || slot < self.sheared_axes.len())
                && node.parent.is_none_or(|parent| self.contains(parent))
                && node.children.iter().enumerate().all(is_child);
            is_sound.then(|| self.count_gaps(object))?;
            self.slots[slot].previous = *self.slots[slot].global();
        }
        Some(())
    }

    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.slots.iter().filter_map(|node| node.object)
    }

    /// Returns `root` and its descendants, nearest first.
    pub fn subtree(&self, root: Object) -> SmallVec<[Object; 4]> {
        let mut found = SmallVec::from_slice(&[root]);
        let mut next = 0;
        while let Some(&object) = found.get(next) {
            found.extend(self[object].children());
            next += 1;
        }
        found
    }

    #[inline(always)]
    pub fn global(&mut self, object: Object) -> &Transform {
        let node = &self[object];
        if node.parent.is_none() {
            return &self[object].local;
        }
        if !node.is_current() {
            self.refresh(object);
        }
        &self[object].global
    }

    /// Returns the frame that the object's own transform is given in.
    #[inline(always)]
    pub fn parent_frame(&mut self, object: Object) -> Option<Frame> {
        self[object].parent.map(|parent| self.frame(parent))
    }

    /// Returns the frame that the object's children are placed in.
    #[inline(always)]
    pub fn frame(&mut self, object: Object) -> Frame {
        self.global(object);
        self.current_frame(object)
    }

    #[inline(always)]
    fn current_frame(&self, object: Object) -> Frame {
        let node = &self[object];
        Frame { transform: *node.global(), sheared_axes: node.sheared.then(|| self.sheared_axes[object.index()]) }
    }

    fn keep_frame(&mut self, object: Object, frame: &Frame) {
        (self[object].global, self[object].sheared) = (frame.transform, frame.sheared_axes.is_some());
        if let Some(axes) = frame.sheared_axes {
            self.sheared_axes.resize(self.sheared_axes.len().max(object.index() + 1), Mat3::IDENTITY);
            self.sheared_axes[object.index()] = axes;
        }
    }

    /// Does `work` with a copy of [`TransformNodes::parent_frame`]. It is compiled twice, and so for an object with no parent
    /// it has no branch on the frame.
    #[inline(always)]
    pub fn in_parent_frame<T>(&mut self, object: Object, work: impl FnOnce(&mut Self, Option<&Frame>) -> T) -> T {
        #[inline(never)]
        fn under<T>(
            nodes: &mut TransformNodes,
            parent: Object,
            work: impl FnOnce(&mut TransformNodes, Option<&Frame>) -> T,
        ) -> T {
            let frame = nodes.frame(parent);
            work(nodes, Some(&frame))
        }
        match self[object].parent {
            None => work(self, None),
            Some(parent) => under(self, parent, work),
        }
    }

    /// Returns the object's local transform to be changed, and marks what depends on it as stale.
    #[inline(always)]
    pub fn edit(&mut self, object: Object) -> &mut Transform {
        if self[object].is_tied() {
            return self.edit_tied(object);
        }
        let node = &mut self.slots[object.index()];
        node.fetch_ahead(LINES_ALONE);
        node.edit_alone(self.tick)
    }

    #[inline(never)]
    fn edit_tied(&mut self, object: Object) -> &mut Transform {
        if !self[object].stale {
            if self.fresh.len() >= MAX_FRESH {
                self.settle_fresh();
            }
            self.mark_subtree(object);
        }
        &mut self[object].local
    }

    /// Sets an object's local rotation. A helper that swings one child round, as in an orbit by hand, takes that along
    /// at once, which costs less than marking the two as stale and coming back to them.
    #[inline(always)]
    pub fn turn(&mut self, object: Object, rotation: Quat) {
        let node = &self[object];
        if node.related
            && node.moved_in != self.tick
            && node.is_current()
            && let [Some(child)] = node.children[..]
        {
            let mut global = Transform { rotation, ..node.local };
            let mut is_simple = true;
            if let Some(parent) = node.parent {
                let above = self[parent].global();
                is_simple = !self[parent].sheared && !node.sheared && simply_multiply(above, &global);
                global = product(above, &global);
            }
            if let Ok([helper, swung]) = self.slots.get_disjoint_mut([object.index(), child.index()])
                && is_simple
                && simply_multiply(&global, &swung.local)
                && !(swung.has_children() | swung.stale | swung.sheared)
            {
                helper.note_move(object, self.tick, &mut self.moved);
                swung.note_move(child, self.tick, &mut self.moved);
                helper.local.rotation = rotation;
                if helper.parent.is_some() {
                    helper.global = global;
                }
                swung.global = product(&global, &swung.local);
                return;
            }
        }
        self.edit(object).rotation = rotation;
    }

    /// Sets an object's parent and local transform. The caller updates the parents' lists of children.
    pub fn set_parent(&mut self, object: Object, parent: Option<Object>, local: Transform) {
        self[object].related = true;
        *self.edit(object) = local;
        (self[object].parent, self[object].sheared) = (parent, false);
    }

    /// Keeps this tick's move of the object and its descendants from being interpolated.
    pub fn jump(&mut self, root: Object) {
        self.edit(root);
        for object in self.subtree(root) {
            self[object].jumped = true;
        }
    }

    pub fn has_jumped(&self, object: Object) -> bool {
        self[object].jumped && self[object].moved_in == self.tick
    }

    /// Moves everything, and where it was, so that the move is not seen.
    pub fn shift(&mut self, offset: glam::Vec3) {
        let objects: Vec<_> = self.objects().collect();
        for &root in objects.iter().filter(|&&object| self[object].parent.is_none()).collect::<Vec<_>>() {
            self.edit(root).translation += offset;
        }
        objects.into_iter().for_each(|object| self[object].previous.translation += offset);
    }

    /// Returns the object and then its ancestors, nearest first.
    pub fn ancestry(&self, object: Object) -> impl Iterator<Item = Object> {
        std::iter::successors(Some(object), |&object| self[object].parent)
    }

    /// Returns whether the two are one, or one is an ancestor of the other.
    pub fn are_related(&self, a: Object, b: Object) -> bool {
        let is_above = |upper: Object, lower| {
            upper == lower || (self[upper].has_children() && self.ancestry(lower).any(|it| it == upper))
        };
        is_above(a, b) || is_above(b, a)
    }

    /// Returns its global transform, and has [`TransformNodes::next_moved`] tell of every later move.
    pub fn watch(&mut self, object: Object) -> Transform {
        if !self[object].is_watched() {
            self[object].watch = Watch::Still;
        }
        // A stale node would not be marked again.
        if !self[object].is_current() {
            self.refresh(object);
        }
        *self[object].global()
    }

    pub fn next_moved(&mut self) -> Option<(Object, Transform)> {
        loop {
            let object = self.moved.pop()?;
            if self.contains(object) {
                self[object].watch = Watch::Still;
                return Some((object, self.watch(object)));
            }
        }
    }

    /// Brings every global transform up to date.
    pub fn settle(&mut self) {
        self.fresh.append(&mut self.unsettled);
        self.settle_fresh();
    }

    #[inline(never)]
    fn settle_fresh(&mut self) {
        let mut fresh = std::mem::take(&mut self.fresh);
        for object in fresh.drain(..) {
            let node = &mut self[object];
            if node.object == Some(object) {
                node.queued = false;
                if node.stale {
                    self.refresh_inline(object);
                }
            }
        }
        self.fresh = fresh;
    }

    pub fn begin_tick(&mut self, tick: u64) {
        self.settle();
        self.tick = tick as u32;
    }

    /// Returns the global transform, the part `t` of the way through the last tick. The nodes must be settled.
    #[inline(always)]
    pub fn interpolated(&self, object: Object, t: f32) -> Transform {
        self[object].interpolated(self.tick, t)
    }

    /// Does as [`Self::interpolated`], but keeps any shear.
    pub fn interpolated_matrix(&self, object: Object, t: f32) -> Affine3A {
        let at = self.interpolated(object, t);
        let axes = self.current_frame(object).sheared_axes.unwrap_or(Mat3::from_diagonal(at.scale));
        Affine3A::from_mat3_translation(Mat3::from_quat(at.rotation.normalize()) * axes, at.translation)
    }

    #[inline(always)]
    fn mark_subtree(&mut self, root: Object) {
        let Self { slots, fresh, unsettled, moved, stack, tick, .. } = self;
        let (slots, tick, mut next) = (&mut slots[..], *tick, Some(root));
        while let Some(object) = next.take().or_else(|| stack.pop()) {
            let node = &mut slots[object.index()];
            if node.stale {
                continue;
            }
            let is_first = node.note_move(object, tick, moved);
            if node.related {
                node.stale = true;
                if !std::mem::replace(&mut node.queued, true) {
                    if is_first { fresh.push(object) } else { unsettled.push(object) }
                }
                for child in node.children() {
                    stack.extend(next.replace(child));
                }
            }
        }
    }

    /// Brings a node's global transform up to date. Only `settle_fresh` does this often enough to be worth inlining it.
    #[inline(never)]
    fn refresh(&mut self, object: Object) {
        self.refresh_inline(object);
    }

    #[inline(always)]
    fn refresh_inline(&mut self, object: Object) {
        if self[object].parent.is_some_and(|parent| !self[parent].is_current()) {
            self.refresh_ancestors(object);
        }
        self.recompute(object);
    }

    #[inline(never)]
    fn refresh_ancestors(&mut self, object: Object) {
        let mut top = object;
        while let Some(parent) = self[top].parent.filter(|&parent| !self[parent].is_current()) {
            self.stack.push(parent);
            top = parent;
        }
        while let Some(ancestor) = self.stack.pop() {
            self.recompute(ancestor);
        }
    }

    #[inline(always)]
    fn recompute(&mut self, object: Object) {
        if let Some(parent) = self[object].parent {
            let (above, local) = (self[parent].global(), &self[object].local);
            if !self[parent].sheared && simply_multiply(above, local) {
                (self[object].global, self[object].sheared) = (product(above, local), false);
            } else {
                self.recompute_under_stretch(object, parent);
            }
        }
        self[object].stale = false;
    }

    #[inline(never)]
    fn recompute_under_stretch(&mut self, object: Object, parent: Object) {
        self.keep_frame(object, &self.current_frame(parent).child(&self[object].local));
    }
}
