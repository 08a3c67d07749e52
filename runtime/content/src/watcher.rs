//! Turns what editors and git do to a pack's folder into whole saves.
//!
//! The system's events only say when to look. What changed is found by comparing the folder with what was last
//! seen in it, so renames, replaced folders and lost events need no cases of their own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::folder::{self, Stamp};
use crate::{Content, Flaw, Save, Text};

/// Between looks while something is going on. A file counts as saved once two looks agree.
const BUSY_INTERVAL: Duration = Duration::from_millis(8);
/// Between looks otherwise, for file systems that send no events.
const IDLE_INTERVAL: Duration = Duration::from_millis(250);
/// How long a file may be missing or blank on its way to being saved.
const GAP_GRACE: Duration = Duration::from_millis(400);
/// How long after its last write a file that is still open is waited for.
const OPEN_GRACE: Duration = Duration::from_secs(2);
/// Of packs that get events, each at the cost of a thread and a scarce handle. The rest are only looked at.
const MAX_LISTENERS: usize = 32;

enum Message {
    Event(Event),
    Stop,
}

/// Watches the folders of the loaded packs until it is dropped.
pub struct Watcher {
    saves: Receiver<Vec<Save>>,
    messages: Sender<Message>,
}

impl Watcher {
    pub fn start(content: &Content) -> Self {
        let folders = content.packs().iter().enumerate().filter_map(|(place, pack)| {
            let root = pack.folder()?;
            let assets = pack
                .assets
                .keys()
                .filter(|path| folder::is_asset(path))
                .map(|path| (path, version_of(&root.join(path))));
            let files = pack.files.iter().map(|(path, file)| (path, file.text())).chain(assets);
            let files = files.map(|(path, text)| (path.clone(), Tracked::new(text))).collect();
            Some(Folder {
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

    /// The saves since the last call, oldest first.
    pub fn take(&self) -> Vec<Save> {
        self.saves.try_iter().flatten().collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.messages.send(Message::Stop).ok();
    }
}

fn watch(mut folders: Vec<Folder>, events: &Sender<Message>, inbox: &Receiver<Message>, saves: &Sender<Vec<Save>>) {
    let (mut next_look, mut next_sweep) = (Instant::now(), Instant::now());
    loop {
        match inbox.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
            Ok(Message::Stop) => return,
            Ok(Message::Event(event)) => folders.iter_mut().for_each(|folder| folder.hear(&event)),
            // Only with no event waiting, so that all that is known of a file is known before it is judged.
            Err(_) => {
                let sweep = Instant::now() >= next_sweep;
                let due = folders.iter_mut().filter(|folder| sweep || folder.busy);
                let found: Vec<Save> = due.flat_map(|folder| folder.look(events)).collect();
                if !found.is_empty() && saves.send(found).is_err() {
                    return;
                }
                if sweep {
                    next_sweep = Instant::now() + IDLE_INTERVAL;
                }
                next_look = next_sweep;
            }
        }
        if folders.iter().any(|folder| folder.busy) {
            next_look = next_look.min(Instant::now() + BUSY_INTERVAL);
        }
    }
}

fn is_watched(path: &str) -> bool {
    folder::is_text_file(path) || folder::is_asset(path)
}

/// Stands for an asset's text, so that it need not be read. An empty file's is blank.
fn version_of(file: &Path) -> Result<String, Flaw> {
    let stamp = folder::stamp(file).ok_or(Flaw::Missing)?;
    Ok(if stamp.0 == 0 { String::new() } else { format!("{stamp:?}") })
}

struct Tracked {
    /// What the game was last told.
    told: Result<String, Flaw>,
    /// What the file holds and since when, while that is yet to be told.
    untold: Option<(Result<String, Flaw>, Instant)>,
    /// None until the first look.
    stamp: Option<Stamp>,
    /// An event named it since the last look.
    stirred: bool,
    /// When it was last written by a program that has not closed it.
    open_since: Option<Instant>,
}

impl Tracked {
    fn new(told: Result<String, Flaw>) -> Self {
        Self { told, untold: None, stamp: None, stirred: false, open_since: None }
    }

    /// Returns its text, and whether that is as it was, once a save is complete.
    fn look(
        &mut self,
        stamp: Stamp,
        read: impl FnOnce() -> Result<String, Flaw>,
    ) -> Option<(Result<String, Flaw>, bool)> {
        let last = self.stamp.replace(stamp);
        if std::mem::take(&mut self.stirred) || last != Some(stamp) {
            let text = read();
            let is_news = last.is_some() || text != self.told;
            self.untold = is_news.then(|| (text, Instant::now()));
            return None;
        }
        let (text, since) = self.untold.as_ref()?;
        let is_gap = text.as_ref().map_or_else(|flaw| *flaw == Flaw::Missing, |text| text.trim().is_empty());
        if (is_gap && since.elapsed() < GAP_GRACE) || self.open_since.is_some_and(|since| since.elapsed() < OPEN_GRACE)
        {
            return None;
        }
        let (text, _) = self.untold.take()?;
        let unchanged = std::mem::replace(&mut self.told, text.clone()) == text;
        (!unchanged || text.is_ok()).then_some((text, unchanged))
    }
}

struct Folder {
    pack: Text,
    root: PathBuf,
    is_mod: bool,
    listens: bool,
    files: BTreeMap<String, Tracked>,
    /// The source of events, if the system has one, and when the folder that it watches was made.
    watch: Option<(Option<RecommendedWatcher>, Option<SystemTime>)>,
    busy: bool,
}

impl Folder {
    fn hear(&mut self, event: &Event) {
        for path in event.paths.iter().filter_map(|path| folder::relative(&self.root, path)) {
            self.busy |= folder::may_count(&path);
            if path.is_empty() && !matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_))) {
                self.watch = None;
            } else if is_watched(&path) {
                let file = self.files.entry(path).or_insert_with(|| Tracked::new(Err(Flaw::Missing)));
                file.stirred = true;
                // Only Linux says when a file is closed.
                let written = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_))) && cfg!(target_os = "linux");
                file.open_since = written.then(Instant::now);
            }
        }
    }

    fn look(&mut self, events: &Sender<Message>) -> Vec<Save> {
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
            self.files.entry(path.clone()).or_insert_with(|| Tracked::new(Err(Flaw::Missing)));
        }
        let mut saves = Vec::new();
        for (path, file) in &mut self.files {
            let found = listed.get(path);
            let read = || {
                found.map_or(Err(Flaw::Missing), |found| {
                    if folder::is_asset(path) {
                        version_of(&found.on_disk)
                    } else {
                        folder::read(&self.root, &found.on_disk)
                    }
                })
            };
            if let Some((text, unchanged)) = file.look(found.and_then(|found| folder::stamp(&found.on_disk)), read) {
                saves.push(Save { pack: self.pack.clone(), path: path.clone(), text, unchanged, bytes: None });
            }
        }
        self.busy = self.watch.is_none() || self.files.values().any(|file| file.untold.is_some());
        saves
    }
}

/// Watches the folder and not its files, since editors save by renaming; and its parent, since git replaces it.
fn listen(root: &Path, events: Sender<Message>) -> Option<RecommendedWatcher> {
    let forward = move |event: notify::Result<Event>| {
        // Looking at the folder is itself reported, and must not keep the next look waiting.
        let is_reading =
            |kind: EventKind| kind.is_access() && kind != EventKind::Access(AccessKind::Close(AccessMode::Write));
        if let Some(event) = event.ok().filter(|event| !is_reading(event.kind)) {
            events.send(Message::Event(event)).ok();
        }
    };
    let mut watcher = notify::recommended_watcher(forward).ok()?;
    watcher.watch(root, RecursiveMode::Recursive).ok()?;
    watcher.watch(root.parent().unwrap_or(root), RecursiveMode::NonRecursive).ok();
    Some(watcher)
}
