//! What mods' patches set, and where they disagree.

use std::collections::BTreeMap;

use super::Content;
use crate::data::fields::Field;
use crate::data::merge::{APPEND, REMOVE};
use crate::data::tree::{Node, Origin, Value};
use crate::diagnostic::name::Text;
use crate::diagnostic::source::patch_target;
use crate::diagnostic::{Diagnostic, Location};
use crate::files::kind::FileKind;
use crate::pack::actions;

/// What patches set, by file and key. Each list is in load order, so its last value wins.
type PatchedValues = BTreeMap<(String, String), Vec<PatchedValue>>;

/// What one pack's patch does to one key of a file, or to a whole script or asset.
pub struct PatchedValue {
    pub pack: Text,
    /// The value as TOML, or else a word on what was done.
    pub value: String,
    pub location: Option<Location>,
    /// Scripts' patches, tags, removals and what is appended add up, and so cannot conflict.
    pub stacks: bool,
    /// The full keys that this value deletes, if it is a `remove`.
    removes: Vec<String>,
}

impl Content {
    pub fn patched_values(&self) -> PatchedValues {
        let mut patched_values = PatchedValues::new();
        for pack in self.packs() {
            let paths = pack.paths().chain(pack.assets.keys().map(String::as_str));
            for (path, (owner, inner)) in paths
                .filter_map(|path| Some((path, patch_target(path)?)))
                .filter(|(_, (owner, _))| self.pack(owner).is_ok())
            {
                let mut add = |key: String, value, location, stacks, removes| {
                    patched_values.entry((format!("{owner}/{inner}"), key)).or_default().push(PatchedValue {
                        pack: pack.name.clone(),
                        value,
                        location,
                        stacks,
                        removes,
                    });
                };
                match pack.files.get(path) {
                    None => add(String::new(), format!("replaced by {}/{path}", pack.name), None, false, Vec::new()),
                    Some(file) if !matches!(file.ending(), "toml" | "json" | "csv") => add(
                        String::new(),
                        "patched".to_owned(),
                        file.source().ok().map(|it| Location::new(&it, None)),
                        true,
                        Vec::new(),
                    ),
                    Some(file) => each_leaf(file.tree().ok().as_ref(), &mut Vec::new(), &mut |keys, node| {
                        add(
                            keys.join("."),
                            node.to_toml(),
                            node.origin.location(),
                            keys.last().is_some_and(|key| key == "tags" || key == REMOVE) || is_appended(keys),
                            removed_by(keys, node),
                        );
                    }),
                }
            }
        }
        for (prefab, patch) in self.scripted.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it))) {
            let Origin::File { source, .. } = &patch.origin else { continue };
            each_leaf(Some(patch), &mut Vec::new(), &mut |keys, node| {
                let file = format!("{}/{}", prefab.pack(), FileKind::Prefab.path_of(prefab));
                patched_values.entry((file, keys.join("."))).or_default().push(PatchedValue {
                    pack: source.pack.clone(),
                    value: node.to_toml(),
                    location: node.origin.location(),
                    stacks: true,
                    removes: Vec::new(),
                });
            });
        }
        patched_values
    }

    /// Returns each key that two packs' patches set differently, and each button that a mod and another pack bind.
    pub fn conflicts(&self) -> Vec<Diagnostic> {
        let conflict = |((file, key), patched_values): (&(String, String), &Vec<PatchedValue>)| {
            // A bare name in a patch is one of the patched pack's.
            let own = format!("\"{}:", file.split('/').next().unwrap_or_default());
            let differ =
                |a: &PatchedValue, b: &PatchedValue| a.value.replace(&own, "\"") != b.value.replace(&own, "\"");
            let set = || patched_values.iter().filter(|it| !it.stacks);
            let last = set().next_back().filter(|last| set().any(|other| differ(other, last)))?;
            let values: Vec<_> = set().map(|setting| format!("{} by `{}`", setting.value, setting.pack)).collect();
            let what = if key.is_empty() { file.clone() } else { format!("`{key}` of {file}") };
            let error = Diagnostic::error(format!("conflict: {what} is set to {}", values.join(", and to ")));
            Some(error.at(last.location.clone()).help(format!("`{}` loads last, and wins", last.pack)))
        };
        let mods: Vec<_> = self
            .packs()
            .iter()
            .filter(|pack| self.is_mod(&pack.name) || pack.paths().any(|path| patch_target(path).is_some()))
            .collect();
        let patched_values = self.patched_values();
        let of_keys = patched_values.iter().filter_map(conflict).chain(removals_of_what_others_set(&patched_values));
        let of_lists = patched_values.iter().filter_map(|entry| self.lost_items(&patched_values, entry));
        of_keys.chain(of_lists).chain(actions::conflicts(&mods)).chain(self.buttons_shared_with_game()).collect()
    }

    /// Returns a conflict if what is appended under a key is lost, since a later pack gives the whole list.
    fn lost_items(
        &self,
        all: &PatchedValues,
        ((file, key), added): (&(String, String), &Vec<PatchedValue>),
    ) -> Option<Diagnostic> {
        let keys: Vec<_> = key.split('.').map(String::from).collect();
        let [table @ .., _, list] = Some(&keys[..]).filter(|keys| is_appended(keys))? else { return None };
        let list = [table, std::slice::from_ref(list)].concat().join(".");
        let (first, place) = (added.first()?, |it: &PatchedValue| self.places.get(&it.pack));
        let whole = all.get(&(file.clone(), list.clone()))?.iter().find(|it| !it.stacks && place(it) > place(first))?;
        let error =
            format!("conflict: `{}` replaces `{list}` of {file}, which `{}` appends to", whole.pack, first.pack);
        Some(Diagnostic::error(error).at(whole.location.clone()).help("add to the list with `append`"))
    }
}

