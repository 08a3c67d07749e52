//! The player's saved games. Whoever runs the game keeps their files.

use std::cell::{Cell, Ref, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{Diagnostic, Result, problem_with_name, suggest};

use super::save_file::{MAX_FILE, MAX_HEADER, SaveHeader, first_line, refusal};
use crate::host::SlotStore;

const MAX_NAME: usize = 64;
/// The most saved games that there may be, and that one mod may have made.
const MAX_SLOTS: usize = 1000;
const MAX_SLOTS_OF_MOD: usize = 10;

/// Files by their slots.
pub(crate) type SlotFiles = BTreeMap<String, Rc<[u8]>>;
/// What this run has written, or with None deleted.
pub(crate) type SlotChanges = BTreeMap<String, Option<Rc<[u8]>>>;

pub(crate) struct Slots {
    store: Rc<dyn SlotStore>,
    /// The files from before this run: the first line of each, or the whole of one that has been loaded. They are
    /// listed once, so that a replay can hold all that the game has seen.
    earlier: RefCell<Option<SlotFiles>>,
    /// Those of them that a recording has yet to take.
    unrecorded: RefCell<BTreeSet<String>>,
    pub changes: RefCell<SlotChanges>,
    /// While this is set, as when ticks are run again, nothing reaches the store.
    pub is_dry: Cell<bool>,
}

/// Checks that a slot's name can be that of a file on every system.
pub fn check_name(slot: &str) -> Result<()> {
    let is_plain = slot.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    if is_plain && (1..=MAX_NAME).contains(&slot.len()) && problem_with_name(slot).is_none() {
        return Ok(());
    }
    let error = Diagnostic::error(format!("`{slot}` cannot be the name of a saved game"));
    Err(error.help("use up to 64 letters, digits, spaces, `-` and `_`, and no name of a device, such as `con`"))
}

impl Slots {
    pub fn new(store: Rc<dyn SlotStore>) -> Self {
        let (earlier, unrecorded, changes, is_dry) = Default::default();
        Self { store, earlier, unrecorded, changes, is_dry }
    }

    /// Forgets all that has been read and written.
    pub fn clear(&self) {
        drop((self.earlier.take(), self.unrecorded.take(), self.changes.take()));
    }

    /// Returns the files from before this run, as far as they have been read.
    pub fn earlier(&self) -> Ref<'_, SlotFiles> {
        if self.earlier.borrow().is_none() {
            let names = self.store.names().into_iter().filter(|slot| check_name(slot).is_ok());
            let start = |slot: String| {
                (slot.clone(), first_line(&self.store.read(&slot, MAX_HEADER).unwrap_or_default()).into())
            };
            let files: SlotFiles = names.take(MAX_SLOTS).map(start).collect();
            self.unrecorded.replace(files.keys().cloned().collect());
            self.earlier.replace(Some(files));
        }
        Ref::map(self.earlier.borrow(), |earlier| earlier.as_ref().expect("they have just been listed"))
    }

    /// Returns what this run has read from earlier ones since the last call, which a recording must hold.
    pub fn take_first_reads(&self) -> SlotFiles {
        self.unrecorded.take().into_iter().map(|slot| (slot.clone(), self.earlier()[&slot].clone())).collect()
    }

    /// Returns at least the first line of each file.
    fn files(&self) -> SlotFiles {
        let mut files = self.earlier().clone();
        for (slot, change) in self.changes.borrow().iter() {
            files.remove(slot);
            files.extend(change.clone().map(|file| (slot.clone(), file)));
        }
        files
    }

    /// Returns the saved games whose first lines can be read, the newest first.
    pub fn list(&self) -> Vec<(String, SaveHeader)> {
        let read = |(slot, file): (String, Rc<[u8]>)| SaveHeader::read(&slot, &file).ok().map(|header| (slot, header));
        let mut list: Vec<_> = self.files().into_iter().filter_map(read).collect();
        list.sort_by_key(|(_, header)| Reverse(header.number));
        list
    }

    /// Checks that there is a file in a slot.
    pub fn check_exists(&self, slot: &str) -> Result<()> {
        let files = self.files();
        let help = || if files.is_empty() { "save one first".to_owned() } else { suggest(slot, files.keys()) };
        files
            .get(slot)
            .map(drop)
            .ok_or_else(|| Diagnostic::error(format!("there is no saved game `{slot}`")).help(help()))
    }

    pub fn read(&self, slot: &str) -> Result<Rc<[u8]>> {
        self.check_exists(slot)?;
        let known = self.files().remove(slot).unwrap_or_default();
        if first_line(&known).len() < known.len() {
            return Ok(known);
        }
        let file: Rc<[u8]> = self.store.read(slot, MAX_FILE + 1)?.into();
        self.earlier.borrow_mut().get_or_insert_default().insert(slot.to_owned(), file.clone());
        self.unrecorded.borrow_mut().insert(slot.to_owned());
        Ok(file)
    }

    /// Checks that the game, or the mod `by`, may write or delete a slot.
    pub fn check_may_change(&self, slot: &str, by: Option<&str>) -> Result<()> {
        check_name(slot)?;
        let files = self.files();
        let is_its =
            |(slot, file): &(&String, &Rc<[u8]>)| SaveHeader::read(slot, file).is_ok_and(|it| it.by.as_deref() == by);
        match files.iter().find(|(other, _)| other.to_lowercase() == slot.to_lowercase()) {
            Some((other, _)) if other != slot => Err(refusal(
                other,
                "is there already, and some systems ignore capitals",
                "spell the slot as it is there",
            )),
            Some(file) if by.is_some() && !is_its(&file) => {
                Err(refusal(slot, "was not made by this mod, which may change only its own", "give it another name"))
            }
            None if files.len() >= MAX_SLOTS
                || (by.is_some() && files.iter().filter(is_its).count() >= MAX_SLOTS_OF_MOD) =>
            {
                let error = Diagnostic::error("there are too many saved games: a game may have 1,000, and a mod 10");
                Err(error.help("save into a slot that is there already"))
            }
            _ => Ok(()),
        }
    }

    pub fn write(&self, slot: &str, file: Vec<u8>) -> Result<()> {
        if self.files().get(slot).is_some_and(|old| SaveHeader::is_too_new(old)) {
            return Err(refusal(slot, "is from a newer Orrery, and so was not replaced", "save into another slot"));
        }
        if !self.is_dry.get() {
            self.store.write(slot, &file)?;
        }
        self.changes.borrow_mut().insert(slot.to_owned(), Some(file.into()));
        Ok(())
    }

    /// Deletes a slot's file, if there is one.
    pub fn delete(&self, slot: &str, by: Option<&str>) -> Result<()> {
        if self.check_exists(slot).is_err() {
            return check_name(slot);
        }
        self.check_may_change(slot, by)?;
        if !self.is_dry.get() {
            self.store.delete(slot)?;
        }
        self.changes.borrow_mut().insert(slot.to_owned(), None);
        Ok(())
    }
}
