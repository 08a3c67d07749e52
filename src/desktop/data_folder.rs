//! Saved values and settings in the data folder. `docs/storage.md` has the layout.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use orrery_api::host::{SaveStore, SavedValues, SlotStore};
use orrery_api::settings::STORE_NAME;
use orrery_api::storage::{Changes, MAX_SAVED_BYTES, VERSION_KEY};
use orrery_content::{Diagnostic, Pack, Result, Severity, Text, writing};
use orrery_player::PersistentStore;
use serde_json::{Value, json};

use super::output;
use super::slot_folder::SlotFolder;

const FORMAT: u64 = 1;
const FILE: &str = "storage.json";
const SAVES: &str = "saves";
/// This file, in the folder of a game with no `id`, says where the pack lay that last saved there.
const LAST_PLAYED: &str = "last-played.txt";
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How long another copy of the game is waited for, while it writes the same file.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// The file of one pack's saved values.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ValuesFile {
    file: PathBuf,
    /// The older places of these values. Until `file` exists, the first of them that does is read. They are never
    /// written.
    inherits: Vec<PathBuf>,
}

type Writer = (Sender<(ValuesFile, Changes)>, JoinHandle<BTreeSet<PathBuf>>);

/// One game's view of the data folder. A thread of its own writes the files, so that a slow disk holds up no frame.
pub struct DataFolder {
    root: PathBuf,
    game: Text,
    id: Option<Text>,
    /// The folder of the game's pack, if someone is working on it there.
    pack_folder: Option<PathBuf>,
    /// The packs whose files are from a newer Orrery, and so are not written.
    too_new: RefCell<BTreeSet<String>>,
    writer: RefCell<Option<Writer>>,
}

impl DataFolder {
    pub fn new(root: &Path, game: &Pack, is_exported: bool) -> Self {
        let pack_folder = game.folder().filter(|_| !is_exported).map(Path::to_owned);
        let (too_new, writer) = Default::default();
        Self { root: root.to_owned(), game: game.name.clone(), id: game.id().cloned(), pack_folder, too_new, writer }
    }

    fn file_of(&self, pack: &str) -> ValuesFile {
        if pack == STORE_NAME {
            return ValuesFile { file: self.root.join("settings.json"), inherits: Vec::new() };
        }
        let under = |folder: &str| {
            let folder = self.root.join(folder);
            if *pack == *self.game { folder.join(FILE) } else { folder.join("packs").join(pack).join(FILE) }
        };
        let with_id = self.id.iter().map(|id| under(&format!("{}.{id}", self.game)));
        let without_id = (self.id.is_none() || !self.belongs_to_another_game()).then(|| under(&self.game));
        // The first release kept a library's or a mod's values at the top, for all games.
        let first_release = (*pack != *self.game).then(|| self.root.join(pack).join(FILE));
        let mut files = with_id.chain(without_id).chain(first_release);
        ValuesFile { file: files.next().unwrap_or_default(), inherits: files.collect() }
    }

    /// Says whether the values that were saved under the game's name with no `id` are known to be another game's.
    fn belongs_to_another_game(&self) -> bool {
        let last = std::fs::read_to_string(self.root.join(&*self.game).join(LAST_PLAYED)).map(PathBuf::from);
        self.pack_folder.as_ref().zip(last.ok()).is_some_and(|(own, last)| *own != last && last.exists())
    }
}

impl PersistentStore for DataFolder {
    fn slots(&self) -> Rc<dyn SlotStore> {
        let ValuesFile { file, inherits } = self.file_of(&self.game);
        Rc::new(SlotFolder {
            folder: file.with_file_name(SAVES),
            inherited: inherits.first().map(|file| file.with_file_name(SAVES)),
        })
    }

    fn save(&self, changed: Vec<(Text, Changes)>) {
        for (pack, changes) in changed.into_iter().filter(|(pack, _)| !self.too_new.borrow().contains(&**pack)) {
            let start = || {
                let (sender, inbox) = mpsc::channel();
                (sender, std::thread::spawn(move || keep_writing(&inbox)))
            };
            self.writer.borrow_mut().get_or_insert_with(start).0.send((self.file_of(&pack), changes)).ok();
        }
    }

    fn flush(&self) -> Result<()> {
        let Some(thread) = self.writer.take().map(|(_, thread)| thread) else { return Ok(()) };
        let unwritten = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let own = self.root.join(&*self.game);
        if let Some(folder) = self.pack_folder.as_ref().filter(|_| self.id.is_none() && own.is_dir()) {
            writing::write_file(&own.join(LAST_PLAYED), folder.to_string_lossy().as_bytes()).ok();
        }
        let names: Vec<_> = unwritten.iter().map(|file| format!("`{}`", file.display())).collect();
        let error = Diagnostic::error(format!("what this run saved could not be written to {}", names.join(" or ")));
        if names.is_empty() {
            Ok(())
        } else {
            Err(error.help("check the folder's permissions and the room on the disk"))
        }
    }
}

