//! Names and tags, and finding objects by them.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Objects;
use super::handle::Object;

/// A search for a descendant that looks at more objects than this is worth remembering.
const LONG_SEARCH: usize = 64;
const MAX_SEARCHES_KEPT: usize = 10_000;

#[derive(Serialize, Deserialize)]
pub(crate) struct ObjectName {
    text: Arc<str>,
    rank: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Tags(SmallVec<[Arc<str>; 1]>);

/// The living holders of each label, by rank.
#[derive(Default)]
struct LabelIndex(FxHashMap<Arc<str>, BTreeMap<u64, Object>>);

impl LabelIndex {
    fn add(&mut self, label: &Arc<str>, rank: u64, object: Object) {
        self.0.entry(label.clone()).or_default().insert(rank, object);
    }

    fn remove(&mut self, label: &str, rank: u64) {
        if let Some(labelled) = self.0.get_mut(label) {
            labelled.remove(&rank);
            if labelled.is_empty() {
                self.0.remove(label);
            }
        }
    }

    fn of(&self, label: &str) -> impl Iterator<Item = Object> + use<'_> {
        self.0.get(label).into_iter().flat_map(|labelled| labelled.values().copied())
    }
}

/// An ancestor, and the name that is looked for under it.
type ChildSearch = (Object, Arc<str>);

#[derive(Default)]
pub(crate) struct Labels {
    names: LabelIndex,
    tags: LabelIndex,
    /// What the long searches for a descendant have found, until a name or a parent changes.
    searches: RefCell<FxHashMap<ChildSearch, Option<Object>>>,
}

impl Labels {
    #[inline]
    pub fn forget_searches(&mut self) {
        if !self.searches.get_mut().is_empty() {
            self.searches.take();
        }
    }
}

impl Objects {
    pub fn name(&self, object: Object) -> Option<Arc<str>> {
        self.entities.get::<&ObjectName>(object.entity()).ok().map(|name| name.text.clone())
    }

    /// Returns the living objects of that name: those made without a parent first, then oldest first.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Object> + use<'_> {
        self.labels.names.of(name)
    }

    /// Returns the names that living objects bear, sorted.
    pub fn names(&self) -> Vec<Arc<str>> {
        let mut names: Vec<_> = self.labels.names.0.keys().cloned().collect();
        names.sort_unstable();
        names
    }

    /// Returns the nearest descendant of that name. Of several as near, it is the first in the order of children.
    ///
    /// It looks down from `root` and up from each holder of the name by turns, so that it is quick unless the family
    /// and the holders are both many.
    pub fn find_child(&self, root: Object, name: &str) -> Option<Object> {
        let key = || (root, Arc::from(name));
        let searches = &self.labels.searches;
        if let Some(&known) = Some(searches.borrow()).filter(|it| !it.is_empty()).as_ref().and_then(|it| it.get(&key()))
        {
            return known;
        }
        let is_it =
            |object: &Object| self.entities.get::<&ObjectName>(object.entity()).is_ok_and(|found| *found.text == *name);
        let (mut family, mut families) = (self.children(root), VecDeque::new());
        let mut labelled = self.named(name);
        let (mut nearest, mut steps) = (None::<(usize, Vec<u32>, Object)>, 0);
        let found = loop {
            steps += 1;
            match family.next() {
                Some(child) if is_it(&child) => break Some(child),
                Some(child) => families.extend(Some(child).filter(|&child| self.nodes[child].has_children())),
                None => match families.pop_front() {
                    Some(parent) => family = self.children(parent),
                    None => break None,
                },
            }
            // A destroyed object's descendants are no longer among the holders.
            if steps > 8 && self.nodes[root].alive {
                let Some(candidate) = labelled.next() else { break nearest.map(|(.., candidate)| candidate) };
                let path = self.path_from(root, candidate).map(|path| (path.len(), path, candidate));
                nearest = nearest.into_iter().chain(path).min_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
            }
        };
        if steps > LONG_SEARCH && searches.borrow().len() < MAX_SEARCHES_KEPT {
            searches.borrow_mut().insert(key(), found);
        }
        found
    }

    /// Returns the place among its siblings of each object on the way down to a descendant. None if it is no
    /// descendant.
    fn path_from(&self, root: Object, descendant: Object) -> Option<Vec<u32>> {
        let depth = self.nodes.ancestry(descendant).position(|object| object == root).filter(|&depth| depth > 0)?;
        let mut path: Vec<_> =
            self.nodes.ancestry(descendant).take(depth).map(|object| self.nodes[object].place).collect();
        path.reverse();
        Some(path)
    }

    /// Returns the living objects with that tag, oldest first.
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

    /// Names an object, which must be alive.
    pub fn set_name(&mut self, object: Object, text: Arc<str>) {
        if let Ok(old) = self.entities.query_one_mut::<&ObjectName>(object.entity()) {
            self.labels.names.remove(&old.text, old.rank);
        }
        let node = &self.nodes[object];
        let rank = u64::from(node.parent.is_some()) << 63 | node.serial;
        self.labels.names.add(&text, rank, object);
        self.labels.forget_searches();
        self.set_component(object, Some(ObjectName { text, rank }));
    }

    /// Lets searches find the living objects, after their components have been restored.
    pub(crate) fn index_labels(&mut self) {
        for (entity, name, tags) in self.entities.query_mut::<(hecs::Entity, Option<&ObjectName>, Option<&Tags>)>() {
            let object = Object::of(entity);
            if !self.nodes.contains(object) || !self.nodes[object].alive {
                continue;
            }
            if let Some(name) = name {
                self.labels.names.add(&name.text, name.rank, object);
            }
            for tag in tags.iter().flat_map(|tags| &tags.0) {
                self.labels.tags.add(tag, self.nodes[object].serial, object);
            }
        }
    }

    /// Keeps searches from finding the object, which keeps its labels.
    pub(crate) fn remove_from_searches(&mut self, object: Object) {
        let Ok((name, tags)) = self.entities.query_one_mut::<(Option<&ObjectName>, Option<&Tags>)>(object.entity())
        else {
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
