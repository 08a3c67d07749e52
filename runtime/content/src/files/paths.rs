//! Which paths within a pack count, and as what.

use std::path::{Path, PathBuf};

use crate::diagnostic::source::patch_target;

/// The name of a pack's manifest.
pub(crate) const MANIFEST_FILE: &str = "pack.toml";
/// A picture test that fails leaves `NAME.actual.png` and `NAME.diff.png`.
pub const FAILURE_PICTURES: [&str; 2] = ["actual", "diff"];
pub(super) const FOLDERS: [&str; 11] =
    ["assets", "behaviours", "data", "lib", "locales", "materials", "patches", "prefabs", "scenes", "skies", "tests"];

/// Returns the endings of the text files that count in the folder that a path is in, or patches.
fn endings_in(path: &str) -> &'static [&'static str] {
    let inner = patch_target(path).map_or(path, |(_, path)| path);
    match known(&FOLDERS, inner.split('/').next().unwrap_or_default()) {
        Some("data") => &["toml", "json", "csv"],
        Some("locales") => &["ftl"],
        _ => &["lua", "luau", "toml"],
    }
}

/// Says whether a path in a pack is that of a script or a data file, and not a stray or hidden one. Its case is not
/// looked at, so that a wrong one can be told.
pub(crate) fn is_text_file(path: &str) -> bool {
    let has_ending = path.rsplit_once('.').is_some_and(|(_, ending)| known(endings_in(path), ending).is_some());
    path.eq_ignore_ascii_case(MANIFEST_FILE) || (has_ending && may_count(path) && path.contains('/') && !is_asset(path))
}

pub(crate) fn is_asset(path: &str) -> bool {
    patch_target(path).map_or(path, |(_, path)| path).starts_with("assets/") && may_count(path) && !path.ends_with('~')
}

/// Says whether a path is that of a picture, a replay or a snapshot that tests compare with.
pub(crate) fn is_test_data(path: &str) -> bool {
    path.starts_with("tests/")
        && may_count(path)
        && !path.contains(['\\', ':'])
        && [".png", ".replay", ".snap"].iter().any(|ending| path.ends_with(ending))
}

pub(crate) fn is_failure_picture(path: &str) -> bool {
    is_test_data(path) && FAILURE_PICTURES.iter().any(|kind| path.ends_with(&format!(".{kind}.png")))
}

/// Says whether a path is that of a file for people, such as a readme, which goes wherever the pack does.
pub(crate) fn is_notice(path: &str) -> bool {
    let starts = ["readme", "license", "licence", "changelog"];
    !path.contains(['/', ':']) && starts.iter().any(|start| path.to_lowercase().starts_with(start))
}

pub(crate) fn is_binary(path: &str) -> bool {
    is_asset(path) || is_test_data(path)
}

/// Says whether anything that counts could be at or under a path in a pack.
pub(crate) fn may_count(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    let is_known = top.is_empty() || top.eq_ignore_ascii_case(MANIFEST_FILE) || known(&FOLDERS, top).is_some();
    // Excel keeps a file whose name starts with `~$` beside each one that it has open.
    is_known && !path.split('/').any(|part| part.starts_with('.') || part.starts_with("~$") || part == "__MACOSX")
}

fn known(names: &[&'static str], name: &str) -> Option<&'static str> {
    names.iter().copied().find(|known| known.eq_ignore_ascii_case(name))
}

/// Returns the path of a text file, with its folder and its ending in the case that is read.
pub(crate) fn rightly_cased(path: &str) -> String {
    let Some((top, rest)) = path.split_once('/') else { return MANIFEST_FILE.to_owned() };
    match (known(&FOLDERS, top).unwrap_or(top), rest.split_once('/')) {
        ("patches", Some((pack, inner))) if inner.contains('/') => {
            format!("patches/{}/{}", pack.to_lowercase(), rightly_cased(inner))
        }
        (top, _) => rest
            .rsplit_once('.')
            .map_or(path.to_owned(), |(stem, ending)| format!("{top}/{stem}.{}", ending.to_lowercase())),
    }
}

/// Returns the path in the pack that `relative` leads to from the file `from`, unless it leads out.
pub fn resolve_relative(from: &str, relative: &str) -> Option<String> {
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

/// Joins a folder and a path in a pack, with this system's separator throughout.
pub fn on_disk(folder: &Path, path: &str) -> PathBuf {
    path.split('/').fold(folder.to_owned(), |folder, part| folder.join(part))
}
