//! Which paths of a pack count, and reading them from a folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::binaries::Stored;
use crate::pack::Listing;
use crate::pictures::OF_A_FAILURE;
use crate::source::decode;
use crate::{Diagnostic, Flaw, manifest, patches};

pub(crate) const MAX_FILE_MIB: u64 = 64;
/// Of all of one pack's scripts and data.
const MAX_TEXT_MIB: usize = 256;
const FOLDERS: [&str; 9] =
    ["assets", "behaviours", "lib", "materials", "patches", "prefabs", "scenes", "skies", "tests"];
const ENDINGS: [&str; 3] = ["lua", "luau", "toml"];

/// Whether a path in a pack is that of a script or a data file, and not a stray or hidden one. Its case is not
/// looked at, so that a wrong one can be told.
pub(crate) fn is_text_file(path: &str) -> bool {
    let has_ending = path.rsplit_once('.').is_some_and(|(_, ending)| known(&ENDINGS, ending).is_some());
    path.eq_ignore_ascii_case(manifest::FILE)
        || (has_ending && may_count(path) && path.contains('/') && !is_asset(path))
}

pub(crate) fn is_asset(path: &str) -> bool {
    patches::target(path).map_or(path, |(_, path)| path).starts_with("assets/")
        && may_count(path)
        && !path.ends_with('~')
}

/// A picture or a replay that tests compare with.
pub(crate) fn is_test_data(path: &str) -> bool {
    path.starts_with("tests/")
        && may_count(path)
        && !path.contains(['\\', ':'])
        && (path.ends_with(".png") || path.ends_with(".replay"))
}

pub(crate) fn is_failure_picture(path: &str) -> bool {
    is_test_data(path) && OF_A_FAILURE.iter().any(|kind| path.ends_with(&format!(".{kind}.png")))
}

/// A file for people at the top of a pack, which goes wherever the pack does.
pub(crate) fn is_notice(path: &str) -> bool {
    let starts = ["readme", "license", "licence", "changelog"];
    !path.contains(['/', ':']) && starts.iter().any(|start| path.to_lowercase().starts_with(start))
}

pub(crate) fn is_binary(path: &str) -> bool {
    is_asset(path) || is_test_data(path)
}

/// Whether anything that counts could be at or under a path in a pack.
pub(crate) fn may_count(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    let is_known = top.is_empty() || top.eq_ignore_ascii_case(manifest::FILE) || known(&FOLDERS, top).is_some();
    is_known && !path.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
}

fn known(names: &[&'static str], name: &str) -> Option<&'static str> {
    names.iter().copied().find(|known| known.eq_ignore_ascii_case(name))
}

/// The path of a text file, with its folder and its ending in the case that is read.
pub(crate) fn rightly_cased(path: &str) -> String {
    let Some((top, rest)) = path.split_once('/') else { return manifest::FILE.to_owned() };
    match (known(&FOLDERS, top).unwrap_or(top), rest.split_once('/')) {
        ("patches", Some((pack, inner))) if inner.contains('/') => {
            format!("patches/{}/{}", pack.to_lowercase(), rightly_cased(inner))
        }
        (top, _) => rest
            .rsplit_once('.')
            .map_or(path.to_owned(), |(stem, ending)| format!("{top}/{stem}.{}", ending.to_lowercase())),
    }
}

pub(crate) fn has_manifest(root: &Path) -> bool {
    let is_manifest = |entry: std::fs::DirEntry| entry.file_name().eq_ignore_ascii_case(manifest::FILE);
    root.join(manifest::FILE).is_file() || root.read_dir().is_ok_and(|entries| entries.flatten().any(is_manifest))
}

/// Each folder at the top that is not read and is nearly named as one that would be, with that name.
pub(crate) fn misnamed(root: &Path) -> Vec<(String, &'static str)> {
    let folders = root.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    let is_near =
        |name: &str, known: &str| name.len() > 4 && crate::slips(name, known) <= 2 && name.get(..3) == known.get(..3);
    let meant = |name: &str| FOLDERS.into_iter().find(|known| is_near(name, known) && !root.join(known).exists());
    names
        .into_iter()
        .filter(|name| !may_count(name))
        .filter_map(|name| meant(&name).map(|known| (name, known)))
        .collect()
}

/// With `/` between its parts on every system.
pub(crate) fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// What tells one version of a file from the next without reading it.
pub(crate) type Stamp = Option<(u64, SystemTime)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?)))
}

pub(crate) struct Listed {
    pub path: String,
    pub on_disk: PathBuf,
}

/// The files under `root` that may count. `root` must be canonical.
pub(crate) fn list(root: &Path) -> impl Iterator<Item = Listed> {
    let leads_out = move |entry: &walkdir::DirEntry| {
        entry.path_is_symlink()
            && entry.file_type().is_dir()
            && !entry.path().canonicalize().is_ok_and(|to| to.starts_with(root))
    };
    let walk = walkdir::WalkDir::new(root).follow_links(true).into_iter();
    let entries = walk.filter_entry(move |entry| {
        relative(root, entry.path()).is_some_and(|path| may_count(&path)) && !leads_out(entry)
    });
    // Only regular files: reading a pipe would never end.
    let files = entries.flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| Some(Listed { path: relative(root, entry.path())?, on_disk: entry.into_path() }))
}

/// The bytes of text that one pack has brought so far.
#[derive(Default)]
pub(crate) struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.0 += bytes;
        if self.0 > MAX_TEXT_MIB << 20 {
            Err(format!("has over {MAX_TEXT_MIB} MiB of scripts and data"))
        } else {
            Ok(())
        }
    }
}

/// `root` must be canonical.
pub(crate) fn read_all(root: &Path) -> Result<Listing, Diagnostic> {
    let (mut listing, mut budget) = (Listing::default(), Budget::default());
    for Listed { path, on_disk } in list(root) {
        if is_binary(&path) {
            listing.assets.insert(path, Stored::InFolder);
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
    listing.notices.extend(notices.map(|name| (name, Stored::InFolder)));
    Ok(listing)
}

/// `root` must be canonical.
pub(crate) fn read(root: &Path, file: &Path) -> Result<String, Flaw> {
    decode(&read_bytes(root, file)?)
}

/// `root` must be canonical.
pub(crate) fn read_bytes(root: &Path, file: &Path) -> Result<Vec<u8>, Flaw> {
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
    std::fs::read(file).map_err(flaw)
}

/// The path in the pack that `relative` leads to from the file `from`, unless it leads out.
pub fn neighbour(from: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/').filter(|part| !matches!(*part, "." | "")) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    Some(parts.join("/"))
}
