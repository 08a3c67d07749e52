//! What a browser gives a session.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use orrery_api::host::{Clock, Console, Host, Threads};
use orrery_audio::Mixer;
use orrery_content::{Bundle, Content, Diagnostic, LoadRequest, ModsWatcher, Pack, Result, Save};
use orrery_player::{PackWatcher, PersistentStore, Platform};

use crate::storage::{GameStorage, StorageCopy};
use crate::unpacking::GAME_FOLDER;

#[derive(Default)]
pub struct Browser {
    pub bundles: Cell<&'static [Bundle]>,
    pub storage: Rc<RefCell<StorageCopy>>,
    /// The saves that `orrery serve` has sent, until the session takes them.
    pub saves: Rc<RefCell<Vec<Save>>>,
    thread: Rc<PageThread>,
}

/// The page's one thread.
struct PageThread {
    started: Instant,
}

impl Default for PageThread {
    fn default() -> Self {
        Self { started: Instant::now() }
    }
}

impl Clock for PageThread {
    fn wall_time(&self) -> Duration {
        self.started.elapsed()
    }

    /// A browser does not tell a page how much of the processor it has had.
    fn processor_time(&self) -> Duration {
        self.wall_time()
    }
}

impl Threads for PageThread {
    fn start_heartbeat(&self, _: Duration, _: fn()) -> bool {
        false
    }

    /// Only `check` needs a larger stack, and a page does not run that.
    fn run_with_stack(&self, _: usize, work: &mut (dyn FnMut() + Send)) {
        work();
    }
}

/// Emscripten sends each line of standard output and standard error to the browser's console.
impl Console for PageThread {
    fn print(&self, line: &[u8]) {
        std::io::stdout().write_all(&[line, b"\n"].concat()).ok();
    }

    fn log(&self, diagnostic: &Diagnostic) {
        eprintln!("{diagnostic}");
    }
}

fn no_files<T>() -> Result<T> {
    Err(Diagnostic::error("a web page writes no files"))
}

impl Platform for Browser {
    fn host(&self) -> Host {
        Host { console: self.thread.clone(), ..Host::new(self.thread.clone(), self.thread.clone()) }
    }

    fn show(&self, text: &str) {
        eprintln!("{text}");
    }

    fn random_number(&self) -> u64 {
        RandomState::new().hash_one(())
    }

    fn is_interrupted(&self) -> bool {
        false
    }

    fn bundles(&self) -> &'static [Bundle] {
        self.bundles.get()
    }

    fn watch(&self, request: &LoadRequest, _: &Content, loaded: &Content) -> Box<dyn PackWatcher> {
        let packs = loaded.packs().iter().map(|pack| pack.name.clone()).collect();
        Box::new(PageWatcher { saves: self.saves.clone(), mods: ModsWatcher::start(request, loaded), packs })
    }

    /// A player drops mods on the page, and has no folder to be told of.
    fn make_folder(&self, _: &Path) -> bool {
        false
    }

    fn open_storage(&self, _: &Path, game: &Pack, _: bool) -> Rc<dyn PersistentStore> {
        Rc::new(GameStorage::new(self.storage.clone(), game))
    }

    fn read_file(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        std::fs::read(path)
    }

    fn check_writable(&self, _: &Path) -> Result<()> {
        no_files()
    }

    fn write_file(&self, _: &Path, _: &[u8]) -> Result<()> {
        no_files()
    }

    fn start_file(&self, _: &Path, _: &[u8]) -> Result<Box<dyn Write>> {
        no_files()
    }

    fn open_speakers(&self) -> Option<Mixer> {
        Mixer::offline()
    }
}

struct PageWatcher {
    saves: Rc<RefCell<Vec<Save>>>,
    mods: ModsWatcher,
    /// The packs that are loaded. The files of any other are read as it comes to be loaded.
    packs: Vec<orrery_content::Text>,
}

impl PackWatcher for PageWatcher {
    fn take_saves(&mut self) -> Vec<Save> {
        let is_there =
            |pack: &str| ["packs", "mods"].iter().any(|shelf| Path::new(GAME_FOLDER).join(shelf).join(pack).exists());
        // Taking out a whole mod is no bad save.
        self.saves.take().into_iter().filter(|save| self.packs.contains(&save.pack) && is_there(&save.pack)).collect()
    }

    fn have_mods_changed(&mut self) -> bool {
        self.mods.has_changed()
    }
}
