//! Names and tags, and finding objects by them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Object, World};

struct Name {
    text: Arc<str>,
    rank: u64,
}

struct Tags(SmallVec<[Arc<str>; 1]>);

/// The living bearers of each label, by rank.
#[derive(Default)]
struct Bearers(FxHashMap<Arc<str>, BTreeMap<u64, Object>>);

impl Bearers {
    fn add(&mut self, label: &Arc<str>, rank: u64, object: Object) {
        self.0.entry(label.clone()).or_default().insert(rank, object);
    }

    fn remove(&mut self, label: &str, rank: u64) {
        if let Some(bearers) = self.0.get_mut(label) {
            bearers.remove(&rank);
            if bearers.is_empty() {
                self.0.remove(label);
            }
        }
    }

    fn of(&self, label: &str) -> impl Iterator<Item = Object> + use<'_> {
        self.0.get(label).into_iter().flat_map(|bearers| bearers.values().copied())
    }
}

#[derive(Default)]
pub(crate) struct Labels {
    names: Bearers,
    tags: Bearers,
}

impl World {
    pub fn name(&self, object: Object) -> Option<Arc<str>> {
        self.entities.get::<&Name>(object.entity()).ok().map(|name| name.text.clone())
    }

    /// The living objects of that name: those made without a parent first, then oldest first.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Object> + use<'_> {
        self.labels.names.of(name)
    }

    /// The names that living objects bear, sorted.
    pub fn names(&self) -> Vec<Arc<str>> {
        let mut names: Vec<_> = self.labels.names.0.keys().cloned().collect();
        names.sort_unstable();
        names
    }

    /// The nearest descendant of that name.
    pub fn find_child(&self, root: Object, name: &str) -> Option<Object> {
        let is_it =
            |object: &Object| self.entities.get::<&Name>(object.entity()).is_ok_and(|found| *found.text == *name);
        self.children(root).iter().copied().find(is_it).or_else(|| self.subtree(root).skip(1).find(is_it))
    }

    /// The living objects with that tag, oldest first.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = Object> + use<'_> {
        self.labels.tags.of(tag)
    }

    pub fn has_tag(&self, object: Object, tag: &str) -> bool {
        self.entities.get::<&Tags>(object.entity()).is_ok_and(|tags| tags.0.iter().any(|held| **held == *tag))
    }

    pub fn add_tag(&mut self, object: Object, tag: Arc<str>) {
        if self.has_tag(object, &tag) {
            return;
        }
        if self.nodes[object].alive {
            self.labels.tags.add(&tag, self.nodes[object].serial, object);
        }
        match self.component_mut::<Tags>(object) {
            Some(tags) => tags.0.push(tag),
            None => self.set_component(object, Some(Tags(SmallVec::from_buf([tag])))),
        }
    }

    pub fn remove_tag(&mut self, object: Object, tag: &str) {
        self.labels.tags.remove(tag, self.nodes[object].serial);
        if let Some(tags) = self.component_mut::<Tags>(object) {
            tags.0.retain(|held| **held != *tag);
        }
    }

    /// The object must be alive.
    pub fn set_name(&mut self, object: Object, text: Arc<str>) {
        if let Ok(old) = self.entities.query_one_mut::<&Name>(object.entity()) {
            self.labels.names.remove(&old.text, old.rank);
        }
        let node = &self.nodes[object];
        let rank = u64::from(node.parent.is_some()) << 63 | node.serial;
        self.labels.names.add(&text, rank, object);
        self.set_component(object, Some(Name { text, rank }));
    }

    /// Keeps searches from finding the object, which keeps its labels.
    pub(crate) fn unlist(&mut self, object: Object) {
        let Ok((name, tags)) = self.entities.query_one_mut::<(Option<&Name>, Option<&Tags>)>(object.entity()) else {
            return;
        };
        if let Some(name) = name {
            self.labels.names.remove(&name.text, name.rank);
        }
        for tag in tags.iter().flat_map(|tags| &tags.0) {
            self.labels.tags.remove(tag, self.nodes[object].serial);
        }
    }
}
