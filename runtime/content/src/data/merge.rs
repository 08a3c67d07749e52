//! Merging trees, as a patch is merged over a file.

use indexmap::IndexMap;

use super::fields::Field;
use super::tree::{Node, Value};
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

/// How deeply children, prefabs, and calls that lead to further calls may nest.
pub const MAX_NESTING: usize = 64;
pub const REMOVE: &str = "remove";
pub const APPEND: &str = "append";

/// Which part of a description is being merged.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Object,
    Behaviours,
    /// A behaviour's properties. A list that no layer gives is the property's default, which is not known here, so
    /// what is appended to it stays under `append`.
    Properties,
    Other,
}

impl Part {
    fn under(self, key: &str) -> Self {
        match self {
            Self::Object if key == "behaviours" => Self::Behaviours,
            Self::Behaviours => Self::Properties,
            _ => Self::Other,
        }
    }
}

/// Tables merge to any depth, after `remove` has deleted its keys and before `append` adds to its lists. Anything else
/// is replaced. There must be at least one layer.
pub(crate) fn merge_all(layers: &[Node]) -> Result<Node> {
    merge(layers, Part::Other)
}

/// Does as [`merge_all`], for the descriptions of an object.
pub(crate) fn merge_object(layers: &[Node]) -> Result<Node> {
    merge(layers, Part::Object)
}

fn merge(layers: &[Node], part: Part) -> Result<Node> {
    let tables = layers.rsplit(|layer| !matches!(layer.value, Value::Table(_))).next().unwrap_or_default();
    let top = &layers[layers.len() - 1];
    if tables.is_empty() || (tables.len() == 1 && !has_operator(top)) {
        return Ok(top.clone());
    }
    let mut stacks = IndexMap::<Text, Vec<Node>, rustc_hash::FxBuildHasher>::default();
    let mut after_defaults = IndexMap::<Text, Node, rustc_hash::FxBuildHasher>::default();
    for table in tables {
        for key in removed_by(table)? {
            stacks.shift_remove(&key);
            after_defaults.shift_remove(&key);
        }
        for (key, node) in table.entries().iter().filter(|(key, node)| !is_operator(key, node)) {
            stacks.entry(key.clone()).or_default().push(node.clone());
            after_defaults.shift_remove(key);
        }
        for (key, items) in appended_by(table) {
            let list = stacks.get(key).and_then(|stack| stack.last());
            if list.is_none() && part == Part::Properties {
                after_defaults.insert(key.clone(), lengthened(key, after_defaults.get(key), items)?);
            } else {
                stacks.insert(key.clone(), vec![lengthened(key, list, items)?]);
            }
        }
    }
    let left = (!after_defaults.is_empty()).then(|| top.with(Value::Table(after_defaults.into_iter().collect())));
    let entries = stacks.into_iter().map(|(key, stack)| merge(&stack, part.under(&key)).map(|node| (key, node)));
    Ok(top.with(Value::Table(entries.chain(left.map(|lists| Ok((APPEND.into(), lists)))).collect::<Result<_>>()?)))
}

/// Says whether an entry acts on the table that it stands in. An `append` that is no table is an ordinary key.
pub(crate) fn is_operator(key: &str, node: &Node) -> bool {
    key == REMOVE || (key == APPEND && matches!(node.value, Value::Table(_)))
}

/// Returns what a table's `append` adds, by the key of each list.
pub(crate) fn appended_by(table: &Node) -> &[(Text, Node)] {
    table.get(APPEND).map_or(&[], Node::entries)
}

/// Returns the list under `key`, which may be absent, with more items after its own.
pub(crate) fn lengthened(key: &str, list: Option<&Node>, items: &Node) -> Result<Node> {
    let advise = |error: Diagnostic| error.help(format!("put the items in brackets: {APPEND}.{key} = [...]"));
    let added = Field::new(key, items).list().map_err(advise)?;
    let not_a_list = |_| {
        let error = items.origin.error(format!("`{key}` is not a list, so nothing can be appended to it"));
        error.help(format!("set `{key}` itself, outside `{APPEND}`"))
    };
    let own = list.map(|list| Field::new(key, list).list().map_err(not_a_list)).transpose()?;
    Ok(items.with(Value::List(own.into_iter().flatten().chain(added).map(|item| item.node.clone()).collect())))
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

fn has_operator(node: &Node) -> bool {
    node.entries().iter().any(|(key, inner)| is_operator(key, inner) || has_operator(inner))
}
