//! Packs' saved values, as JSON. Whoever runs the game keeps them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_content::{Result, Text};
use serde_json::Value as Json;

use crate::glue::json;
pub use crate::glue::json::MAX_SAVED_BYTES;
use crate::host::{SaveStore, SavedValues};

/// The keys that have been set, each with its new value or with None if it was deleted.
pub type Changes = BTreeMap<String, Option<Json>>;

struct PackValues {
    values: SavedValues,
    bytes: usize,
    /// The values from before this run that have been neither read nor replaced.
    unread: SavedValues,
    changes: Changes,
}

/// The saved values of all packs. Each pack's are read from the host when it first asks for one.
pub(crate) struct Storage {
    store: Rc<dyn SaveStore>,
    packs: RefCell<BTreeMap<Text, PackValues>>,
    /// What this run has read from earlier runs, which a recording must hold.
    first_reads: RefCell<BTreeMap<String, SavedValues>>,
}

fn weight(key: &str, value: &Json) -> usize {
    key.len() + value.to_string().len()
}

impl Storage {
    pub fn new(store: Rc<dyn SaveStore>) -> Self {
        Self { store, packs: RefCell::default(), first_reads: RefCell::default() }
    }

    /// Forgets all that has been read and set.
    pub fn clear(&self) {
        drop((self.packs.take(), self.first_reads.take()));
    }

    /// Returns the packs whose values have changed since the last call.
    pub fn take_changes(&self) -> Vec<(Text, Changes)> {
        let mut packs = self.packs.borrow_mut();
        let changed = packs.iter_mut().filter(|(_, saved)| !saved.changes.is_empty());
        changed.map(|(pack, saved)| (pack.clone(), std::mem::take(&mut saved.changes))).collect()
    }

    pub fn take_first_reads(&self) -> BTreeMap<String, SavedValues> {
        self.first_reads.take()
    }

    /// Returns a value without noting the read for a recording. It must not reach a script.
    pub fn peek(&self, pack: &Text, key: &str) -> Option<Json> {
        self.with_pack(pack, |saved| saved.values.get(key).cloned())
    }

    pub fn get(&self, pack: &Text, key: &str) -> Option<Json> {
        let (value, first) =
            self.with_pack(pack, |saved| (saved.values.get(key).cloned(), saved.unread.remove_entry(key)));
        if let Some((key, value)) = first {
            self.first_reads.borrow_mut().entry(pack.to_string()).or_default().insert(key, value);
        }
        value
    }

    /// Sets a value, or with None deletes it.
    pub fn set(&self, pack: &Text, key: &str, value: Option<Json>) -> Result<()> {
        self.with_pack(pack, |saved| {
            let old = saved.values.get(key);
            let bytes =
                saved.bytes - old.map_or(0, |old| weight(key, old)) + value.as_ref().map_or(0, |new| weight(key, new));
            if bytes > MAX_SAVED_BYTES.max(saved.bytes) {
                return Err(json::too_large());
            }
            if old != value.as_ref() {
                saved.changes.insert(key.to_owned(), value.clone());
            }
            saved.bytes = bytes;
            saved.unread.remove(key);
            match value {
                Some(value) => saved.values.insert(key.to_owned(), value),
                None => saved.values.remove(key),
            };
            Ok(())
        })
    }

    fn with_pack<T>(&self, pack: &Text, work: impl FnOnce(&mut PackValues) -> T) -> T {
        work(self.packs.borrow_mut().entry(pack.clone()).or_insert_with(|| {
            let values = self.store.values_of(pack);
            let bytes = values.iter().map(|(key, value)| weight(key, value)).sum();
            PackValues { unread: values.clone(), values, bytes, changes: Changes::new() }
        }))
    }
}
