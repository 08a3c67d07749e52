//! The files under `data/`, with their patches.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::Content;
use crate::data::csv_file::{self, key_of};
use crate::data::merge::{REMOVE, appended_by, is_operator, lengthened, removed_by};
use crate::data::tree::{Node, Value};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::{Result, suggest};
use crate::files::kind::FileKind;

impl Content {
    pub fn data(&self, name: &Name) -> Result<Node> {
        let file = self.file(FileKind::Data, name)?;
        let (source, mut tree) = (file.source()?, file.tree()?);
        for patch in self.patches.of(&source) {
            tree = match (patch.tree()?, file.ending()) {
                (patch @ Node { value: Value::Table(_), .. }, "csv") => {
                    with_rows(&tree, &csv_file::read(&source)?.0, &patch)?
                }
                (patch, _) => patched(Some(&tree), &patch)?,
            };
        }
        Ok(tree)
    }
}

/// Tables merge to any depth, and anything else is replaced. Only in a patch do `remove` and `append` act: in the
/// file itself they are keys like any other.
fn patched(original: Option<&Node>, patch: &Node) -> Result<Node> {
    let Value::Table(changes) = &patch.value else { return Ok(patch.clone()) };
    if original.is_some_and(|original| matches!(original.value, Value::List(_))) && !changes.is_empty() {
        return Err(patch
            .origin
            .error("the patch has a table where the file has a list")
            .help("give the whole new list, or add to it with `append` in the table that holds it"));
    }
    let mut entries: IndexMap<Text, Node> = original.iter().flat_map(|it| it.entries()).cloned().collect();
    removed_by(patch)?.iter().for_each(|key| drop(entries.swap_remove(key)));
    for (key, change) in changes.iter().filter(|(key, change)| !is_operator(key, change)) {
        entries.insert(key.clone(), patched(entries.get(key), change)?);
    }
    for (key, items) in appended_by(patch) {
        entries.insert(key.clone(), lengthened(key, entries.get(key), items)?);
    }
    Ok(patch.with(Value::Table(entries.into_iter().collect())))
}

/// Changes the rows whose first cells are a patch's keys, and adds a row for each other key.
fn with_rows(list: &Node, first_column: &Text, patch: &Node) -> Result<Node> {
    let Value::List(rows) = &list.value else { return Ok(list.clone()) };
    let (removed, key) = (removed_by(patch)?, |row: &Node| row.get(first_column).and_then(key_of));
    let changes: IndexMap<_, _> = patch.entries().iter().filter(|(key, _)| **key != *REMOVE).cloned().collect();
    if let Some((key, change)) = changes.iter().find(|(_, change)| !matches!(change.value, Value::Table(_))) {
        let help = format!("put the cells of each row in a table that is named by its `{first_column}`");
        let known = suggest(key, rows.iter().filter_map(|row| row.get(first_column).and_then(key_of)));
        return Err(change.origin.error(format!("`{key}` is not a row")).help(format!("{help}; {known}")));
    }
    let (mut result, mut found) = (Vec::new(), BTreeSet::new());
    for row in rows.iter().filter(|row| key(row).is_none_or(|key| !removed.contains(&key))) {
        let change = key(row).and_then(|key| changes.get_key_value(&key)).map(|(key, change)| {
            found.insert(key.clone());
            change
        });
        result.push(change.map_or_else(|| Ok(row.clone()), |change| patched(Some(row), change))?);
    }
    for (key, change) in changes.into_iter().filter(|(key, _)| !found.contains(key)) {
        let first_cell = (first_column.clone(), change.with(Value::String(key)));
        result.push(patched(Some(&change.with(Value::Table([first_cell].into()))), &change)?);
    }
    Ok(list.with(Value::List(result.into())))
}
