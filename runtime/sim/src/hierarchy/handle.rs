//! The handle by which an object is known.

use std::num::NonZeroU64;

/// A handle to an object. No two objects of a world ever have the same one.
///
/// It is a hecs entity's bits, in one word so that one comparison checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object(NonZeroU64);

impl Object {
    /// Returns the handle's bits: the slot in the low 32, and the slot's generation, which is never 0, in the high 32.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    /// Returns the object's slot, which a later object may reuse.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as u32 as usize
    }

    #[inline]
    pub(crate) fn of(entity: hecs::Entity) -> Self {
        Self(entity.to_bits())
    }

    #[inline]
    pub(crate) fn entity(self) -> hecs::Entity {
        hecs::Entity::from_bits(self.0.get()).unwrap_or(hecs::Entity::DANGLING)
    }
}
