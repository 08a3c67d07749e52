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
    // The behaviour `std:music` is no start of `std:music/drift`.
    let names: BTreeSet<_> = std.paths().map(name_of).collect();
    let fits = |path: &str, start: &str| {
        name_of(path).strip_prefix(start).is_some_and(|rest| !(rest.starts_with('/') && names.contains(start)))
    };
    let is_mentioned = |path: &&str| *path == "pack.toml" || starts.iter().any(|start| fits(path, start));
    let (mut pending, mut unreached): (Vec<_>, Vec<_>) = all.partition(is_mentioned);
    let mut reached = BTreeSet::new();
    while let Some(path) = pending.pop() {
        reached.insert(path);
        let Some(Ok(source)) = std.source(path) else { continue };
        let words = words_of(&source.text);
        pending.extend(unreached.extract_if(.., |path| words.contains(name_of(path)) || words.contains(leaf_of(path))));
    }
    reached
}

/// Returns the words of one of `std`'s own files, but for its comments. A name there has no prefix, and may be a key.
fn words_of(text: &str) -> BTreeSet<&str> {
    let code = text.lines().flat_map(|line| line.split("-- ").next()?.split("doc = ").next());
    let words = code.flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '/'));
    words.map(|word| word.trim_start_matches('/')).collect()
}

/// Returns the name by which a script requires a module in its own folder. Nothing else has such a name.
fn leaf_of(path: &str) -> &str {
    if path.starts_with("lib/") { name_of(path).rsplit('/').next().unwrap_or_default() } else { name_of(path) }
}

#[cfg(test)]
mod tests {
    use orrery_content::LoadRequest;

    use super::*;
    use crate::bundles::BUNDLES;

    /// A name that `std` put together from parts would not be found, and its asset would be missing on the web.
    #[test]
    fn std_names_each_of_its_own_assets_in_full() {
        let request = LoadRequest { pack: "std".into(), is_bundled: true, bundles: BUNDLES, ..LoadRequest::default() };
        let content = request.open().unwrap();
        let assets: BTreeSet<_> = content.main().asset_paths().map(name_of).collect();
        let folders: BTreeSet<_> = assets.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect();
        for text in texts_of(content.main()) {
            for word in words_of(&text) {
                let is_asset = word.split_once('/').is_some_and(|(folder, _)| folders.contains(folder));
                assert!(!is_asset || assets.contains(word), "{word}");
            }
        }
    }
}
