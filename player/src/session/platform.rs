//! What a session is handed from outside.

use std::io::Write;
use std::path::Path;
use std::rc::Rc;

use orrery_api::host::{Host, SaveStore, SlotStore};
use orrery_api::storage::Changes;
use orrery_audio::Mixer;
use orrery_content::{Bundle, Content, LoadRequest, Pack, Result, Save, Text};

/// The system that a session runs on. A session reaches files, clocks, threads and devices only through this.
pub trait Platform {
    /// Returns the console, the clocks and the threads for a game. Its storage is empty.
    fn host(&self) -> Host;

    /// Shows the user text that is not a diagnostic, such as a profile's table.
    fn show(&self, text: &str);

    /// Returns a number that differs from run to run.
    fn random_number(&self) -> u64;

    /// Says whether the user has asked for the run to end, as with Ctrl-C.
    fn is_interrupted(&self) -> bool;

    /// Returns the packs that come with the program: `std`, and the games that a script can launch.
    fn bundles(&self) -> &'static [Bundle];

    /// Opens the packs that can be played. A mod with a mistake in it is left out.
    fn open_packs(&self, request: &LoadRequest) -> Result<Content> {
        orrery_api::check::without_broken_mods(request.open()?, &self.host())
    }

    /// Starts to watch for saves of the files that `stored` was read from, and for changes to the mods of `loaded`.
    fn watch(&self, request: &LoadRequest, stored: &Content, loaded: &Content) -> Box<dyn PackWatcher>;

    /// Makes the folder for a player's mods, and says whether it is now there.
    fn make_folder(&self, path: &Path) -> bool;

    /// Returns what shows folders to the user, or None on a system that has none for them to see.
    fn file_manager(&self) -> Option<&dyn FileManager> {
        None
    }

    /// Opens a game's saved values and settings in the data folder at `root`.
    fn open_storage(&self, root: &Path, game: &Pack, is_exported: bool) -> Rc<dyn PersistentStore>;

    fn read_file(&self, path: &Path) -> std::io::Result<Vec<u8>>;

    /// Checks that a file could be written, and changes nothing.
    fn check_writable(&self, path: &Path) -> Result<()>;

    /// Replaces a file atomically.
    fn write_file(&self, path: &Path, bytes: &[u8]) -> Result<()>;

    /// Replaces a file atomically with `start`, and returns a way to add to it.
    fn start_file(&self, path: &Path, start: &[u8]) -> Result<Box<dyn Write>>;

    /// Returns a mixer that plays through the sound device or that the platform takes the samples of, or None if there is none.
    fn open_speakers(&self) -> Option<Mixer>;
}

/// A file manager lets the user at the folders of a game.
pub trait FileManager {
    /// Shows a folder in a window of the system's own.
    fn open(&self, folder: &Path) -> Result<()>;

    /// Writes a pack's files into a folder, unless that holds a pack already.
    fn unpack(&self, pack: &Pack, folder: &Path) -> Result<()>;
}

/// A watcher tells a session what has changed in its packs.
pub trait PackWatcher {
    /// Returns the saves since the last call, oldest first.
    fn take_saves(&mut self) -> Vec<Save>;

    /// Says whether mods have been dropped in, taken out or mended since the last call.
    fn have_mods_changed(&mut self) -> bool;
}

/// A store that keeps saved values and saved games from run to run.
pub trait PersistentStore: SaveStore {
    fn slots(&self) -> Rc<dyn SlotStore>;

    /// Starts to write the values that have changed, by pack.
    fn save(&self, changed: Vec<(Text, Changes)>);

    /// Waits until all is written, or has failed for the last time.
    fn flush(&self) -> Result<()>;
}
