//! Turns what editors and git do to a pack's folder into whole saves.
//!
//! The system's events only say when to scan. What changed is found by comparing the folder with what was last
//! seen in it, so renames, replaced folders and lost events need no cases of their own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::diagnostic::Result;
use crate::diagnostic::name::Text;
use crate::diagnostic::source::FileProblem;
use crate::files::folder::{self, FileStamp};
use crate::files::paths;
use crate::files::save::Save;
use crate::library::Content;

/// The time between scans while something is going on. A file counts as saved once two scans agree.
const BUSY_INTERVAL: Duration = Duration::from_millis(8);
/// The time between scans otherwise, for file systems that send no events.
const IDLE_INTERVAL: Duration = Duration::from_millis(250);
/// How long a file may be missing or blank on its way to being saved.
const GAP_GRACE: Duration = Duration::from_millis(400);
/// How long the watcher waits, after the last write, for a file that is still open.
const OPEN_GRACE: Duration = Duration::from_secs(2);
/// The most packs that get events, each at the cost of a thread and a scarce handle. The rest are only scanned.
const MAX_LISTENERS: usize = 32;

enum WatcherMessage {
    Event(Event),
    Stop,
}

/// Watches the folders of the loaded packs until it is dropped.
pub struct FileWatcher {
    saves: Receiver<Vec<Save>>,
    messages: Sender<WatcherMessage>,
}

impl FileWatcher {
    pub fn start(content: &Content) -> Self {
        let folders = content.packs().iter().enumerate().filter_map(|(place, pack)| {
            let root = pack.folder()?;
            let assets = pack
                .assets
                .keys()
                .filter(|path| paths::is_asset(path))
                .map(|path| (path, version_of(&root.join(path))));
            let files = pack.files.iter().map(|(path, file)| (path, file.text())).chain(assets);
            let files = files.map(|(path, text)| (path.clone(), WatchedFile::new(text))).collect();
            Some(WatchedFolder {
                pack: pack.name.clone(),
                root: root.to_owned(),
                is_mod: content.is_mod(&pack.name),
                listens: place < MAX_LISTENERS,
                files,
                watch: None,
                busy: true,
            })
        });
        let folders = folders.collect();
        let ((save_sender, saves), (messages, inbox)) = (mpsc::channel(), mpsc::channel());
        let events = messages.clone();
        std::thread::spawn(move || watch(folders, &events, &inbox, &save_sender));
        Self { saves, messages }
    }

    /// Returns the saves since the last call, oldest first.
    pub fn take(&self) -> Vec<Save> {
        self.saves.try_iter().flatten().collect()
    }
}

impl Drop for FileWatcher {
    fn drop(&mut self) {
        self.messages.send(WatcherMessage::Stop).ok();
    }
}

fn watch(
    mut folders: Vec<WatchedFolder>,
    events: &Sender<WatcherMessage>,
    inbox: &Receiver<WatcherMessage>,
    saves: &Sender<Vec<Save>>,
) {
    let (mut next_scan, mut next_sweep) = (Instant::now(), Instant::now());
    loop {
        match inbox.recv_timeout(next_scan.saturating_duration_since(Instant::now())) {
            Ok(WatcherMessage::Stop) => return,
            Ok(WatcherMessage::Event(event)) => folders.iter_mut().for_each(|folder| folder.handle_event(&event)),
            // Only with no event waiting, so that all that is known of a file is known before it is judged.
            Err(_) => {
                let sweep = Instant::now() >= next_sweep;
                let due = folders.iter_mut().filter(|folder| sweep || folder.busy);
                let found: Vec<Save> = due.flat_map(|folder| folder.scan(events)).collect();
                if !found.is_empty() && saves.send(found).is_err() {
                    return;
                }
                if sweep {
                    next_sweep = Instant::now() + IDLE_INTERVAL;
                }
                next_scan = next_sweep;
            }
        }
        if folders.iter().any(|folder| folder.busy) {
            next_scan = next_scan.min(Instant::now() + BUSY_INTERVAL);
        }
    }
}

fn is_watched(path: &str) -> bool {
    paths::is_text_file(path) || paths::is_asset(path)
}

/// Stands for an asset's text, so that it need not be read. An empty file's is blank.
fn version_of(file: &Path) -> Result<String, FileProblem> {
    let stamp = folder::stamp(file).ok_or(FileProblem::Missing)?;
    Ok(if stamp.0 == 0 { String::new() } else { format!("{stamp:?}") })
}

struct WatchedFile {
    /// What was last reported to the game.
    reported: Result<String, FileProblem>,
    /// What the file holds and since when, while that is yet to be reported.
    pending: Option<(Result<String, FileProblem>, Instant)>,
    /// The file's stamp at the last scan, or None before the first.
    stamp: Option<FileStamp>,
    /// Whether an event has named the file since the last scan.
    has_event: bool,
    /// When the file was last written by a program that has not closed it.
    open_since: Option<Instant>,
}

