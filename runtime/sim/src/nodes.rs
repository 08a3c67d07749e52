//! Transforms and their hierarchy. Scripts reach them millions of times a second, so they sit in one
//! array indexed by entity id, beside hecs's archetypes.
//!
//! A write marks an object and its descendants stale. A read brings up to date just what it needs, and
//! [`Nodes::settle`] does the rest, so an object that stands still costs nothing. One with neither parent nor
//! children is never stale.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::{Object, Transform};

/// So many nodes are brought up to date while they are still in the cache, and not at the end of the tick. Each is
/// only once in a tick, however often it moves.
const MAX_FRESH: usize = 64;

/// Drawing one that stands still and has no parent reads only its first 64 bytes, and moving one that has
/// no children either, its first 128.
#[repr(C, align(64))]
pub(crate) struct Node {
    pub local: Transform,
    /// None once removed.
    pub object: Option<Object>,
    pub parent: Option<Object>,
    /// The last tick in which it moved. Like `followed_in`, it wraps after two years of play.
    moved_in: u32,
    /// If it is, so are all its descendants.
    stale: bool,
    /// It jumped in the tick `moved_in`, and is not interpolated.
    jumped: bool,
    /// False from its destruction until its removal.
    pub alive: bool,
    /// It and all its ancestors are visible.
    pub shown: bool,
    /// Where it was before it first moved in the tick `moved_in`.
    previous: Transform,
    /// Its place in the order of creation.
    pub serial: u64,
    /// The last pass in which its orbit and lock were applied.
    pub followed_in: u32,
    /// It is listed in `Nodes::fresh` or `Nodes::unsettled`.
    queued: bool,
    pub visible: bool,
    /// It has, or once had, an orbit or a sphere lock.
    pub follows: bool,
    /// It is, or once was, the centre of one.
    pub leads: bool,
    /// It has, or once had, a sensor, a collider or a body.
    pub physical: bool,
    /// It is listed in `Nodes::disturbed`.
    disturbed: bool,
    /// It has, or once had, children.
    is_parent: bool,
    pub children: SmallVec<[Object; 2]>,
    /// Valid unless `stale`; unused if it has no parent.
    global: Transform,
}

impl Node {
    /// A destroyed object has left its parent's `children`, so no move of the parent marks it.
    #[inline(always)]
    fn is_current(&self) -> bool {
        !self.stale && self.alive
    }

    /// Whether this pass of the followers will move it no further.
    #[inline(always)]
    pub fn is_placed_in(&self, pass: u32) -> bool {
        self.followed_in == pass || (!self.follows && self.parent.is_none())
    }

    /// It must be current.
    #[inline(always)]
    fn global(&self) -> &Transform {
        if self.parent.is_some() { &self.global } else { &self.local }
    }
}

#[derive(Default)]
pub(crate) struct Nodes {
    slots: Vec<Node>,
    /// The stale nodes: those marked for the first time in this tick, and the rest.
    fresh: Vec<Object>,
    unsettled: Vec<Object>,
    /// The physical objects that have moved since physics last heard of them.
    disturbed: Vec<Object>,
    /// Scratch space: hierarchies may be too deep for recursion.
    stack: Vec<Object>,
    tick: u32,
}

impl Index<Object> for Nodes {
    type Output = Node;

    #[inline(always)]
    fn index(&self, object: Object) -> &Node {
        &self.slots[object.index()]
    }
}

impl IndexMut<Object> for Nodes {
    #[inline(always)]
    fn index_mut(&mut self, object: Object) -> &mut Node {
        &mut self.slots[object.index()]
    }
}

impl Nodes {
    pub fn insert(&mut self, object: Object, serial: u64, local: Transform, parent: Option<Object>) {
        // A stale parent would not mark it.
        parent.into_iter().for_each(|parent| self.refresh(parent));
        let global = parent.map_or(local, |parent| self.global(parent).transform_out(&local));
        let node = Node {
            local,
            global,
            previous: global,
            object: Some(object),
            parent,
            children: SmallVec::new(),
            serial,
            moved_in: self.tick,
            followed_in: 0,
            stale: false,
            queued: false,
            jumped: true,
            alive: true,
            visible: true,
            shown: parent.is_none_or(|parent| self[parent].shown),
            follows: false,
            leads: false,
            physical: false,
            disturbed: false,
            is_parent: false,
        };
        // hecs hands out a freed id or else the next one.
        match self.slots.get_mut(object.index()) {
            Some(slot) => *slot = node,
            None => self.slots.push(node),
        }
        parent.into_iter().for_each(|parent| self.adopt(parent, object));
    }

