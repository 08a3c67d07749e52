//! One object's place in the hierarchy, laid out for the cache.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::hierarchy::handle::Object;
use crate::math::BATCH;
use crate::math::prefetch::{self, LINE_BYTES};
use crate::math::transform::Transform;

const LINES: usize = size_of::<TransformNode>() / LINE_BYTES;
/// The lines that a move touches, of a node that is not tied.
pub(super) const LINES_ALONE: usize = 2;
/// How many nodes ahead to prefetch. A batch's nodes are all read before any is moved, so this reaches into the next
/// batch, even if each object has a child.
const FETCHED_AHEAD: usize = 2 * BATCH;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Visibility {
    Shown,
    HiddenByAncestor,
    Hidden,
}

/// What orbits and sphere locks keep of each object, to move every centre before its followers.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Following {
    /// The last pass in which the object's orbit and lock were applied.
    pub pass: u32,
    /// Whether the object has, or once had, an orbit or a sphere lock.
    pub follows: bool,
    /// Whether the object is, or once was, the centre of an orbit or a sphere lock.
    pub leads: bool,
}

/// Whether physics wants to be told when an object moves.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Watch {
    Unwatched,
    Still,
    /// The object is listed in `TransformNodes::moved`.
    Moved,
}

/// One object's transform and place in the hierarchy. The order of the fields matters: drawing a still object with no
/// parent reads only the first 64 bytes, and moving one with no children either, the first 128.
#[derive(Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct TransformNode {
    pub local: Transform,
    /// The object in this slot, or None once it has been removed.
    pub object: Option<Object>,
    pub parent: Option<Object>,
    /// The last tick in which it moved. Like [`Following::pass`], it wraps after two years of play.
    pub(super) moved_in: u32,
    /// Whether `global` is out of date. If it is, it is for all the descendants too.
    pub(super) stale: bool,
    /// Whether the object was teleported in the tick `moved_in`, and so is not interpolated.
    pub(super) jumped: bool,
    /// Whether the object is alive. It is false from the object's destruction until its removal.
    pub alive: bool,
    pub visibility: Visibility,
    /// Where the object was before it first moved in the tick `moved_in`. Only drawing needs it, so it is not saved.
    #[serde(skip, default = "nowhere")]
    pub(super) previous: Transform,
    /// The object's place in the order of creation.
    pub serial: u64,
    pub following: Following,
    pub(super) watch: Watch,
    /// Whether the node is listed in `TransformNodes::fresh` or `TransformNodes::unsettled`.
    pub(super) queued: bool,
    /// Whether the object's global axes are not at right angles. They are then kept in `TransformNodes::sheared_axes`.
    pub(super) sheared: bool,
    /// Whether the object has, or once had, a parent or children.
    pub(super) related: bool,
    /// The object's index in its parent's `children`.
    pub place: u32,
    /// The object's children. None is a gap that a child has left.
    pub(super) children: SmallVec<[Option<Object>; 2]>,
    /// Valid unless `stale`; unused if it has no parent.
    pub(super) global: Transform,
}

fn nowhere() -> Transform {
    Transform::IDENTITY
}

impl TransformNode {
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
            following: Following::default(),
            watch: Watch::Unwatched,
            stale: false,
            queued: false,
            jumped: true,
            alive: true,
            visibility: Visibility::Shown,
            sheared: false,
            place: 0,
            related: parent.is_some(),
        }
    }

    /// Returns whether the object and all its ancestors are visible.
    #[inline(always)]
    pub fn is_shown(&self) -> bool {
        self.visibility == Visibility::Shown
    }

    /// Returns the children in the order in which they joined.
    #[inline(always)]
    pub fn children(&self) -> impl Iterator<Item = Object> + use<'_> {
        self.children.iter().flatten().copied()
    }

    pub fn has_children(&self) -> bool {
        !self.children.is_empty()
    }

    /// Returns whether `global` can be trusted. A destroyed object's cannot: it has left its parent's `children`, so no
    /// move of the parent marks it.
    #[inline(always)]
    pub(super) fn is_current(&self) -> bool {
        !self.stale && self.alive
    }

    /// Returns whether this pass of the followers will move it no further.
    #[inline(always)]
    pub fn is_placed_in(&self, pass: u32) -> bool {
        self.following.pass == pass || (!self.following.follows && self.parent.is_none())
    }

    /// Returns whether the object has, or once had, a sensor, a collider, a body or an attractor.
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.watch != Watch::Unwatched
    }

    /// Returns whether a move of the object concerns anything else: its children, its cached global transform, or
    /// physics.
    #[inline(always)]
    pub(super) fn is_tied(&self) -> bool {
        self.related | self.is_watched()
    }

    /// Keeps where it is, if this is its first move in the tick, and returns whether it is.
    #[inline(always)]
    fn begin_move(&mut self, tick: u32) -> bool {
        let is_first = self.moved_in != tick;
        if is_first {
            (self.moved_in, self.jumped) = (tick, false);
            self.previous = if self.parent.is_some() { self.global } else { self.local };
            self.fetch_ahead(LINES);
        }
        is_first
    }

    /// Does as [`Self::begin_move`] for a node that is not tied, and returns its transform to be changed.
    #[inline(always)]
    pub(super) fn edit_alone(&mut self, tick: u32) -> &mut Transform {
        if self.moved_in != tick {
            (self.moved_in, self.jumped, self.previous) = (tick, false, self.local);
        }
        &mut self.local
    }

    /// Does as [`Self::begin_move`], and lists the node's `object` in `moved` if physics wants to hear of that.
    #[inline(always)]
    pub(super) fn note_move(&mut self, object: Object, tick: u32, moved: &mut Vec<Object>) -> bool {
        if self.watch == Watch::Still {
            self.watch = Watch::Moved;
            moved.push(object);
        }
        self.begin_move(tick)
    }

    /// Returns the global transform, the part `t` of the way through the last tick. It must be current.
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
    pub(super) fn fetch_ahead(&self, lines: usize) {
        prefetch::lines_after(&self.stale, FETCHED_AHEAD * size_of::<Self>(), lines);
    }

    /// Returns the global transform, unless it is out of date.
    #[inline(always)]
    pub fn known_global(&self) -> Option<&Transform> {
        if self.parent.is_none() { Some(&self.local) } else { self.is_current().then_some(&self.global) }
    }

    /// Returns the global transform. The node must be current.
    #[inline(always)]
    pub(super) fn global(&self) -> &Transform {
        if self.parent.is_some() { &self.global } else { &self.local }
    }
}
