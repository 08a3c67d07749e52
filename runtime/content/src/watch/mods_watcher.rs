//! Notices mods that are dropped in, taken out or, if they were left out, mended.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::files::folder::{self, FileStamp};
use crate::library::Content;
use crate::library::finding::{LoadRequest, mods_in};

/// A change counts once two scans agree, so that a mod is not loaded while it is being copied.
const INTERVAL: Duration = Duration::from_millis(150);

type Scan = Vec<(PathBuf, FileStamp)>;

pub struct ModsWatcher {
    folders: Vec<PathBuf>,
    named: Vec<PathBuf>,
    /// The folders of the loaded packs, whose files a `FileWatcher` watches.
    loaded: std::collections::BTreeSet<PathBuf>,
    settled: Scan,
    last: Scan,
    next_scan: Instant,
}

impl ModsWatcher {
    pub fn start(request: &LoadRequest, content: &Content) -> Self {
        let loaded = content.packs().iter().filter_map(|pack| pack.folder().map(Path::to_owned)).collect();
        let (folders, named) = (request.mod_folders(content.main()), request.mods.clone());
        let mut watcher =
            Self { folders, named, loaded, settled: Vec::new(), last: Vec::new(), next_scan: Instant::now() };
        watcher.settled = watcher.scan();
        watcher
    }

    /// Says whether the packs should be opened again. Call it often; it scans only now and then.
    pub fn has_changed(&mut self) -> bool {
        if Instant::now() < self.next_scan {
            return false;
        }
        self.next_scan = Instant::now() + INTERVAL;
        let scan = self.scan();
        let has_changed = scan != self.settled && scan == self.last;
        if has_changed {
            self.settled.clone_from(&scan);
        }
        self.last = scan;
        has_changed
    }

    fn scan(&self) -> Scan {
        let mods = self.folders.iter().flat_map(|folder| mods_in(folder)).chain(self.named.iter().cloned());
        let stamps = mods.filter_map(|path| dunce::canonicalize(path).ok()).flat_map(|path| match path.is_dir() {
            true if self.loaded.contains(&path) => vec![(path, None)],
            true => {
                let roots = [path.clone()].into_iter().chain(mods_in(&path)).filter(|root| !self.loaded.contains(root));
                let files: Vec<_> =
                    roots.flat_map(|root| folder::list(&root).map(|file| file.on_disk).collect::<Vec<_>>()).collect();
                files.into_iter().map(|file| (file.clone(), folder::stamp(&file))).chain([(path, None)]).collect()
            }
            false => vec![(path.clone(), folder::stamp(&path))],
        });
        let mut scan: Scan = stamps.collect();
        scan.sort_unstable();
        scan
    }
}
