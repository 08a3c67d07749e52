//! What a desktop system gives a session: files, the watcher, the data folder, the terminal and the sound device.
//!
//! It may use `bundles`.

pub mod data_folder;
pub mod icons;
pub mod interrupts;
pub mod output;
pub mod screenshots;
mod slot_folder;

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::rc::Rc;

use orrery_api::host::{Console, Host};
use orrery_audio::Mixer;
use orrery_content::{Bundle, Content, Diagnostic, FileWatcher, LoadRequest, ModsWatcher, Pack, Result, Save, writing};
use orrery_player::{FileManager, PackWatcher, PersistentStore, Platform};

use self::data_folder::DataFolder;
use self::output::Terminal;
use crate::bundles::BUNDLES;

pub struct Desktop {
    host: Host,
}

impl Desktop {
    pub fn new() -> Rc<Self> {
        Self::with_console(Rc::new(Terminal))
    }

    pub fn with_console(console: Rc<dyn Console>) -> Rc<Self> {
        Rc::new(Self { host: Host { console, ..Host::native() } })
    }
}

impl Platform for Desktop {
    fn host(&self) -> Host {
        self.host.clone()
    }

    fn show(&self, text: &str) {
        output::log(&text);
    }

    fn random_number(&self) -> u64 {
        RandomState::new().hash_one(())
    }

    fn is_interrupted(&self) -> bool {
        interrupts::is_interrupted()
    }

    fn bundles(&self) -> &'static [Bundle] {
        BUNDLES
    }

    fn watch(&self, request: &LoadRequest, stored: &Content, loaded: &Content) -> Box<dyn PackWatcher> {
        Box::new(FolderWatchers::start(request, stored, loaded))
    }

    fn make_folder(&self, path: &Path) -> bool {
        std::fs::create_dir_all(path).is_ok()
    }

    fn file_manager(&self) -> Option<&dyn FileManager> {
        Some(self)
    }

    fn open_storage(&self, root: &Path, game: &Pack, is_exported: bool) -> Rc<dyn PersistentStore> {
        Rc::new(DataFolder::new(root, game, is_exported))
    }

    fn read_file(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        std::fs::read(path)
    }

    fn check_writable(&self, path: &Path) -> Result<()> {
        writing::check_writable(path)
    }

    fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        writing::write_file(path, bytes)
    }

    fn start_file(&self, path: &Path, start: &[u8]) -> Result<Box<dyn Write>> {
        let failed = |error| writing::cannot_write(path, &error);
        // A pipe's reader would take the end of a first write for the end of the file.
        let is_pipe = path.metadata().is_ok_and(|it| !it.is_file());
        if !is_pipe {
            writing::write_file(path, start)?;
        }
        let mut file = File::options().append(true).open(path).map_err(failed)?;
        if is_pipe {
            file.write_all(start).map_err(failed)?;
        }
        Ok(Box::new(file))
    }

    fn open_speakers(&self) -> Option<Mixer> {
        Mixer::with_speakers()
    }
}

impl FileManager for Desktop {
    fn open(&self, folder: &Path) -> Result<()> {
        open::that_detached(folder).map_err(|error| {
            let message = format!("cannot show `{}` in a file manager: {}", folder.display(), error.kind());
            Diagnostic::new(orrery_content::Severity::Warning, message).help("open the folder yourself")
        })
    }

    fn unpack(&self, pack: &Pack, folder: &Path) -> Result<()> {
        if folder.join("pack.toml").exists() { Ok(()) } else { pack.unpack_to(folder) }
    }
}

/// Watches the packs' files, and the folders that mods are dropped into.
struct FolderWatchers(FileWatcher, ModsWatcher);

impl FolderWatchers {
    fn start(request: &LoadRequest, stored: &Content, loaded: &Content) -> Self {
        Self(FileWatcher::start(stored), ModsWatcher::start(request, loaded))
    }
}

impl PackWatcher for FolderWatchers {
    fn take_saves(&mut self) -> Vec<Save> {
        self.0.take()
    }

    fn have_mods_changed(&mut self) -> bool {
        self.1.has_changed()
    }
}