    pub fn adopt(&mut self, parent: Object, child: Object) {
        self[parent].children.push(child);
        self[parent].is_parent = true;
    }

    #[inline(always)]
    pub fn contains(&self, object: Object) -> bool {
        self.slots.get(object.index()).is_some_and(|node| node.object == Some(object))
    }

    #[inline(always)]
    pub fn object_in(&self, slot: u32) -> Option<Object> {
        self.slots[slot as usize].object
    }

    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.slots.iter().filter_map(|node| node.object)
    }

    /// `root` and its descendants, nearest first.
    pub fn subtree(&self, root: Object) -> SmallVec<[Object; 4]> {
        let mut found = SmallVec::from_slice(&[root]);
        let mut next = 0;
        while let Some(&object) = found.get(next) {
            found.extend_from_slice(&self[object].children);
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

    /// The frame that the object's own transform is given in.
    #[inline(always)]
    pub fn parent_frame(&mut self, object: Object) -> Option<&Transform> {
        self[object].parent.map(|parent| self.global(parent))
    }

    /// The object's own transform, to change.
    #[inline(always)]
    pub fn edit(&mut self, object: Object) -> &mut Transform {
        let node = &self[object];
        if node.parent.is_none() && !node.is_parent {
            self.mark(object);
        } else if !node.stale {
            if self.fresh.len() >= MAX_FRESH {
                self.settle_fresh();
            }
            self.mark(object);
            while let Some(descendant) = self.stack.pop() {
                self.mark(descendant);
            }
        }
        &mut self[object].local
    }

    /// The caller sees to the parents' lists of children.
    pub fn set_parent(&mut self, object: Object, parent: Option<Object>, local: Transform) {
        *self.edit(object) = local;
        self[object].parent = parent;
        // It may not have been marked stale while it had none.
        self.edit(object);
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

    /// The object and its ancestors.
    pub fn lineage(&self, object: Object) -> impl Iterator<Item = Object> {
        std::iter::successors(Some(object), |&object| self[object].parent)
    }

    /// Returns its global transform, and has [`Nodes::next_disturbed`] tell of every later move.
    pub fn watch(&mut self, object: Object) -> Transform {
        self[object].physical = true;
        // A stale node would not be marked again.
        if !self[object].is_current() {
            self.refresh(object);
        }
        *self[object].global()
    }

    pub fn next_disturbed(&mut self) -> Option<(Object, Transform)> {
        loop {
            let object = self.disturbed.pop()?;
            if self.contains(object) {
                self[object].disturbed = false;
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
                    self.refresh(object);
                }
            }
        }
        self.fresh = fresh;
    }

    pub fn begin_tick(&mut self, tick: u64) {
        self.settle();
        self.tick = tick as u32;
    }

    /// The global transform, the part `t` of the way through the last tick. The nodes must be settled.
    #[inline(always)]
    pub fn interpolated(&self, object: Object, t: f32) -> Transform {
        let node = &self[object];
        if t < 1.0 && node.moved_in == self.tick && !node.jumped {
            node.previous.blend(node.global(), t)
        } else {
            *node.global()
        }
    }

    #[inline(always)]
    fn mark(&mut self, object: Object) {
        let node = &mut self.slots[object.index()];
        if node.stale {
            return;
        }
        let is_first = node.moved_in != self.tick;
        if is_first {
            (node.moved_in, node.jumped) = (self.tick, false);
            if node.parent.is_some() { node.previous = node.global } else { node.previous = node.local }
        }
        if node.physical && !std::mem::replace(&mut node.disturbed, true) {
            self.disturbed.push(object);
        }
        if node.parent.is_some() || node.is_parent {
            node.stale = true;
            if !std::mem::replace(&mut node.queued, true) {
                if is_first { &mut self.fresh } else { &mut self.unsettled }.push(object);
            }
            node.children.iter().for_each(|&child| self.stack.push(child));
        }
    }

    #[inline(always)]
    fn refresh(&mut self, object: Object) {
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
            self[object].global = self[parent].global().transform_out(&self[object].local);
        }
        self[object].stale = false;
    }
}
