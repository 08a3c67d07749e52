//! Reading a pack's scripts and data from a folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::source::decode;
use crate::{Flaw, manifest};

const MAX_FILE_MIB: u64 = 64;
const FOLDERS: [&str; 6] = ["behaviours", "lib", "materials", "prefabs", "scenes", "tests"];

/// Whether a path in a pack is that of a script or a data file, and not a stray or hidden one.
pub(crate) fn is_text_file(path: &str) -> bool {
    let has_ending = [".lua", ".luau", ".toml"].iter().any(|ending| path.ends_with(ending));
    path == manifest::FILE || (has_ending && may_hold_text(path) && path.contains('/'))
}

/// Whether scripts or data could be at or under a path in a pack.
pub(crate) fn may_hold_text(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    (top.is_empty() || top == manifest::FILE || FOLDERS.contains(&top))
        && !path.split('/').any(|part| part.starts_with('.'))
}

/// With `/` between its parts on every system.
pub(crate) fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// What tells one version of a file from the next without reading it.
pub(crate) type Stamp = Option<(u64, SystemTime)>;

pub(crate) struct Listed {
    pub path: String,
    pub on_disk: PathBuf,
    pub stamp: Stamp,
}

/// The text files under `root`.
pub(crate) fn list(root: &Path) -> impl Iterator<Item = Listed> {
    let walk = walkdir::WalkDir::new(root).follow_links(true).into_iter();
    let entries = walk.filter_entry(|entry| relative(root, entry.path()).is_some_and(|path| may_hold_text(&path)));
    // Only regular files: reading a pipe would never end.
    entries.flatten().filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
        let path = relative(root, entry.path()).filter(|path| is_text_file(path))?;
        let stamp = entry.metadata().ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)));
        Some(Listed { path, on_disk: entry.into_path(), stamp })
    })
}

/// `root` must be canonical.
pub(crate) fn read(root: &Path, file: &Path) -> Result<String, Flaw> {
    let flaw = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => Flaw::Missing,
        kind => Flaw::Unreadable(kind.to_string()),
    };
    let file = file.canonicalize().map_err(flaw)?;
    if !file.starts_with(root) {
        return Err(Flaw::LeavesPack);
    }
    if file.metadata().map_err(flaw)?.len() > MAX_FILE_MIB << 20 {
        return Err(Flaw::TooLarge { limit_mib: MAX_FILE_MIB });
    }
    decode(&std::fs::read(file).map_err(flaw)?)
}