fn is_appended(keys: &[String]) -> bool {
    matches!(keys, [.., operator, _] if operator == APPEND)
}

fn removals_of_what_others_set(patched_values: &PatchedValues) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (file, removal) in patched_values.iter().flat_map(|((file, _), all)| all.iter().map(move |it| (file, it))) {
        for removed in &removal.removes {
            let near = patched_values.range((file.clone(), removed.clone())..);
            let mut under = near
                .map_while(|((other, key), all)| Some((key, key.strip_prefix(removed).filter(|_| other == file)?, all)))
                .filter(|(_, rest, _)| rest.is_empty() || rest.starts_with('.'))
                .flat_map(|(key, _, all)| all.iter().map(move |setting| (key, setting)));
            if let Some((key, setting)) = under.find(|(_, it)| it.pack != removal.pack && it.removes.is_empty()) {
                let (remover, setter) = (&removal.pack, &setting.pack);
                let error =
                    format!("conflict: `{removed}` of {file} is removed by `{remover}`, and `{setter}` sets `{key}`");
                found.push(Diagnostic::error(error).at(removal.location.clone()).help("the one that loads last wins"));
            }
        }
    }
    found
}

/// Returns the whole keys that the value under `keys` deletes, if it is a `remove`.
fn removed_by(keys: &[String], node: &Node) -> Vec<String> {
    let [table @ .., last] = keys else { return Vec::new() };
    let names = Field::new(REMOVE, node).strings().ok().filter(|_| last == REMOVE).unwrap_or_default();
    names.iter().map(|name| [table, &[qualified(table, name, node)]].concat().join(".")).collect()
}

/// Behaviours' names are qualified, so that two spellings of one are one key.
fn qualified(table: &[String], key: &str, node: &Node) -> String {
    if is_behaviour(table, key) { node.origin.qualify(key).to_string() } else { key.to_owned() }
}

fn is_behaviour(table: &[String], key: &str) -> bool {
    table.last().is_some_and(|last| last == "behaviours") && key != REMOVE
}

fn each_leaf(node: Option<&Node>, keys: &mut Vec<String>, visit: &mut impl FnMut(&[String], &Node)) {
    for (key, inner) in node.map_or(&[][..], Node::entries) {
        let is_behaviour = is_behaviour(keys, key);
        keys.push(qualified(keys, key, inner));
        if inner.entries().is_empty() && (is_behaviour || !matches!(inner.value, Value::Table(_))) {
            visit(keys, inner);
        }
        each_leaf(Some(inner), keys, visit);
        keys.pop();
    }
}
