//! Merging trees, as a patch is merged over a file.

use indexmap::IndexMap;

use super::fields::Field;
use super::tree::{Node, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::Text;

/// How deeply children, prefabs, and calls that lead to further calls may nest.
pub const MAX_NESTING: usize = 64;
pub const REMOVE: &str = "remove";

/// Tables merge to any depth, after `remove` has deleted its keys. Anything else is replaced. There must be at least
/// one.
pub(crate) fn merge_all(layers: &[Node]) -> Result<Node> {
    let tables = layers.rsplit(|layer| !matches!(layer.value, Value::Table(_))).next().unwrap_or_default();
    let top = &layers[layers.len() - 1];
    if tables.is_empty() || (tables.len() == 1 && !removes(top)) {
        return Ok(top.clone());
    }
    let mut stacks = IndexMap::<Text, Vec<Node>, rustc_hash::FxBuildHasher>::default();
    for table in tables {
        removed_by(table)?.iter().for_each(|key| drop(stacks.shift_remove(key)));
        for (key, node) in table.entries().iter().filter(|(key, _)| **key != *REMOVE) {
            stacks.entry(key.clone()).or_default().push(node.clone());
        }
    }
    let entries = stacks.into_iter().map(|(key, stack)| Ok((key, merge_all(&stack)?)));
    Ok(top.with(Value::Table(entries.collect::<Result<_>>()?)))
}

/// Returns what each layer has under `key`, starting from the last layer that removes the key.
pub(crate) fn stack_of(layers: &[Node], key: &str) -> Result<Vec<Node>> {
    Ok(layers[first_kept(layers.iter(), key)?..].iter().filter_map(|layer| layer.get(key).cloned()).collect())
}

/// Returns the index of the last layer that removes `key`, or 0 if none does.
pub(crate) fn first_kept<'a>(layers: impl Iterator<Item = &'a Node>, key: &str) -> Result<usize> {
    let mut first = 0;
    for (index, layer) in layers.enumerate() {
        if removed_by(layer)?.iter().any(|removed| **removed == *key) {
            first = index;
        }
    }
    Ok(first)
}

/// Returns the keys that a table's `remove` lists.
pub(crate) fn removed_by(table: &Node) -> Result<Vec<Text>> {
    table.get(REMOVE).map_or(Ok(Vec::new()), |list| Field::new(REMOVE, list).strings())
}

fn removes(node: &Node) -> bool {
    node.entries().iter().any(|(key, inner)| **key == *REMOVE || removes(inner))
}
