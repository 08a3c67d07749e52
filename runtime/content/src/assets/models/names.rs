//! Giving each of a model's nodes and animations a name of its own.

use rustc_hash::FxHashSet;

use crate::diagnostic::name::Text;

#[derive(Default)]
pub(super) struct UniqueNames(FxHashSet<Text>);

impl UniqueNames {
    /// Returns `name` if it is free, and otherwise adds the thing's number to it. One with no name starts with `noun`.
    pub fn claim(&mut self, name: &str, noun: &str, number: usize) -> Text {
        let mut name: Text = if name.is_empty() { format!("{noun}{number}").into() } else { name.into() };
        while !self.0.insert(name.clone()) {
            name = format!("{name}{number}").into();
        }
        name
    }
}
