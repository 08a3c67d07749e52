//! Putting packs in order, and leaving out the mods that cannot have what they depend on.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::STD;
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::Pack;
use crate::pack::manifest::Dependency;

/// A mod that is not loaded.
#[derive(Clone, Debug)]
pub(crate) struct LeftOut {
    /// The mod's name, or its file's if it has no good manifest.
    pub name: Text,
    pub cause: Diagnostic,
}

impl LeftOut {
    pub fn diagnostic(&self) -> Diagnostic {
        let message = format!("the mod `{}` was left out: {}", self.name, self.cause.message);
        Diagnostic { message, ..self.cause.clone() }
    }
}

/// Dependencies first, `main` before its mods, then by name. Also returns the names of those that `main` cannot
/// do without; an error in one of them is the run's.
pub(crate) fn arrange(
    mut waiting: BTreeMap<Text, Pack>,
    main: &Text,
    unloadable: &BTreeMap<Text, Diagnostic>,
    left_out_reasons: &mut Vec<LeftOut>,
) -> Result<(Vec<Pack>, BTreeSet<Text>)> {
    let (required, before_mods) = (reach(&waiting, main, false), reach(&waiting, main, true));
    for (name, error) in unloadable {
        if required.contains(name) {
            return Err(error.clone());
        }
        left_out_reasons.push(LeftOut { name: name.clone(), cause: error.clone() });
    }
    let mut sorted = indexmap::IndexMap::<Text, Pack>::new();
    let mut gone: BTreeSet<_> = unloadable.keys().cloned().collect();
    for left_out in unwanted_versions(&waiting, &required) {
        if waiting.remove(&left_out.name).is_some() {
            gone.insert(left_out.name.clone());
            left_out_reasons.push(left_out);
        }
    }
    let mut queue: BTreeSet<_> =
        waiting.keys().map(|name| (**name != *STD, !before_mods.contains(name), name.clone())).collect();
    while let Some(first) = queue.first() {
        let unmet =
            |pack: &Pack| pack.manifest.depends.iter().find(|needed| waiting.contains_key(&needed.name)).cloned();
        let (name, verdict) = match queue.iter().find(|(.., name)| unmet(&waiting[name]).is_none()) {
            Some((.., name)) => (name.clone(), check(&waiting[name], &sorted, &gone)),
            None => {
                let (names, error) =
                    cycle(std::iter::successors(unmet(&waiting[&first.2]), |needed| unmet(&waiting[&needed.name])));
                (names.iter().find(|name| !required.contains(*name)).unwrap_or(&names[0]).clone(), Err(error))
            }
        };
        queue.remove(&(*name != *STD, !before_mods.contains(&name), name.clone()));
        match (waiting.remove(&name), verdict) {
            (_, Err(error)) if required.contains(&name) => return Err(error),
            (_, Err(error)) => {
                left_out_reasons.push(LeftOut { name: name.clone(), cause: error });
                gone.insert(name);
            }
            (pack, Ok(())) => sorted.extend(pack.map(|pack| (name, pack))),
        }
    }
    Ok((sorted.into_values().collect(), required))
}

/// Returns `main`, `std`, and all that they depend on.
fn reach(packs: &BTreeMap<Text, Pack>, main: &Text, with_optional: bool) -> BTreeSet<Text> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![main.clone(), STD.into()]);
    while let Some(name) = pending.pop() {
        let depends = packs.get(&name).into_iter().flat_map(|pack| &pack.manifest.depends);
        if found.insert(name.clone()) {
            pending
                .extend(depends.filter(|needed| with_optional || !needed.optional).map(|needed| needed.name.clone()));
        }
    }
    found
}

/// Returns the mods that the game lists as optional, but whose versions it does not accept.
fn unwanted_versions(packs: &BTreeMap<Text, Pack>, required: &BTreeSet<Text>) -> Vec<LeftOut> {
    let mut unwanted = Vec::new();
    for pack in required.iter().filter_map(|name| packs.get(name)) {
        for needed in pack.manifest.depends.iter().filter(|needed| !required.contains(&needed.name)) {
            let cause = packs.get(&needed.name).and_then(|found| check_version(pack, needed, found).err());
            unwanted.extend(cause.map(|cause| LeftOut { name: needed.name.clone(), cause }));
        }
    }
    unwanted
}

fn check_version(
    pack: &Pack,
    Dependency { name, version: wanted, origin, .. }: &Dependency,
    found: &Pack,
) -> Result<()> {
    let version = &found.manifest.version;
    // By semver's rules alone, `*` would refuse a pre-release.
    if *wanted == semver::VersionReq::STAR || wanted.matches(version) {
        return Ok(());
    }
    let error = origin.error(format!("`{}` needs `{name}` {wanted}, but that is version {version}", pack.name));
    Err(error.help("use a matching version, or change the requirement"))
}

fn check(pack: &Pack, loaded: &indexmap::IndexMap<Text, Pack>, gone: &BTreeSet<Text>) -> Result<()> {
    for needed @ Dependency { name, optional, origin, .. } in &pack.manifest.depends {
        let refuse = |problem: String, help| Err(origin.error(format!("`{}` {problem}", pack.name)).help(help));
        match loaded.get(name) {
            Some(found) => check_version(pack, needed, found)?,
            None if !optional && gone.contains(name) => {
                return refuse(format!("needs `{name}`, which was left out"), "mend that one first");
            }
            None if !optional => {
                let help = "put it in mods/ or beside the pack, or mark it { version = \"*\", optional = true }";
                return refuse(format!("depends on `{name}`, which was not found"), help);
            }
            None => {}
        }
    }
    Ok(())
}

/// Finds the cycle in `chain`, which is an endless walk from each pack to one that it needs.
fn cycle(chain: impl Iterator<Item = Dependency>) -> (Vec<Text>, Diagnostic) {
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
    (names, error.at(location).help("take out one of these dependencies"))
}
