//! The changes that a world refuses.

use std::fmt;

use crate::math::transform::MAX_MAGNITUDE;

/// The most objects that a world holds, counting those that are destroyed but not yet removed.
pub const MAX_OBJECTS: usize = 500_000;
/// The most cameras that may have a view of their own.
pub(crate) const MAX_VIEWS: usize = 16;

/// A change that the world refused. The world is as it was before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorldError {
    /// A position or scale would pass [`MAX_MAGNITUDE`].
    OutOfRange,
    /// The world already holds [`MAX_OBJECTS`].
    TooManyObjects,
    /// An object would become its own ancestor.
    ParentCycle,
    /// An object's position would depend on itself, through centres or parents.
    CenterCycle,
    /// The call needs an object with a sphere lock.
    NotLocked,
    /// The call needs an object with a camera.
    NotACamera,
    /// The call needs an object with a body.
    NotABody,
    /// The call needs an object with a convex collider.
    NotAMover,
    /// A joint would join a body to itself, or to a part of itself.
    JointToItself,
    /// More cameras would have a view than can be drawn.
    TooManyViews,
    /// A body would have a triangle mesh for its collider.
    HollowBody,
    /// A hull's points span no volume.
    FlatHull,
    /// No triangle of a mesh has an area.
    EmptyMesh,
}

pub type Result<T, E = WorldError> = std::result::Result<T, E>;

impl WorldError {
    /// Returns what would work instead.
    pub fn help(self) -> &'static str {
        match self {
            Self::OutOfRange => "use smaller numbers; the scales of an object's parents multiply its own",
            Self::TooManyObjects => "destroy objects that are no longer needed",
            Self::ParentCycle => "choose a parent that is neither the object nor one of its descendants",
            Self::CenterCycle => "choose a centre that does not itself orbit, stand on or hang under the object",
            Self::NotLocked => "give it a `sphereLock` key, or call sphere.lock first",
            Self::NotACamera => "give it a `camera` key, such as camera = { fov = 60 }",
            Self::NotABody => "give it a `body` key, such as body = { mass = 1 }",
            Self::NotAMover => "give it a `collider` key, such as collider = { capsule = [0.4, 1.8] }",
            Self::JointToItself => "give `to` another object, or leave it out to join the body to the world",
            Self::TooManyViews => "take the `view` from a camera that no longer needs it",
            Self::HollowBody => "use `hull` in place of `mesh`",
            Self::FlatHull => "give at least four points that are not on one plane, within 10,000 km of each other",
            Self::EmptyMesh => "give a triangle whose three corners are not on one line",
        }
    }
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutOfRange => write!(f, "the result is too large: positions and scales end at {MAX_MAGNITUDE:e}"),
            Self::TooManyObjects => write!(f, "the world is full: it holds at most {MAX_OBJECTS} objects"),
            Self::ParentCycle => f.write_str("that would make a cycle of parents"),
            Self::CenterCycle => f.write_str("that would make a cycle: the object would follow itself"),
            Self::NotLocked => f.write_str("the object is not locked to a sphere"),
            Self::NotACamera => f.write_str("the object is not a camera"),
            Self::NotABody => f.write_str("the object has no body"),
            Self::NotAMover => f.write_str("the object has no collider, or only a triangle mesh"),
            Self::JointToItself => f.write_str("both ends of the joint are on one body"),
            Self::TooManyViews => write!(f, "at most {MAX_VIEWS} cameras may have a `view`"),
            Self::HollowBody => f.write_str("a body's collider cannot be a triangle mesh, which has no inside"),
            Self::FlatHull => f.write_str("the hull has no volume"),
            Self::EmptyMesh => f.write_str("the mesh has no triangle with an area"),
        }
    }
}

impl std::error::Error for WorldError {}
