//! The objects of a world: their handles, components, names, tags, parents and transforms.
//!
//! This folder may use `math` and `error`. The folders above it add methods to [`Objects`] for their own components.

pub(crate) mod center;
pub(crate) mod handle;
pub(crate) mod labels;
pub(crate) mod nodes;
mod parents;
pub(crate) mod spaces;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::handle::{MAX_SLOTS, Object};
use self::labels::Labels;
use self::nodes::TransformNodes;
use crate::error::{MAX_OBJECTS, Result, WorldError};
use crate::math::transform::Transform;

/// Every object of a world, with its components.
///
/// Check a handle that comes from outside with [`Objects::contains`]. The other methods trust their handles.
#[derive(Default, Serialize, Deserialize)]
pub struct Objects {
    #[serde(skip)]
    pub(crate) entities: hecs::World,
    pub(crate) nodes: TransformNodes,
    #[serde(skip)]
    labels: Labels,
    /// The objects whose orbits start afresh in the next step, from wherever they are by then.
    pub(crate) orbits_to_measure: Vec<Object>,
    /// How many times orbits and sphere locks have been applied. See `Following::pass`.
    pub(crate) follower_passes: u32,
    /// The clips that ended in the last step, each with the object that played it.
    pub(crate) ended_clips: Vec<(Object, Arc<str>)>,
    created: u64,
    #[serde(skip)]
    living: usize,
    /// How many slots have used up their generations. Each is held by an entity with no components.
    #[serde(skip)]
    retired_slots: usize,
}

impl Objects {
    /// Makes an object. `local` is relative to `parent`, which must be alive.
    pub fn spawn(&mut self, name: Option<Arc<str>>, local: Transform, parent: Option<Object>) -> Result<Object> {
        let slots_in_use = self.entities.len() as usize;
        if slots_in_use - self.retired_slots >= MAX_OBJECTS || slots_in_use == MAX_SLOTS {
            return Err(WorldError::TooManyObjects);
        }
        if !local.in_range() || parent.is_some_and(|parent| !self.frame(parent).child(&local).transform.in_range()) {
            return Err(WorldError::OutOfRange);
        }
        let object = Object::of(self.entities.spawn(()));
        self.created += 1;
        self.living += 1;
        self.nodes.insert(object, self.created, local, parent);
        if let Some(name) = name {
            self.set_name(object, name);
        }
        Ok(object)
    }

    /// Returns whether the handle still works.
    #[inline]
    pub fn contains(&self, object: Object) -> bool {
        self.nodes.contains(object)
    }

    /// Does as [`Self::contains`], for one of a list that is being gone through.
    #[inline(always)]
    pub fn contains_in_batch(&self, object: Object) -> bool {
        self.nodes.get_in_batch(object).is_some()
    }

    /// Takes any handle.
    pub fn is_alive(&self, object: Object) -> bool {
        self.contains(object) && self.nodes[object].alive
    }

    /// Marks a living or destroyed object and its descendants as destroyed, and returns those that were alive.
    pub(crate) fn destroy(&mut self, root: Object) -> Vec<Object> {
        if self.nodes[root].alive {
            self.leave_parent(root);
        }
        let mut ended = self.nodes.subtree(root).into_vec();
        ended.retain(|&object| self.nodes[object].alive);
        for &object in &ended {
            self.nodes[object].alive = false;
            self.remove_from_searches(object);
        }
        self.living -= ended.len();
        ended
    }

    /// Ends the handle of a destroyed object, and drops its components.
    pub(crate) fn remove(&mut self, object: Object) {
        self.nodes.remove(object);
        if object.is_last_in_slot() {
            self.entities.spawn_at(object.entity(), ());
            self.retired_slots += 1;
        } else {
            self.entities.despawn(object.entity()).ok();
        }
    }

    /// Returns how many objects are alive.
    pub fn count(&self) -> usize {
        self.living
    }

    /// Returns the living objects, oldest first.
    pub fn all(&self) -> Vec<Object> {
        self.created_after(0)
    }

    /// Returns each living object's serial number and local transform, in no particular order.
    pub fn transforms(&self) -> impl Iterator<Item = (u64, Transform)> {
        self.nodes
            .objects()
            .map(|object| &self.nodes[object])
            .filter(|node| node.alive)
            .map(|node| (node.serial, node.local))
    }

    /// Returns how many objects have ever been made.
    pub fn created(&self) -> u64 {
        self.created
    }

    /// Returns the living objects that were made after the first `count`, oldest first.
    pub fn created_after(&self, count: u64) -> Vec<Object> {
        let all = (count < self.created).then(|| self.nodes.objects()).into_iter().flatten();
        let mut objects: Vec<_> = all.filter(|&it| self.nodes[it].alive && self.serial(it) > count).collect();
        objects.sort_unstable_by_key(|&object| self.serial(object));
        objects
    }

    /// Returns an object's serial number: its place in the order of creation, from 1.
    pub fn serial(&self, object: Object) -> u64 {
        self.nodes[object].serial
    }

    /// Brings every global transform up to date, as drawing needs them.
    pub fn update_transforms(&mut self) {
        self.nodes.settle();
    }

    /// Makes the entities of objects that have just been read, with no components yet. `free` are the handles that
    /// will be given out next. Returns None if the objects are not sound.
    pub(crate) fn restore(&mut self, free: &[Object]) -> Option<()> {
        self.nodes.restore()?;
        let mut is_free = vec![false; self.nodes.slot_count()];
        for &object in free {
            let is_twice = std::mem::replace(is_free.get_mut(object.index())?, true);
            (!is_twice && self.nodes.object_in(object.index() as u32).is_none()).then_some(())?;
        }
        for slot in (0..is_free.len()).filter(|&slot| !is_free[slot]) {
            let object = self.nodes.object_in(slot as u32);
            self.entities.spawn_at(object.unwrap_or(Object::last_in(slot)).entity(), ());
            self.retired_slots += usize::from(object.is_none());
            self.living += usize::from(object.is_some_and(|object| self.nodes[object].alive));
        }
        self.entities.set_freelist(&free.iter().map(|object| object.entity()).collect::<Vec<_>>());
        (is_free.len() <= MAX_SLOTS && self.created < 1 << 62).then_some(())
    }

    /// Returns how many slots have ever held an object.
    pub fn slot_count(&self) -> usize {
        self.nodes.slot_count()
    }

    pub(crate) fn component<T: hecs::Component + Copy>(&self, object: Object) -> Option<T> {
        self.entities.get::<&T>(object.entity()).ok().map(|component| *component)
    }

    pub(crate) fn component_mut<T: hecs::Component>(&mut self, object: Object) -> Option<&mut T> {
        self.entities.query_one_mut::<&mut T>(object.entity()).ok()
    }

    pub(crate) fn set_component<T: hecs::Component>(&mut self, object: Object, component: Option<T>) {
        // Both fail only where there is nothing to change.
        match component {
            Some(component) => drop(self.entities.insert_one(object.entity(), component)),
            None => drop(self.entities.remove_one::<T>(object.entity())),
        }
    }
}
