//! One object's place in the hierarchy, laid out for the cache.

use smallvec::SmallVec;

use crate::prefetch::{self, LINE_BYTES};
use crate::{Object, Transform};

const LINES: usize = size_of::<Node>() / LINE_BYTES;
/// In nodes: about as many as are drawn while one comes from memory.
const FETCHED_AHEAD: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    Shown,
    HiddenByAncestor,
    Hidden,
}

/// Drawing one that stands still and has no parent reads only its first 64 bytes, and moving one that has
/// no children either, its first 128.
#[repr(C, align(64))]
pub(crate) struct Node {
    pub local: Transform,
    /// None once removed.
    pub object: Option<Object>,
    pub parent: Option<Object>,
    /// The last tick in which it moved. Like `followed_in`, it wraps after two years of play.
    pub(super) moved_in: u32,
    /// If it is, so are all its descendants.
    pub(super) stale: bool,
    /// It jumped in the tick `moved_in`, and is not interpolated.
    pub(super) jumped: bool,
    /// False from its destruction until its removal.
    pub alive: bool,
    pub visibility: Visibility,
    /// Where it was before it first moved in the tick `moved_in`.
    pub(super) previous: Transform,
    /// Its place in the order of creation.
    pub serial: u64,
    /// The last pass in which its orbit and lock were applied.
    pub followed_in: u32,
    /// It is listed in `Nodes::fresh` or `Nodes::unsettled`.
    pub(super) queued: bool,
    /// Its axes in the world are not at right angles, and are kept in `Nodes::sheared_axes`.
    pub(super) sheared: bool,
    /// It has, or once had, an orbit or a sphere lock.
    pub follows: bool,
    /// It is, or once was, the centre of one.
    pub leads: bool,
    /// It has, or once had, a sensor, a collider or a body.
    pub physical: bool,
    /// It is listed in `Nodes::disturbed`.
    pub(super) disturbed: bool,
    /// It has, or once had, a parent or children.
    pub(super) related: bool,
    /// It is `related` or `physical`: a move concerns more than itself.
    pub(super) tied: bool,
    /// Its index in its parent's `children`.
    pub place: u32,
    /// None is a gap that a child has left.
    pub(super) children: SmallVec<[Option<Object>; 2]>,
    /// Valid unless `stale`; unused if it has no parent.
    pub(super) global: Transform,
}

impl Node {
    pub(super) fn new(object: Object, parent: Option<Object>, local: Transform, global: Transform, tick: u32) -> Self {
        Self {
            local,
            global,
            previous: global,
            object: Some(object),
            parent,
            children: SmallVec::new(),
            serial: 0,
            moved_in: tick,
            followed_in: 0,
            stale: false,
            queued: false,
            jumped: true,
            alive: true,
            visibility: Visibility::Shown,
            sheared: false,
            place: 0,
            follows: false,
            leads: false,
            physical: false,
            disturbed: false,
            related: parent.is_some(),
            tied: parent.is_some(),
        }
    }

    /// Whether it and all its ancestors are visible.
    #[inline(always)]
    pub fn is_shown(&self) -> bool {
        self.visibility == Visibility::Shown
    }

    /// In the order in which they joined.
    #[inline(always)]
    pub fn children(&self) -> impl Iterator<Item = Object> + use<'_> {
        self.children.iter().flatten().copied()
    }

    pub fn has_children(&self) -> bool {
        !self.children.is_empty()
    }

    /// A destroyed object has left its parent's `children`, so no move of the parent marks it.
    #[inline(always)]
    pub(super) fn is_current(&self) -> bool {
        !self.stale && self.alive
    }

    /// Whether this pass of the followers will move it no further.
    #[inline(always)]
    pub fn is_placed_in(&self, pass: u32) -> bool {
        self.followed_in == pass || (!self.follows && self.parent.is_none())
    }

    pub(super) fn relate(&mut self) {
        (self.related, self.tied) = (true, true);
    }

    /// Keeps where it is, if this is its first move in the tick, and returns whether it is.
    #[inline(always)]
    pub(super) fn begin_move(&mut self, tick: u32) -> bool {
        let is_first = self.moved_in != tick;
        if is_first {
            (self.moved_in, self.jumped, self.previous) = (tick, false, *self.global());
            self.fetch_ahead(if self.tied { LINES } else { 2 });
        }
        is_first
    }

    /// The global transform, the part `t` of the way through the last tick. It must be current.
    #[inline(always)]
    pub(super) fn interpolated(&self, tick: u32, t: f32) -> Transform {
        if t < 1.0 && self.moved_in == tick && !self.jumped {
            self.fetch_ahead(LINES);
            self.previous.blend(self.global(), t)
        } else {
            self.fetch_ahead(1);
            *self.global()
        }
    }

    /// Objects that were made in turn are mostly moved and drawn in turn.
    #[inline(always)]
    fn fetch_ahead(&self, lines: usize) {
        prefetch::lines_after(&self.stale, FETCHED_AHEAD * size_of::<Self>(), lines);
    }

    /// It must be current.
    #[inline(always)]
    pub(super) fn global(&self) -> &Transform {
        if self.parent.is_some() { &self.global } else { &self.local }
    }
}
