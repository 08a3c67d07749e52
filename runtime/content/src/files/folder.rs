//! Reading packs from folders.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::paths::{FOLDERS, MANIFEST_FILE, is_binary, is_notice, is_text_file, may_count};
use super::{ByteSource, Listing};
use crate::diagnostic::source::{FileProblem, decode};
use crate::diagnostic::{Diagnostic, Result, edit_distance};

pub(crate) const MAX_FILE_MIB: u64 = 64;
/// The most that all of one pack's scripts and data may take, in MiB.
const MAX_TEXT_MIB: usize = 256;

pub(crate) fn has_manifest(root: &Path) -> bool {
    let is_manifest = |entry: std::fs::DirEntry| entry.file_name().eq_ignore_ascii_case(MANIFEST_FILE);
    root.join(MANIFEST_FILE).is_file() || root.read_dir().is_ok_and(|entries| entries.flatten().any(is_manifest))
}

/// Returns each folder at the top that is not read and is nearly named as one that would be, with that name.
pub(crate) fn misnamed(root: &Path) -> Vec<(String, &'static str)> {
    let folders = root.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    let is_near =
        |name: &str, known: &str| name.len() > 4 && edit_distance(name, known) <= 2 && name.get(..3) == known.get(..3);
    let meant = |name: &str| FOLDERS.into_iter().find(|known| is_near(name, known) && !root.join(known).exists());
    names
        .into_iter()
        .filter(|name| !may_count(name))
        .filter_map(|name| meant(&name).map(|known| (name, known)))
        .collect()
}

/// Returns a path from `root`, with `/` between its parts on every system.
pub(crate) fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// A file's size and time, which tell one version of it from the next without reading it.
pub(crate) type FileStamp = Option<(u64, SystemTime)>;

pub(crate) fn stamp(path: &Path) -> FileStamp {
    path.metadata().ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)))
}

pub(crate) struct ListedFile {
    pub path: String,
    pub on_disk: PathBuf,
}

/// Returns the files under `root` that may count. `root` must be canonical.
pub(crate) fn list(root: &Path) -> impl Iterator<Item = ListedFile> {
    let leads_out = move |entry: &walkdir::DirEntry| {
        entry.path_is_symlink()
            && entry.file_type().is_dir()
            && !dunce::canonicalize(entry.path()).is_ok_and(|to| to.starts_with(root))
    };
    let walk = walkdir::WalkDir::new(root).follow_links(true).into_iter();
    let entries = walk.filter_entry(move |entry| {
        relative(root, entry.path()).is_some_and(|path| may_count(&path)) && !leads_out(entry)
    });
    // Only regular files: reading a pipe would never end.
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| Some(ListedFile { path: relative(root, entry.path())?, on_disk: entry.into_path() }))
}

/// The bytes of text that one pack has brought so far.
#[derive(Default)]
pub(crate) struct TextBudget(usize);

impl TextBudget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.0 += bytes;
        if self.0 > MAX_TEXT_MIB << 20 {
            Err(format!("has over {MAX_TEXT_MIB} MiB of scripts and data"))
        } else {
            Ok(())
        }
    }
}

/// Lists a pack's folder, and reads its text files. `root` must be canonical.
pub(crate) fn read_all(root: &Path) -> Result<Listing, Diagnostic> {
    let (mut listing, mut budget) = (Listing::default(), TextBudget::default());
    for ListedFile { path, on_disk } in list(root) {
        if is_binary(&path) {
            listing.assets.insert(path, ByteSource::InFolder);
        } else if is_text_file(&path) {
            let text = read(root, &on_disk);
            budget.spend(text.as_ref().map_or(0, String::len)).map_err(|problem| {
                Diagnostic::error(format!("`{}` {problem}", root.display())).help("take out what the pack does not use")
            })?;
            listing.texts.insert(path, text);
        }
    }
    let at_top = root.read_dir().into_iter().flatten().flatten();
    let files = at_top.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let notices = files.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_notice(name));
    listing.notices.extend(notices.map(|name| (name, ByteSource::InFolder)));
    Ok(listing)
}

/// Reads a text file of the pack at `root`, which must be canonical.
pub(crate) fn read(root: &Path, file: &Path) -> Result<String, FileProblem> {
    decode(&read_bytes(root, file)?)
}

/// Reads a file, unless it is too large or leads out of the pack at `root`. That must be canonical.
pub(crate) fn read_bytes(root: &Path, file: &Path) -> Result<Vec<u8>, FileProblem> {
    let problem = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => FileProblem::Missing,
        kind => FileProblem::Unreadable(kind.to_string()),
    };
    let file = dunce::canonicalize(file).map_err(problem)?;
    if !file.starts_with(root) {
        return Err(FileProblem::LeavesPack);
    }
    if file.metadata().map_err(problem)?.len() > MAX_FILE_MIB << 20 {
        return Err(FileProblem::TooLarge { limit_mib: MAX_FILE_MIB });
    }
    std::fs::read(file).map_err(problem)
}
