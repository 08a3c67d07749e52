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
    /// Whether the cause lies in which other packs there are, and not in the mod itself.
    pub depends_on_others: bool,
}

impl LeftOut {
    pub fn broken(name: Text, cause: Diagnostic) -> Self {
        Self { name, cause, depends_on_others: false }
    }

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
        left_out_reasons.push(LeftOut::broken(name.clone(), error.clone()));
    }
    let mut sorted = indexmap::IndexMap::<Text, Pack>::new();
    let mut gone: BTreeSet<_> = left_out_reasons.iter().map(|left_out| left_out.name.clone()).collect();
    for left_out in unwanted_mods(&waiting, &required) {
        if waiting.remove(&left_out.name).is_some() {
            gone.insert(left_out.name.clone());
            left_out_reasons.push(left_out);
        }
    }
    let mut queue: BTreeSet<_> =
        waiting.keys().map(|name| (**name != *STD, !before_mods.contains(name), name.clone())).collect();
    let declarers: Vec<_> =
        waiting.values().filter(|pack| !pack.manifest.conflicts.is_empty()).map(|pack| pack.name.clone()).collect();
    while let Some(first) = queue.first() {
        let unmet =
            |pack: &Pack| pack.manifest.depends.iter().find(|needed| waiting.contains_key(&needed.name)).cloned();
        let (name, verdict) = match queue.iter().find(|(.., name)| unmet(&waiting[name]).is_none()) {
            Some((.., name)) => {
                let pack = &waiting[name];
                let rivals = declarers.iter().filter_map(|name| sorted.get(name));
                let named = pack.manifest.conflicts.iter().filter_map(|(name, _)| sorted.get(name));
                (name.clone(), check(pack, &sorted, &gone).and_then(|()| check_conflicts(pack, named.chain(rivals))))
            }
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
                left_out_reasons.push(LeftOut { name: name.clone(), cause: error, depends_on_others: true });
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

/// Returns the mods that the game lists as optional, but whose versions it does not accept or that conflict with it.
fn unwanted_mods(packs: &BTreeMap<Text, Pack>, required: &BTreeSet<Text>) -> Vec<LeftOut> {
    let mut unwanted = Vec::new();
    for pack in required.iter().filter_map(|name| packs.get(name)) {
        for needed in pack.manifest.depends.iter().filter(|needed| !required.contains(&needed.name)) {
            let game = required.iter().filter_map(|name| packs.get(name));
            let check = |found| check_version(pack, needed, found).and_then(|()| check_conflicts(found, game));
            let cause = packs.get(&needed.name).map(check).and_then(Result::err);
            unwanted.extend(cause.map(|cause| LeftOut::broken(needed.name.clone(), cause)));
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

/// Checks that neither a pack nor any of the `loaded` ones lists the other among its `conflicts`.
fn check_conflicts<'a>(pack: &Pack, loaded: impl Iterator<Item = &'a Pack>) -> Result<()> {
    for other in loaded {
        let listed =
            |by: &Pack, name: &Text| by.manifest.conflicts.iter().find(|it| it.0 == *name).map(|it| it.1.clone());
        if let Some(origin) = listed(pack, &other.name).or_else(|| listed(other, &pack.name)) {
            let error = origin.error(format!("`{}` conflicts with `{}`", pack.name, other.name));
            return Err(error.help("turn one of them off, or take it out"));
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
