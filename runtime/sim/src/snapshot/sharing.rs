//! Serialising an `Arc` or an `Rc` so that what was shared is shared again. Use it as `#[serde(with = "sharing")]`.
//!
//! A snapshot in memory keeps the pointer itself. A file holds the value once, or only its name if the packs have it.

use std::any::Any;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Library, Origin};

/// How deeply shared values may nest, and how many there may be within one, counting each mention. Mentions of earlier
/// values cost a forged file next to nothing.
const MAX_DEPTH: u32 = 512;
const MAX_WEIGHT: u64 = 20_000_000;

thread_local! {
    /// Serde has no way to hand these down.
    static WRITING: RefCell<Writing> = RefCell::default();
    static READING: RefCell<Option<Reading>> = const { RefCell::new(None) };
}

/// A pointer that is serialised as this module says, for where an attribute cannot reach.
#[derive(Clone)]
pub struct Shared<P>(pub P);

#[derive(Serialize, Deserialize)]
enum Mention<T> {
    /// The value of this number, in the order in which they ended.
    Known(usize),
    Named(String),
    New(T),
}

#[derive(Default)]
pub(super) struct Writing {
    /// This is None for a snapshot in memory.
    pub names: Option<FxHashMap<usize, String>>,
    pub numbers: FxHashMap<usize, usize>,
    /// For a file, these only keep addresses from being used twice.
    pub kept: Vec<Box<dyn Any>>,
}

impl Writing {
    pub fn during<T>(self, work: impl FnOnce() -> T) -> (T, Self) {
        let outer = WRITING.replace(self);
        (work(), WRITING.replace(outer))
    }

    fn keep(&mut self, address: usize, value: Box<dyn Any>) -> usize {
        self.numbers.insert(address, self.kept.len());
        self.kept.push(value);
        self.kept.len() - 1
    }
}

#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    weight: u64,
}

pub(super) struct Reading {
    origin: Origin,
    known: Vec<(Box<dyn Any>, Extent)>,
    /// The extent of all that has been mentioned within the value that is being read.
    within: Extent,
    pub slots_needed: usize,
}

impl Reading {
    pub fn new(origin: Origin) -> Self {
        Self { origin, known: Vec::new(), within: Extent::default(), slots_needed: 0 }
    }

    pub fn during<T>(self, work: impl FnOnce() -> T) -> (T, Self) {
        let outer = READING.replace(Some(self));
        (work(), READING.replace(outer).expect("it was put there above"))
    }

    fn mention(&mut self, extent: Extent) {
        self.within = Extent { depth: self.within.depth.max(extent.depth), weight: self.within.weight + extent.weight };
    }

    fn known<P: Clone + 'static>(&mut self, number: usize) -> Option<P> {
        if let Origin::Memory(kept) = &self.origin {
            return kept.get(number)?.downcast_ref().cloned();
        }
        self.mention(self.known.get(number)?.1);
        self.known[number].0.downcast_ref().cloned()
    }

    /// Takes in a value that has just been read, whose own mentions began after those of `before`.
    fn add<P: Clone + 'static>(&mut self, pointer: P, before: Extent) -> Option<P> {
        let inner = std::mem::replace(&mut self.within, before);
        let extent = Extent { depth: inner.depth + 1, weight: inner.weight + 1 };
        self.mention(extent);
        self.known.push((Box::new(pointer.clone()), extent));
        (extent.depth <= MAX_DEPTH && extent.weight <= MAX_WEIGHT).then_some(pointer)
    }
}

fn with_reading<T>(work: impl FnOnce(&mut Reading) -> Option<T>) -> Option<T> {
    READING.with_borrow_mut(|reading| work(reading.as_mut()?))
}

/// Returns the address by which a pointer's value is known.
pub fn address_of<P: Deref>(pointer: &P) -> usize {
    (&raw const **pointer).addr()
}

/// Returns the library of the file that is being read, if it is of this type.
pub fn library<T: Library>() -> Option<Rc<T>> {
    let library = with_reading(|it| if let Origin::File(library) = &it.origin { Some(library.clone()) } else { None })?;
    (library as Rc<dyn Any>).downcast().ok()
}

/// Notes that the value which is being read mentions the object in a slot.
pub(crate) fn note_slot(slot: usize) {
    with_reading(|reading| {
        reading.slots_needed = reading.slots_needed.max(slot + 1);
        Some(())
    });
}

pub fn serialize<P: Deref + Clone + Serialize + 'static, S: Serializer>(pointer: &P, to: S) -> Result<S::Ok, S::Error> {
    // Empty lists of different types may have one address.
    let is_empty = size_of_val(&**pointer) == 0;
    let address = if is_empty { 0 } else { address_of(pointer) };
    let mention = WRITING.with_borrow_mut(|writing| {
        match (writing.numbers.get(&address).filter(|_| !is_empty), &writing.names) {
            (Some(&number), _) => Mention::Known(number),
            (None, None) => Mention::Known(writing.keep(address, Box::new(pointer.clone()))),
            (None, Some(names)) => names.get(&address).cloned().map_or(Mention::New(pointer), Mention::Named),
        }
    });
    let written = mention.serialize(to);
    if !matches!(mention, Mention::Known(_)) {
        WRITING.with_borrow_mut(|writing| writing.keep(address, Box::new(pointer.clone())));
    }
    written
}

pub fn deserialize<'de, P: Clone + Deserialize<'de> + 'static, D: Deserializer<'de>>(from: D) -> Result<P, D::Error> {
    let before = with_reading(|reading| Some(std::mem::take(&mut reading.within))).unwrap_or_default();
    let pointer = match Mention::deserialize(from)? {
        Mention::Known(number) => with_reading(|reading| {
            reading.within = before;
            reading.known(number)
        }),
        Mention::Named(name) => with_reading(|reading| {
            let Origin::File(library) = &reading.origin else { return None };
            let found = *library.find(&name)?.downcast().ok()?;
            reading.add(found, before)
        }),
        Mention::New(pointer) => with_reading(|reading| reading.add(pointer, before)),
    };
    pointer.ok_or_else(|| D::Error::custom("a shared value is missing"))
}

/// Serialises a value that goes on changing. A snapshot in memory keeps a copy, which shares what the value does.
pub(crate) fn serialize_copy<T: Serialize + 'static, S: Serializer>(
    value: &T,
    copy: fn(&T) -> T,
    to: S,
) -> Result<S::Ok, S::Error> {
    let keep = |writing: &mut Writing| writing.names.is_none().then(|| writing.keep(0, Box::new(Rc::new(copy(value)))));
    WRITING.with_borrow_mut(keep).map_or(Mention::New(value), Mention::Known).serialize(to)
}

pub(crate) fn deserialize_copy<'de, T: Deserialize<'de> + 'static, D: Deserializer<'de>>(
    copy: fn(&T) -> T,
    from: D,
) -> Result<T, D::Error> {
    match Mention::deserialize(from)? {
        Mention::New(value) => Some(value),
        Mention::Known(number) => with_reading(|reading| reading.known::<Rc<T>>(number)).map(|kept| copy(&kept)),
        Mention::Named(_) => None,
    }
    .ok_or_else(|| D::Error::custom("a copied value is missing"))
}

impl<P: Deref + Clone + Serialize + 'static> Serialize for Shared<P> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        serialize(&self.0, to)
    }
}

impl<'de, P: Clone + Deserialize<'de> + 'static> Deserialize<'de> for Shared<P> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        deserialize(from).map(Self)
    }
}
