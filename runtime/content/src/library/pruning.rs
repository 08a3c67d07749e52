//! Reading on past a mistake in a data file, to find the next.

use std::rc::Rc;

use super::Content;
use super::patches::Patches;
use crate::data::tree::{Node, Value};
use crate::diagnostic::Location;
use crate::diagnostic::name::Text;
use crate::files::kind::FileKind;

impl Content {
    /// Takes out of a data file the keys that are on a line, and returns their names and those of all under them.
    pub fn prune(&mut self, at: &Location) -> Vec<Text> {
        let mut gone = Vec::new();
        let Some(pack) = self.packs.iter_mut().find(|pack| pack.name == at.source.pack) else { return gone };
        let path = at.source.path();
        if let Some((file, tree)) = pack.files.get(path).and_then(|file| Some((file, file.tree().ok()?))) {
            // A scene's objects stay, since others may name them.
            let spared = if matches!(FileKind::of(&pack.name, path), Some((FileKind::Scene, _))) { 2 } else { 0 };
            let file = Rc::new(file.with_tree(without(&tree, at.line, spared, &mut gone)));
            Rc::make_mut(&mut pack.files).insert(path.to_owned(), file);
            self.patches = Rc::new(Patches::gather(&self.packs));
        }
        gone
    }
}

fn without(table: &Node, line: Option<u32>, spared: usize, gone: &mut Vec<Text>) -> Node {
    let mut kept = Vec::new();
    for (key, node) in table.entries() {
        let is_table = matches!(node.value, Value::Table(_));
        let (before, is_on_line) = (gone.len(), node.origin.location().is_some_and(|at| at.line == line));
        let inner = if is_table { without(node, line, spared.saturating_sub(1), gone) } else { node.clone() };
        if is_on_line && gone.len() == before && !(is_table && spared > 0) {
            gone.push(key.clone());
            names_in(node, gone);
        } else {
            kept.push((key.clone(), inner));
        }
    }
    table.with(Value::Table(kept.into()))
}

fn names_in(node: &Node, names: &mut Vec<Text>) {
    for (key, inner) in node.entries() {
        names.push(key.clone());
        names_in(inner, names);
    }
}