impl SaveStore for DataFolder {
    fn values_of(&self, pack: &str) -> SavedValues {
        match read(&self.file_of(pack)) {
            Ok(values) => return values,
            Err(Unreadable::TooNew(problem)) => {
                warn(format!("{problem}; it is left as it is, and what this run saves is not kept"));
                self.too_new.borrow_mut().insert(pack.to_owned());
            }
            Err(Unreadable::ForNow(problem)) => warn(format!("{problem}; the game starts without its values")),
        }
        SavedValues::new()
    }
}

fn warn(message: String) {
    output::log(&Diagnostic::new(Severity::Warning, message));
}

/// Why a file of values cannot be used. Each case holds a message.
enum Unreadable {
    TooNew(String),
    ForNow(String),
}

/// Reads a pack's values. A damaged file is set aside, and counts as empty.
fn read(location: &ValuesFile) -> Result<SavedValues, Unreadable> {
    let Some(path) = [&location.file].into_iter().chain(&location.inherits).find(|path| path.exists()) else {
        return Ok(SavedValues::new());
    };
    let (name, mut bytes) = (path.display(), Vec::new());
    // Quotes and commas come on top of the limit.
    let opened = File::open(path).and_then(|file| file.take(8 * MAX_SAVED_BYTES as u64).read_to_end(&mut bytes));
    opened.map_err(|error| Unreadable::ForNow(format!("`{name}` cannot be read: {}", error.kind())))?;
    let mut file: Value =
        serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).unwrap_or_default();
    match (file["format"].as_u64(), file.get_mut("values").map(Value::take)) {
        (Some(FORMAT), Some(Value::Object(values))) => {
            let version = file.get("version").map(|version| (VERSION_KEY.to_owned(), version.clone()));
            Ok(values.into_iter().chain(version).collect())
        }
        (Some(format), _) if format > FORMAT => {
            Err(Unreadable::TooNew(format!("`{name}` is in format {format}, which needs a newer Orrery")))
        }
        _ => {
            let aside = writing::first_free(|number| path.with_extension(format!("damaged-{number}.json")));
            std::fs::rename(path, &aside).map_err(|_| Unreadable::ForNow(format!("`{name}` is damaged")))?;
            warn(format!("`{name}` is damaged, and was set aside as `{}`", aside.display()));
            Ok(SavedValues::new())
        }
    }
}

/// Writes changes as they come, and tries again those that fail. Returns the files that never could be written.
fn keep_writing(inbox: &Receiver<(ValuesFile, Changes)>) -> BTreeSet<PathBuf> {
    let (mut pending, mut warned_of) = (BTreeMap::<ValuesFile, Changes>::new(), BTreeSet::new());
    loop {
        let received = inbox.recv_timeout(RETRY_INTERVAL);
        let is_over = matches!(received, Err(RecvTimeoutError::Disconnected));
        for (location, changes) in received.into_iter().chain(inbox.try_iter()) {
            pending.entry(location).or_default().extend(changes);
        }
        pending.retain(|location, changes| {
            let Err(error) = merge_into(location, changes) else { return false };
            if warned_of.insert(location.file.clone()) {
                warn(format!("{}; it is tried again until the run ends", error.message));
            }
            true
        });
        if is_over {
            return pending.into_keys().map(|location| location.file).collect();
        }
    }
}

/// Changes only the keys that this run has set, so that another copy of the game keeps its own.
fn merge_into(location: &ValuesFile, changes: &Changes) -> Result<()> {
    let _lock = lock(&location.file).map_err(|error| writing::cannot_write(&location.file, &error))?;
    let mut values =
        read(location).map_err(|(Unreadable::TooNew(why) | Unreadable::ForNow(why))| Diagnostic::error(why))?;
    for (key, value) in changes {
        match value {
            Some(value) => values.insert(key.clone(), value.clone()),
            None => values.remove(key),
        };
    }
    let version = values.remove(VERSION_KEY);
    let mut file = json!({ "format": FORMAT, "values": values });
    if let Some(version) = version {
        file["version"] = version;
    }
    writing::write_file(&location.file, format!("{file}\n").as_bytes())
}

/// Locks a file against other copies of the game, until the result is dropped.
fn lock(file: &Path) -> std::io::Result<File> {
    let (lock, started) = (writing::open_lock(file)?, Instant::now());
    while let Err(std::fs::TryLockError::WouldBlock) = lock.try_lock() {
        if started.elapsed() > LOCK_PATIENCE {
            return Err(ErrorKind::ResourceBusy.into());
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(lock)
}

/// Returns the user's data folder, if the system has one.
pub fn of_user() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "orrery").map(|folders| folders.data_dir().to_owned())
}
