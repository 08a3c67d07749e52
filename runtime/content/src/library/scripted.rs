//! What each `patches/PACK/prefabs.lua` has changed. The script's changes to a prefab are kept as one more patch of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Content;
use crate::data::merge::{APPEND, REMOVE};
use crate::data::tree::{Node, Origin, Value};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::source::Source;
use crate::diagnostic::{Diagnostic, Location, Result};

/// The patches that scripts have made, by prefab and then in load order.
pub(crate) type ScriptedPatches = BTreeMap<Name, Vec<Node>>;

impl Content {
    /// Returns the scripts that change loaded packs' prefabs. They go by the load order of the pack that is changed,
    /// since a later one's prefabs may start from its, and then by their own.
    pub fn prefab_scripts(&self) -> Result<Vec<Rc<Source>>> {
        let mut scripts = Vec::<Rc<Source>>::new();
        for file in self.packs.iter().flat_map(|pack| self.patches.of_path(&pack.name, "prefabs.lua")) {
            let source = file.source()?;
            if scripts.last().is_some_and(|last| last.label.trim_end_matches('u') == source.label.trim_end_matches('u'))
            {
                let error = Diagnostic::error("the patch has both a .lua and a .luau file");
                return Err(error.at(Location::new(&source, None)).help("keep one of them"));
            }
            scripts.push(source);
        }
        Ok(scripts)
    }

    /// Says whether there are such scripts, or changes left from ones that have gone.
    pub fn has_prefab_scripts(&self) -> bool {
        !self.scripted.is_empty() || !self.prefab_scripts().is_ok_and(|scripts| scripts.is_empty())
    }

    pub(crate) fn scripted_patches_of(&self, prefab: &Name) -> &[Node] {
        self.scripted.get(prefab).map_or(&[], Vec::as_slice)
    }

    pub fn clear_scripted_patches(&mut self) {
        self.scripted = Rc::default();
    }

    /// Takes on the changes that scripts have made in `other`, and returns the prefabs for which they differ.
    pub fn take_scripted_patches(&mut self, other: &Self) -> Vec<Name> {
        let old = std::mem::replace(&mut self.scripted, other.scripted.clone());
        let names = old.keys().chain(self.scripted.keys().filter(|name| !old.contains_key(name)));
        names.filter(|name| old.get(name) != self.scripted.get(name)).cloned().collect()
    }

    /// Takes note that a script has turned a prefab's description from `before` into `after`.
    pub fn add_scripted_patch(&mut self, script: &Rc<Source>, prefab: &Name, before: &Node, after: &Node) {
        let mut writer = PatchWriter { script, places: BTreeMap::new() };
        if let Some(patch) = writer.difference(prefab.bare(), before, after) {
            Rc::make_mut(&mut self.scripted).entry(prefab.clone()).or_default().push(patch);
        }
    }
}

/// Says whether a value is the same once a script has held it. To a script, an empty list is an empty table.
fn is_same(before: &Node, after: &Node) -> bool {
    match (&before.value, &after.value) {
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(&**new).all(|(a, b)| is_same(a, b))
        }
        (Value::List(old), Value::Table(new)) => old.is_empty() && new.is_empty(),
        (Value::Table(old), Value::Table(new)) => {
            old.len() == new.len() && old.iter().all(|(key, old)| after.get(key).is_some_and(|new| is_same(old, new)))
        }
        (old, new) => old == new,
    }
}

struct PatchWriter<'a> {
    script: &'a Rc<Source>,
    /// The places of the keys that have been looked for in the script.
    places: BTreeMap<Text, Origin>,
}

impl PatchWriter<'_> {
    /// Returns where the script first mentions a key, since Lua's values do not know their own lines.
    fn place_of(&mut self, key: &str) -> Origin {
        let find = || {
            let lines = self.script.text.split_inclusive('\n');
            let above = lines.take(self.script.line_with(key).unwrap_or(1) as usize - 1);
            let start = above.map(str::len).sum::<usize>() as u32;
            Origin::File { source: self.script.clone(), span: start..start }
        };
        self.places.entry(key.into()).or_insert_with(find).clone()
    }

    fn placed(&mut self, key: &str, node: &Node) -> Node {
        let value = match &node.value {
            Value::List(items) => Value::List(items.iter().map(|item| self.placed(key, item)).collect()),
            Value::Table(all) => {
                Value::Table(all.iter().map(|(key, it)| (key.clone(), self.placed(key, it))).collect())
            }
            other => other.clone(),
        };
        Node { value, origin: self.place_of(key) }
    }

    /// Returns the patch that makes one value into another, or None if they are the same.
    fn difference(&mut self, key: &str, before: &Node, after: &Node) -> Option<Node> {
        if is_same(before, after) {
            return None;
        }
        let (Value::Table(old), Value::Table(new)) = (&before.value, &after.value) else {
            return Some(self.placed(key, after));
        };
        // A patch adds to `tags` and to what is appended, so these are given afresh.
        let is_afresh = |key: &str, old: &Node, new: &Node| matches!(key, "tags" | APPEND) && !is_same(old, new);
        let gone = old.iter().filter(|(key, old)| after.get(key).is_none_or(|new| is_afresh(key, old, new)));
        let gone = gone.flat_map(|(key, old)| match &**key {
            APPEND => old.entries().iter().map(|(list, _)| list.clone()).collect(),
            _ => vec![key.clone()],
        });
        let gone: Rc<[Node]> = gone.map(|key| after.with(Value::String(key))).collect();
        let mut entries = Vec::new();
        if !gone.is_empty() {
            entries.push((REMOVE.into(), self.placed(key, &after.with(Value::List(gone)))));
        }
        for (key, new) in &**new {
            let change = match before.get(key).filter(|old| !is_afresh(key, old, new)) {
                Some(old) => self.difference(key, old, new),
                None => Some(self.placed(key, new)),
            };
            entries.extend(change.map(|change| (key.clone(), change)));
        }
        Some(Node { value: Value::Table(entries.into()), origin: self.place_of(key) })
    }
}
