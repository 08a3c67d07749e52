//! The packs of a running game, as they now stand.

use std::cell::RefCell;
use std::rc::Rc;

use orrery_content::{Content, Text};
use serde::{Deserialize, Serialize};

/// A pack's number, which stays the same for as long as the game runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PackId(pub usize);

pub(crate) struct Packs {
    /// A good save replaces the content whole, so nobody needs to hold a borrow of it.
    content: RefCell<Rc<Content>>,
    /// Each pack's name stands at the index of its [`PackId`].
    names: RefCell<indexmap::IndexSet<Text>>,
}

impl Packs {
    pub fn new(content: &Content) -> Self {
        count_work_of_mods(content);
        Self { content: RefCell::new(Rc::new(content.with_own_problems())), names: RefCell::default() }
    }

    /// Returns the packs' files, with every good save so far.
    #[inline]
    pub fn content(&self) -> Rc<Content> {
        self.content.borrow().clone()
    }

    /// Puts other content in place, and returns what was there.
    pub fn replace(&self, content: Rc<Content>) -> Rc<Content> {
        count_work_of_mods(&content);
        self.content.replace(content)
    }

    /// Changes the content. Whoever holds it from an earlier call keeps the old version.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Content) -> T) -> T {
        change(Rc::make_mut(&mut self.content.borrow_mut()))
    }

    pub fn id_of(&self, name: &str) -> PackId {
        let mut names = self.names.borrow_mut();
        PackId(names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0))
    }

    /// Returns the names of all the packs that have had a number, in the order of those.
    pub fn names(&self) -> Vec<Text> {
        self.names.borrow().iter().cloned().collect()
    }

    pub fn name_of(&self, id: PackId) -> Text {
        self.names.borrow()[id.0].clone()
    }
}

/// A mod pays for the processor time of its physics, which can be counted only on the game's own thread.
fn count_work_of_mods(content: &Content) {
    if content.has_mods() {
        orrery_sim::cores::hand_nothing_over();
    }
}
