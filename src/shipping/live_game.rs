//! The packs that `serve` sends, which follow every save.

use std::collections::BTreeMap;

use orrery_content::{Content, FileWatcher, LoadRequest, ModsWatcher, Result};

use super::file_set::{FileSet, folder_of};
use super::web_game;
use crate::desktop::output;

/// In a zip of changes, this file lists the paths that have gone, as JSON.
const DELETED: &str = "deleted.json";

pub struct LiveGame {
    request: LoadRequest,
    pub content: Content,
    packs: FileSet,
    /// How many times anything has changed.
    pub version: u64,
    /// The version in which each path last changed.
    changed_in: BTreeMap<String, u64>,
    files_watcher: FileWatcher,
    mods_watcher: ModsWatcher,
}

impl LiveGame {
    pub fn open(request: LoadRequest) -> Result<Self> {
        let content = request.open()?;
        content.left_out().iter().for_each(output::log);
        Ok(Self {
            files_watcher: FileWatcher::start(&content),
            mods_watcher: ModsWatcher::start(&request, &content),
            packs: web_game::packs(&content, true, true)?,
            version: 0,
            changed_in: BTreeMap::new(),
            request,
            content,
        })
    }

    /// Takes in what has been saved since the last call. A file with a mistake is sent like any other, and the page
    /// shows the error.
    pub fn update(&mut self) {
        let mut must_reopen = self.mods_watcher.has_changed();
        for save in self.files_watcher.take().into_iter().filter(|save| !save.path.starts_with("tests/")) {
            let path = format!("{}/{}", folder_of(&self.content, &save.pack), save.path);
            match self.content.pack(&save.pack).ok().and_then(|pack| pack.bytes_on_disk(&save.path)) {
                Some(bytes) => self.packs.add(&path, bytes),
                None => drop(self.packs.files.remove(&path)),
            }
            self.note_change(path);
            must_reopen |= save.path == "pack.toml";
        }
        if must_reopen {
            self.reopen().inspect_err(output::log).ok();
        }
    }

    fn note_change(&mut self, path: String) {
        self.version += 1;
        self.changed_in.insert(path, self.version);
    }

    /// Opens the packs again, since there may be more or fewer of them.
    fn reopen(&mut self) -> Result<()> {
        let Self { content, packs, files_watcher, mods_watcher, .. } = Self::open(self.request.clone())?;
        let old = std::mem::replace(&mut self.packs, packs);
        (self.content, self.files_watcher, self.mods_watcher) = (content, files_watcher, mods_watcher);
        let paths = old.files.keys().chain(self.packs.files.keys());
        let changed: Vec<_> =
            paths.filter(|path| old.files.get(*path) != self.packs.files.get(*path)).cloned().collect();
        changed.into_iter().for_each(|path| self.note_change(path));
        Ok(())
    }

    pub fn zip(&self) -> Result<Vec<u8>> {
        self.packs.zip("")
    }

    /// Returns a zip of the files that have changed since a version.
    pub fn zip_of_changes(&self, since: u64) -> Result<Vec<u8>> {
        let (mut changes, mut deleted) = (FileSet::default(), Vec::new());
        for (path, _) in self.changed_in.iter().filter(|(_, version)| **version > since) {
            match self.packs.files.get(path) {
                Some(bytes) => changes.add(path, bytes),
                None => deleted.push(path),
            }
        }
        changes.add(DELETED, serde_json::json!(deleted).to_string());
        changes.zip("")
    }
}
