//! Packs' saved values, as JSON. Whoever runs the game keeps them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_content::{Pack, Result, Text};
use serde_json::Value as Json;

use crate::glue::json;
pub use crate::glue::json::MAX_SAVED_BYTES;
use crate::host::{SaveStore, SavedValues};

/// The keys that have been set, each with its new value or with None if it was deleted.
pub type Changes = BTreeMap<String, Option<Json>>;

/// Among a pack's values, this key holds the version of the pack that saved them. Values without it are of 0.0.0.
pub const VERSION_KEY: &str = "\0version";
const NO_VERSION: &str = "0.0.0";

#[derive(Clone)]
struct PackValues {
    /// The version that the values were left by, until `onUpgrade` has dealt with them. It is None if there were none.
    old_version: Option<Text>,
    /// Whether an `onUpgrade` is owed, so that the values must not yet be marked as the present version's.
    is_version_held: bool,
    /// These are shared with the moments that the game may be taken back to.
    values: Rc<SavedValues>,
    /// The values from before this run.
    initial: Rc<SavedValues>,
    bytes: usize,
    /// The values from before this run that have been neither read nor replaced.
    unread: Rc<SavedValues>,
    changes: Changes,
}

fn version_in(values: &SavedValues) -> &str {
    values.get(VERSION_KEY).and_then(Json::as_str).unwrap_or(NO_VERSION)
}

impl PackValues {
    fn new(values: Rc<SavedValues>) -> Self {
        Self {
            old_version: (!values.is_empty()).then(|| version_in(&values).into()),
            is_version_held: false,
            bytes: values.iter().map(|(key, value)| weight(key, value)).sum(),
            initial: values.clone(),
            unread: values.clone(),
            values,
            changes: Changes::new(),
        }
    }

    fn take_unread(&mut self, key: &str) -> Option<(String, Json)> {
        self.unread.contains_key(key).then(|| Rc::make_mut(&mut self.unread).remove_entry(key)).flatten()
    }

    /// An older version leaves the mark of a newer one, so that values are never upgraded twice.
    fn mark_version(&mut self, pack: &Pack) {
        if pack.is_newer_than(version_in(&self.values)) {
            Rc::make_mut(&mut self.values).insert(VERSION_KEY.to_owned(), pack.version().into());
            self.changes.insert(VERSION_KEY.to_owned(), Some(pack.version().into()));
        }
    }
}

/// The saved values of all packs. Each pack's are read from the host when it first asks for one.
pub(crate) struct Storage {
    store: Rc<dyn SaveStore>,
    packs: RefCell<BTreeMap<Text, PackValues>>,
    /// What this run has read from earlier runs, which a recording must hold.
    first_reads: RefCell<BTreeMap<String, SavedValues>>,
}

/// The saved values as they were at some moment of this run.
pub(crate) struct StorageMoment(BTreeMap<Text, PackValues>);

impl StorageMoment {
    /// Returns about how many bytes it holds, if it shares none with another.
    pub fn bytes(&self) -> usize {
        self.0.values().map(|saved| saved.bytes).sum()
    }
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

    pub fn moment(&self) -> StorageMoment {
        StorageMoment(self.packs.borrow().clone())
    }

    /// Puts every value back as it was. Those that now differ count as changed, so that the store comes to agree.
    pub fn go_back_to(&self, StorageMoment(then): &StorageMoment) {
        for (pack, saved) in self.packs.borrow_mut().iter_mut() {
            let then = then.get(pack).cloned().unwrap_or_else(|| PackValues::new(saved.initial.clone()));
            let later = std::mem::replace(saved, then);
            let differs = |key: &&String| later.values.get(*key) != saved.values.get(*key);
            let changed = later.values.keys().chain(saved.values.keys()).filter(differs).chain(later.changes.keys());
            saved.changes = changed.map(|key| (key.clone(), saved.values.get(key).cloned())).collect();
        }
    }

    /// Returns the values from before this run, of each pack that has used its own.
    pub fn initial_values(&self) -> BTreeMap<String, SavedValues> {
        self.packs.borrow().iter().map(|(pack, saved)| (pack.to_string(), (*saved.initial).clone())).collect()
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
        let (value, first) = self.with_pack(pack, |saved| (saved.values.get(key).cloned(), saved.take_unread(key)));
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
            saved.take_unread(key);
            match value {
                Some(value) => Rc::make_mut(&mut saved.values).insert(key.to_owned(), value),
                None => Rc::make_mut(&mut saved.values).remove(key),
            };
            Ok(())
        })
    }

    /// Does as [`Storage::set`] for a pack's script, and marks the values as its version's.
    pub fn set_for(&self, pack: &Pack, key: &str, value: Option<Json>) -> Result<()> {
        self.set(&pack.name, key, value)?;
        self.with_pack(&pack.name, |saved| {
            if !saved.is_version_held && !saved.changes.is_empty() {
                saved.mark_version(pack);
            }
        });
        Ok(())
    }

    /// Returns the version of the pack that left its values, unless there are none or they have been upgraded.
    pub fn version_of_values(&self, pack: &Text) -> Option<Text> {
        let version = self.with_pack(pack, |saved| saved.old_version.clone())?;
        self.first_reads
            .borrow_mut()
            .entry(pack.to_string())
            .or_default()
            .insert(VERSION_KEY.into(), (*version).into());
        Some(version)
    }

    /// Keeps a pack's values marked as they are, until [`Storage::finish_upgrade`].
    pub fn hold_version(&self, pack: &Text) {
        self.with_pack(pack, |saved| saved.is_version_held = true);
    }

    pub fn finish_upgrade(&self, pack: &Pack) {
        self.with_pack(&pack.name, |saved| {
            (saved.old_version, saved.is_version_held) = (None, false);
            if !saved.values.is_empty() {
                saved.mark_version(pack);
            }
        });
    }

    /// Returns how many packs have used their values.
    pub fn packs_in_use(&self) -> usize {
        self.packs.borrow().keys().filter(|pack| !pack.starts_with('.')).count()
    }

    fn with_pack<T>(&self, pack: &Text, work: impl FnOnce(&mut PackValues) -> T) -> T {
        let first = || PackValues::new(Rc::new(self.store.values_of(pack)));
        work(self.packs.borrow_mut().entry(pack.clone()).or_insert_with(first))
    }
}
