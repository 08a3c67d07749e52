//! A game's saved games, in its data folder. `docs/saving.md` has the layout.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use orrery_api::host::SlotStore;
use orrery_content::{Diagnostic, Result, writing};

const ENDING: &str = ".save";

pub struct SlotFolder {
    pub folder: PathBuf,
    /// Where the game saved before it had an `id`. A file there serves until one of its name is written.
    pub inherited: Option<PathBuf>,
}

impl SlotFolder {
    fn paths_of(&self, slot: &str) -> impl Iterator<Item = PathBuf> {
        [&self.folder].into_iter().chain(&self.inherited).map(move |folder| folder.join(format!("{slot}{ENDING}")))
    }
}

impl SlotStore for SlotFolder {
    fn names(&self) -> Vec<String> {
        let entries = [&self.folder].into_iter().chain(&self.inherited).flat_map(fs::read_dir).flatten().flatten();
        let files = entries.filter(|entry| entry.path().is_file());
        let mut names: Vec<_> =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(ENDING)?.to_owned())).collect();
        names.sort_unstable();
        names
    }

    fn read(&self, slot: &str, limit: usize) -> Result<Vec<u8>> {
        let missing = || {
            Diagnostic::error(format!("there is no saved game `{slot}`"))
                .help(format!("they are in {}", self.folder.display()))
        };
        let (path, mut bytes) = (self.paths_of(slot).find(|path| path.is_file()).ok_or_else(missing)?, Vec::new());
        match File::open(&path).and_then(|file| file.take(limit as u64).read_to_end(&mut bytes)) {
            Ok(_) => Ok(bytes),
            Err(error) => Err(Diagnostic::error(format!("cannot read `{}`: {}", path.display(), error.kind()))),
        }
    }

    fn write(&self, slot: &str, bytes: &[u8]) -> Result<()> {
        self.paths_of(slot).take(1).try_for_each(|path| writing::write_file(&path, bytes))
    }

    fn delete(&self, slot: &str) -> Result<()> {
        let mut files = self.paths_of(slot).filter(|path| path.is_file());
        files.try_for_each(|path| fs::remove_file(&path).map_err(|error| writing::cannot_write(&path, &error)))
    }
}
