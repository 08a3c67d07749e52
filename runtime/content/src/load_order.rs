//! Finding a pack and its dependencies, and putting them in order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::manifest::{self, Dependency};
use crate::{Content, Diagnostic, Pack, Result, Text, suggest};

/// The pack that every other depends on.
const STD: &str = "std";

/// A pack that is built into the program.
pub struct Bundle {
    pub name: &'static str,
    /// Each is a path in the pack, and its bytes.
    pub files: &'static [(&'static str, &'static [u8])],
}

/// Loads `pack`, a folder or the name of a bundle, with all that it depends on.
pub fn open(pack: &Path, bundles: &[Bundle]) -> Result<Content> {
    let main = find_main(pack, bundles)?;
    let (main_name, beside) = (main.name.clone(), main.folder.as_deref().and_then(Path::parent).map(Path::to_owned));
    let mut found = BTreeMap::<Text, Pack>::new();
    let mut pending = vec![main];
    if *main_name != *STD {
        pending.splice(0..0, find(STD, beside.as_deref(), bundles)?);
    }
    while let Some(pack) = pending.pop() {
        for dependency in &pack.manifest.depends {
            let name = &dependency.name;
            let is_known =
                *name == pack.name || found.contains_key(name) || pending.iter().any(|known| known.name == *name);
            if !is_known {
                match find(name, beside.as_deref(), bundles)? {
                    Some(needed) => pending.push(needed),
                    None if dependency.optional => {}
                    None => return Err(missing(&pack, dependency)),
                }
            }
        }
        found.insert(pack.name.clone(), pack);
    }
    check_versions(&found)?;
    Content::new(sort(found)?, &main_name)
}

fn find_main(path: &Path, bundles: &[Bundle]) -> Result<Pack> {
    if path.join(manifest::FILE).is_file() {
        return Pack::from_folder(path);
    }
    if let Some(bundle) = bundles.iter().find(|bundle| Path::new(bundle.name) == path) {
        return Pack::from_bundle(bundle);
    }
    let shown = path.display();
    Err(if path.is_dir() {
        Diagnostic::error(format!("`{shown}` has no pack.toml"))
            .help("a pack is a folder with a pack.toml that holds name = \"my-game\"")
    } else if path.exists() {
        Diagnostic::error(format!("`{shown}` is a file, not a pack")).help("give the folder that holds pack.toml")
    } else {
        let bundled = suggest(&shown.to_string(), bundles.iter().map(|bundle| bundle.name));
        Diagnostic::error(format!("there is no folder or bundled pack `{shown}`"))
            .help(format!("give the folder that holds pack.toml, or a bundled pack: {bundled}"))
    })
}

/// Looks beside the main pack, then among the bundles.
fn find(name: &str, beside: Option<&Path>, bundles: &[Bundle]) -> Result<Option<Pack>> {
    if let Some(folder) = beside.and_then(|parent| find_folder(name, parent)) {
        return Pack::from_folder(&folder).map(Some);
    }
    bundles.iter().find(|bundle| bundle.name == name).map(Pack::from_bundle).transpose()
}

fn find_folder(name: &str, parent: &Path) -> Option<PathBuf> {
    // A folder of that name counts even if its manifest is broken, so that the user hears what is wrong with it.
    let namesake = parent.join(name);
    let is_child = namesake.parent() == Some(parent) && namesake.file_name().is_some();
    if is_child
        && namesake.join(manifest::FILE).is_file()
        && Pack::name_in(&namesake).is_none_or(|found| *found == *name)
    {
        return Some(namesake);
    }
    // Every pack needs `std`, and none should pay for a search of its neighbours.
    let neighbours = (name != STD).then(|| parent.read_dir().ok()).flatten()?.flatten().map(|entry| entry.path());
    neighbours.filter(|folder| Pack::name_in(folder).is_some_and(|found| *found == *name)).min()
}

fn missing(pack: &Pack, dependency: &Dependency) -> Diagnostic {
    let error =
        dependency.origin.error(format!("`{}` depends on `{}`, which was not found", pack.name, dependency.name));
    error.help("put its folder beside this pack's, or mark it { version = \"*\", optional = true }")
}

fn check_versions(packs: &BTreeMap<Text, Pack>) -> Result<()> {
    for pack in packs.values() {
        for Dependency { name, version: wanted, origin, .. } in &pack.manifest.depends {
            let Some(version) = packs.get(name).map(|found| &found.manifest.version) else { continue };
            // By semver's rules alone, `*` would refuse a pre-release.
            if *wanted != semver::VersionReq::STAR && !wanted.matches(version) {
                let error =
                    origin.error(format!("`{}` needs `{name}` {wanted}, but that is version {version}", pack.name));
                return Err(error.help("use a matching version, or change the requirement"));
            }
        }
    }
    Ok(())
}

/// Dependencies first, then by name.
fn sort(mut waiting: BTreeMap<Text, Pack>) -> Result<Vec<Pack>> {
    let mut sorted: Vec<Pack> = waiting.remove(STD).into_iter().collect();
    while let Some(first) = waiting.values().next() {
        let unmet =
            |pack: &Pack| pack.manifest.depends.iter().find(|needed| waiting.contains_key(&needed.name)).cloned();
        let Some(ready) = waiting.values().find(|pack| unmet(pack).is_none()) else {
            return Err(cycle(std::iter::successors(unmet(first), |needed| unmet(&waiting[&needed.name]))));
        };
        sorted.extend(waiting.remove(&ready.name.clone()));
    }
    Ok(sorted)
}

/// `chain` is an endless walk from each pack to one that it needs.
fn cycle(chain: impl Iterator<Item = Dependency>) -> Diagnostic {
    let (mut names, mut location) = (Vec::<Text>::new(), None);
    for Dependency { name, origin, .. } in chain {
        let start = names.iter().position(|seen| *seen == name);
        names.push(name);
        if let Some(start) = start {
            names.drain(..start);
            location = origin.location();
            break;
        }
    }
    let error = Diagnostic::error(format!("packs depend on each other in a cycle: {}", names.join(" -> ")));
    error.at(location).help("take out one of these dependencies")
}
