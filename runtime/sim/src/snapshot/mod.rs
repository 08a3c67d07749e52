//! Turning a game's state into bytes and back.
//!
//! The bytes are [postcard](https://postcard.jamesmunns.com/wire-format), which has no names of fields. So any change
//! to a type that is serialised here is a change to the format of saved games.
//!
//! This folder uses no other.

pub mod sharing;

use std::any::Any;
use std::rc::Rc;

use postcard::de_flavors::{Flavor, Slice};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::sharing::{Reading, Writing};

/// The most of the stack that decoding may take, in bytes. A forged file can nest without end.
const MAX_STACK: usize = 2 << 20;

/// What a snapshot in memory holds by reference, since it never changes.
pub type Kept = Rc<[Box<dyn Any>]>;

/// A library has the parts of a game that a file names and does not hold, such as the meshes of its models.
pub trait Library: Any {
    /// Returns the pointer to a part, or to a stand-in if the part has gone.
    fn find(&self, name: &str) -> Option<Box<dyn Any>>;
}

/// Where bytes have come from.
pub enum Origin {
    Memory(Kept),
    File(Rc<dyn Library>),
}

/// Encodes a value for a snapshot that stays in memory. `size_hint` is about how many bytes it will take.
pub fn encode(value: &impl Serialize, size_hint: usize) -> (Vec<u8>, Kept) {
    let (bytes, writing) = encode_with(value, size_hint, Writing::default());
    (bytes, writing.kept.into())
}

/// Encodes a value for a file. `names` has the name of each part of the [`Library`], by its address.
pub fn encode_for_file(value: &impl Serialize, names: FxHashMap<usize, String>) -> Vec<u8> {
    encode_with(value, 0, Writing { names: Some(names), ..Writing::default() }).0
}

fn encode_with(value: &impl Serialize, size_hint: usize, writing: Writing) -> (Vec<u8>, Writing) {
    let (bytes, writing) = writing.during(|| postcard::to_extend(value, Vec::with_capacity(size_hint)));
    (bytes.expect("each list of the state knows its length"), writing)
}

/// Decodes a value, or returns None if the bytes are not sound. It also returns how many slots the value's objects need.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], origin: Origin) -> Option<(T, usize)> {
    let mut deserializer =
        postcard::Deserializer::from_flavor(Shallow { bytes: Slice::new(bytes), top: stack_address() });
    let (value, reading) = Reading::new(origin).during(|| T::deserialize(&mut deserializer).ok());
    value.filter(|_| deserializer.finalize().is_ok_and(<[u8]>::is_empty)).zip(Some(reading.slots_needed))
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// Gives out bytes until the stack has grown too deep.
struct Shallow<'a> {
    bytes: Slice<'a>,
    top: usize,
}

impl<'a> Flavor<'a> for Shallow<'a> {
    type Remainder = &'a [u8];
    type Source = &'a [u8];

    /// Each list and each variant starts with a single byte, so nothing nests without coming here.
    #[inline]
    fn pop(&mut self) -> postcard::Result<u8> {
        if self.top.abs_diff(stack_address()) > MAX_STACK {
            Err(postcard::Error::SerdeDeCustom)
        } else {
            self.bytes.pop()
        }
    }

    fn size_hint(&self) -> Option<usize> {
        self.bytes.size_hint()
    }

    #[inline]
    fn try_take_n(&mut self, count: usize) -> postcard::Result<&'a [u8]> {
        self.bytes.try_take_n(count)
    }

    fn finalize(self) -> postcard::Result<&'a [u8]> {
        self.bytes.finalize()
    }
}
