//! Finds which of `std`'s assets a game can come to use, so that a web page need not load the rest.
//!
//! It goes by the text of the files, and errs toward keeping an asset.

use std::collections::BTreeSet;

use orrery_content::Pack;

/// Returns the name by which other files know a file: `sounds/click` for `assets/sounds/click.wav`.
fn name_of(path: &str) -> &str {
    let inner = path.split_once('/').map_or(path, |(_, inner)| inner);
    inner.split('.').next().unwrap_or(inner)
}

/// Returns the text of each of a pack's files but its tests.
pub fn texts_of(pack: &Pack) -> impl Iterator<Item = String> {
    let paths = pack.paths().filter(|path| !path.starts_with("tests/"));
    paths.filter_map(|path| Some(pack.source(path)?.ok()?.text.clone()))
}

/// Returns the starts of the names in `std` that a text mentions. A start stands for every name that begins so, since
/// a script may add the rest, as in `"std:sounds/" .. name`.
fn mentions(text: &str) -> impl Iterator<Item = &str> {
    ["std:", "@std/"].into_iter().flat_map(|mark| text.split(mark).skip(1)).map(|rest| {
        let name = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '/').next().unwrap_or_default();
        name.strip_prefix("assets/").unwrap_or(name)
    })
}

/// Returns the paths of the files in `std` that the other packs reach, directly or through more of its files.
pub fn reached_by<'a>(others: &[Pack], std: &'a Pack) -> BTreeSet<&'a str> {
    let texts: Vec<_> = others.iter().flat_map(texts_of).collect();
    let starts: BTreeSet<_> = texts.iter().flat_map(|text| mentions(text)).collect();
    let all = std.paths().chain(std.asset_paths()).filter(|path| !path.starts_with("tests/"));
    let is_mentioned = |path: &&str| *path == "pack.toml" || starts.iter().any(|it| name_of(path).starts_with(it));
    let (mut pending, mut unreached): (Vec<_>, Vec<_>) = all.partition(is_mentioned);
    let mut reached = BTreeSet::new();
    while let Some(path) = pending.pop() {
        reached.insert(path);
        // Within `std`, names have no prefix, and may be relative or a table's key.
        let Some(Ok(source)) = std.source(path) else { continue };
        let words: BTreeSet<_> = source.text.split(|letter: char| !letter.is_alphanumeric()).collect();
        pending.extend(unreached.extract_if(.., |path| name_of(path).split('/').all(|part| words.contains(part))));
        pending.extend(unreached.extract_if(.., |it| source.text.contains(&format!("./{}\"", leaf_of(it)))));
    }
    reached
}

fn leaf_of(path: &str) -> &str {
    name_of(path).rsplit('/').next().unwrap_or_default()
}
