//! Saved values, saved games and settings in the browser's `localStorage`. `docs/storage.md` has the layout.
//!
//! Each value has an entry of its own, so two tabs of one game keep each other's keys.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use orrery_api::host::{SaveStore, SavedValues, SlotStore};
use orrery_api::settings::STORE_NAME;
use orrery_api::storage::Changes;
use orrery_content::{Diagnostic, Pack, Result, Text};
use orrery_player::PersistentStore;

/// What the entry that stands for a whole pack holds.
const FORMAT: &str = "1";

/// A copy of the browser's storage.
#[derive(Default)]
pub struct StorageCopy {
    pub entries: BTreeMap<String, String>,
    /// The entries that the page has yet to write. None removes one.
    pub unwritten: BTreeMap<String, Option<String>>,
}

impl StorageCopy {
    fn set(&mut self, key: String, value: Option<String>) {
        match &value {
            Some(value) => self.entries.insert(key.clone(), value.clone()),
            None => self.entries.remove(&key),
        };
        self.unwritten.insert(key, value);
    }
}

/// One game's view of the storage.
pub struct GameStorage {
    copy: Rc<RefCell<StorageCopy>>,
    name: Text,
    id: Option<Text>,
}

impl GameStorage {
    pub fn new(copy: Rc<RefCell<StorageCopy>>, game: &Pack) -> Self {
        Self { copy, name: game.name.clone(), id: game.id().cloned() }
    }

    /// Returns where a pack's values are kept, and then where they were before the game had an `id`.
    fn places_of(&self, pack: &str) -> Vec<String> {
        if pack == STORE_NAME {
            return vec![format!("orrery/{pack}")];
        }
        let with_id = self.id.iter().map(|id| format!("{}.{id}", self.name));
        with_id.chain([self.name.to_string()]).map(|game| format!("orrery/{game}/{pack}")).collect()
    }
}

impl SaveStore for GameStorage {
    fn values_of(&self, pack: &str) -> SavedValues {
        let entries = &self.copy.borrow().entries;
        let Some(place) = self.places_of(pack).into_iter().find(|place| entries.contains_key(place)) else {
            return SavedValues::new();
        };
        let prefix = place + "/";
        let own = entries.iter().filter_map(|(key, json)| Some((key.strip_prefix(&prefix)?, json)));
        own.filter_map(|(key, json)| Some((key.to_owned(), serde_json::from_str(json).ok()?))).collect()
    }
}

/// One game's saved games, each in Base64.
struct GameSlots {
    copy: Rc<RefCell<StorageCopy>>,
    prefix: String,
}

impl SlotStore for GameSlots {
    fn names(&self) -> Vec<String> {
        self.copy.borrow().entries.keys().filter_map(|key| key.strip_prefix(&self.prefix)).map(String::from).collect()
    }

    fn read(&self, slot: &str, limit: usize) -> Result<Vec<u8>> {
        let entries = &self.copy.borrow().entries;
        let text = entries.get(&format!("{}{slot}", self.prefix)).map(String::as_bytes);
        let text = text.ok_or_else(|| Diagnostic::error(format!("there is no saved game `{slot}`")))?;
        Ok(STANDARD.decode(&text[..text.len().min(limit.div_ceil(3) * 4)]).unwrap_or_default())
    }

    fn write(&self, slot: &str, bytes: &[u8]) -> Result<()> {
        self.copy.borrow_mut().set(format!("{}{slot}", self.prefix), Some(STANDARD.encode(bytes)));
        Ok(())
    }

    fn delete(&self, slot: &str) -> Result<()> {
        self.copy.borrow_mut().set(format!("{}{slot}", self.prefix), None);
        Ok(())
    }
}

impl PersistentStore for GameStorage {
    fn slots(&self) -> Rc<dyn SlotStore> {
        Rc::new(GameSlots { copy: self.copy.clone(), prefix: self.places_of(".saves").swap_remove(0) + "/" })
    }

    fn save(&self, changed: Vec<(Text, Changes)>) {
        for (pack, changes) in changed {
            let place = self.places_of(&pack).swap_remove(0);
            let is_new = !self.copy.borrow().entries.contains_key(&place);
            let inherited = if is_new { self.values_of(&pack) } else { SavedValues::new() };
            let mut copy = self.copy.borrow_mut();
            for (key, value) in inherited.into_iter().map(|(key, value)| (key, Some(value))).chain(changes) {
                copy.set(format!("{place}/{key}"), value.map(|value| value.to_string()));
            }
            copy.set(place, Some(FORMAT.to_owned()));
        }
    }

    /// The page writes the entries, and tells the player if it cannot.
    fn flush(&self) -> Result<()> {
        Ok(())
    }
}