impl WatchedFile {
    fn new(reported: Result<String, FileProblem>) -> Self {
        Self { reported, pending: None, stamp: None, has_event: false, open_since: None }
    }

    /// Returns its text, and whether that is as it was, once a save is complete.
    fn scan(
        &mut self,
        stamp: FileStamp,
        read: impl FnOnce() -> Result<String, FileProblem>,
    ) -> Option<(Result<String, FileProblem>, bool)> {
        let last = self.stamp.replace(stamp);
        if std::mem::take(&mut self.has_event) || last != Some(stamp) {
            let text = read();
            let is_news = last.is_some() || text != self.reported;
            self.pending = is_news.then(|| (text, Instant::now()));
            return None;
        }
        let (text, since) = self.pending.as_ref()?;
        let is_gap =
            text.as_ref().map_or_else(|problem| *problem == FileProblem::Missing, |text| text.trim().is_empty());
        if (is_gap && since.elapsed() < GAP_GRACE) || self.open_since.is_some_and(|since| since.elapsed() < OPEN_GRACE)
        {
            return None;
        }
        let (text, _) = self.pending.take()?;
        let unchanged = std::mem::replace(&mut self.reported, text.clone()) == text;
        (!unchanged || text.is_ok()).then_some((text, unchanged))
    }
}

struct WatchedFolder {
    pack: Text,
    root: PathBuf,
    is_mod: bool,
    listens: bool,
    files: BTreeMap<String, WatchedFile>,
    /// The source of events, if the system has one, and when the folder that it watches was made.
    watch: Option<(Option<RecommendedWatcher>, Option<SystemTime>)>,
    busy: bool,
}

impl WatchedFolder {
    fn handle_event(&mut self, event: &Event) {
        for path in event.paths.iter().filter_map(|path| folder::relative(&self.root, path)) {
            self.busy |= paths::may_count(&path);
            if path.is_empty() && !matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_))) {
                self.watch = None;
            } else if is_watched(&path) {
                let file = self.files.entry(path).or_insert_with(|| WatchedFile::new(Err(FileProblem::Missing)));
                file.has_event = true;
                // Only Linux says when a file is closed.
                let written = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_))) && cfg!(target_os = "linux");
                file.open_since = written.then(Instant::now);
            }
        }
    }

    fn scan(&mut self, events: &Sender<WatcherMessage>) -> Vec<Save> {
        // Taking out a whole mod is no bad save.
        if self.is_mod && !self.root.exists() {
            (self.watch, self.busy) = (None, false);
            return Vec::new();
        }
        let made = self.root.metadata().map(|metadata| metadata.created().ok());
        if self.watch.as_ref().is_none_or(|(_, watched)| made.as_ref().ok() != Some(watched)) {
            self.watch =
                made.ok().map(|made| (self.listens.then(|| listen(&self.root, events.clone())).flatten(), made));
        }
        let listed: BTreeMap<_, _> = folder::list(&self.root)
            .filter(|file| is_watched(&file.path))
            .map(|file| (file.path.clone(), file))
            .collect();
        for path in listed.keys() {
            self.files.entry(path.clone()).or_insert_with(|| WatchedFile::new(Err(FileProblem::Missing)));
        }
        let mut saves = Vec::new();
        for (path, file) in &mut self.files {
            let found = listed.get(path);
            let read = || {
                found.map_or(Err(FileProblem::Missing), |found| {
                    if paths::is_asset(path) {
                        version_of(&found.on_disk)
                    } else {
                        folder::read(&self.root, &found.on_disk)
                    }
                })
            };
            if let Some((text, unchanged)) = file.scan(found.and_then(|found| folder::stamp(&found.on_disk)), read) {
                saves.push(Save { pack: self.pack.clone(), path: path.clone(), text, unchanged, bytes: None });
            }
        }
        self.busy = self.watch.is_none() || self.files.values().any(|file| file.pending.is_some());
        saves
    }
}

/// Watches the folder and not its files, since editors save by renaming; and its parent, since git replaces it.
fn listen(root: &Path, events: Sender<WatcherMessage>) -> Option<RecommendedWatcher> {
    let forward = move |event: notify::Result<Event>| {
        // Looking at the folder is itself reported, and must not keep the next scan waiting.
        let is_reading =
            |kind: EventKind| kind.is_access() && kind != EventKind::Access(AccessKind::Close(AccessMode::Write));
        if let Some(event) = event.ok().filter(|event| !is_reading(event.kind)) {
            events.send(WatcherMessage::Event(event)).ok();
        }
    };
    let mut watcher = notify::recommended_watcher(forward).ok()?;
    let parent = root.parent().unwrap_or(root);
    if cfg!(windows) {
        // Windows lets nobody replace a folder that is watched. It watches a whole tree with one handle, however large.
        watcher.watch(parent, RecursiveMode::Recursive).ok()?;
    } else {
        watcher.watch(root, RecursiveMode::Recursive).ok()?;
        watcher.watch(parent, RecursiveMode::NonRecursive).ok();
    }
    Some(watcher)
}
