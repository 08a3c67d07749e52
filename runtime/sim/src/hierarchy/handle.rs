//! The handle by which an object is known.

use std::num::NonZeroU64;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::snapshot::sharing;

/// How many of the 32 bits of [`Object::to_compact`] hold the slot. The rest hold the generation.
const SLOT_BITS: u32 = 20;
/// How many slots there are. They make room for over four billion objects in the life of a world.
pub(crate) const MAX_SLOTS: usize = 1 << SLOT_BITS;
/// A slot that has held so many objects is never used again, so that no handle ever comes back.
const MAX_GENERATION: u64 = (1 << (32 - SLOT_BITS)) - 1;

/// A handle to an object. No two objects of a world ever have the same one.
///
/// It is a hecs entity's bits, in one word so that one comparison checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object(NonZeroU64);

impl Object {
    /// A handle that no object ever has, to fill a place until a real one comes.
    pub const NONE: Self = Self(NonZeroU64::MAX);

    /// Returns the handle's bits: the slot in the low 32, and the slot's generation, which is never 0, in the high 32.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    /// Returns the handle in 32 bits, which is all that a pointer holds in a browser. It is never 0.
    #[inline]
    pub fn to_compact(self) -> u32 {
        ((self.0.get() >> 32) as u32) << SLOT_BITS | self.0.get() as u32
    }

    #[inline]
    pub fn from_compact(bits: u32) -> Option<Self> {
        Self::from_bits(u64::from(bits >> SLOT_BITS) << 32 | u64::from(bits) & (MAX_SLOTS as u64 - 1))
    }

    /// Returns whether the object is the last that its slot may hold.
    pub(crate) fn is_last_in_slot(self) -> bool {
        self.0.get() >> 32 == MAX_GENERATION
    }

    /// Returns the last object that a slot may hold.
    pub(crate) fn last_in(slot: usize) -> Self {
        Self(NonZeroU64::new(MAX_GENERATION << 32 | slot as u64).expect("the generation is not 0"))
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

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.to_compact().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let object = Self::from_compact(u32::deserialize(from)?).filter(|object| object.to_bits() >> 32 > 0);
        object.inspect(|object| sharing::note_slot(object.index())).ok_or_else(|| D::Error::custom("not a handle"))
    }
}
