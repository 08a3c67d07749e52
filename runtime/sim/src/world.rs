use std::sync::Arc;

use glam::Vec3;

use crate::effects::Effects;
use crate::hud::Hud;
use crate::labels::Labels;
use crate::nodes::Nodes;
use crate::physics::Physics;
use crate::sounds::Sounds;
use crate::{Clock, Error, Input, InputState, Materials, Object, Post, Result, Sky, Transform};

pub const MAX_OBJECTS: usize = 500_000;
/// In m/s².
pub const DEFAULT_GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);

/// All the objects of a game.
///
/// An object is destroyed in two stages: [`World::destroy`] hides it from queries, and [`World::remove`]
/// ends its handle. Check a handle from outside with [`World::contains`]; other methods trust it.
pub struct World {
    pub(crate) entities: hecs::World,
    pub(crate) nodes: Nodes,
    pub(crate) labels: Labels,
    /// Orbits whose start is measured in the next step.
    pub(crate) unmeasured: Vec<Object>,
    pub(crate) follower_passes: u32,
    pub(crate) physics: Physics,
    pub(crate) chosen_camera: Option<Object>,
    created: u64,
    living: usize,
    pub clock: Clock,
    pub input: InputState,
    pub materials: Materials,
    pub sky: Sky,
    pub post: Post,
    pub effects: Effects,
    pub sounds: Sounds,
    pub hud: Hud,
    pub gravity: Vec3,
}

impl Default for World {
    fn default() -> Self {
        Self {
            entities: hecs::World::new(),
            nodes: Nodes::default(),
            labels: Labels::default(),
            unmeasured: Vec::new(),
            follower_passes: 0,
            physics: Physics::default(),
            chosen_camera: None,
            created: 0,
            living: 0,
            clock: Clock::default(),
            input: InputState::default(),
            materials: Materials::default(),
            sky: Sky::default(),
            post: Post::default(),
            effects: Effects::default(),
            sounds: Sounds::default(),
            hud: Hud::default(),
            gravity: DEFAULT_GRAVITY,
        }
    }
}

impl World {
    /// `local` is relative to `parent`, which must be alive.
    pub fn spawn(&mut self, name: Option<Arc<str>>, local: Transform, parent: Option<Object>) -> Result<Object> {
        if self.entities.len() as usize >= MAX_OBJECTS {
            return Err(Error::TooManyObjects);
        }
        if !local.in_range() || parent.is_some_and(|parent| !self.frame(parent).child(&local).transform.in_range()) {
            return Err(Error::OutOfRange);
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

    /// Whether the handle still works.
    #[inline]
    pub fn contains(&self, object: Object) -> bool {
        self.nodes.contains(object)
    }

    /// Takes any handle.
    pub fn is_alive(&self, object: Object) -> bool {
        self.contains(object) && self.nodes[object].alive
    }

    /// Ends the life of an object and its descendants, and returns those that were alive, parents first.
    /// The caller passes them to [`World::remove`] when it has finished with them. Takes any handle.
    pub fn destroy(&mut self, root: Object) -> Vec<Object> {
        if !self.contains(root) {
            return Vec::new();
        }
        if self.nodes[root].alive {
            self.leave_parent(root);
        }
        let mut ended = self.nodes.subtree(root).into_vec();
        ended.retain(|&object| self.nodes[object].alive);
        for &object in &ended {
            self.nodes[object].alive = false;
            self.unlist(object);
            self.drop_volumes(object);
        }
        self.living -= ended.len();
        ended
    }

    /// Ends the handles of destroyed objects. With each must come all that were destroyed under it.
    pub fn remove(&mut self, destroyed: &[Object]) {
        self.release_followers_of(destroyed);
        self.release_sounds();
        for &object in destroyed {
            if self.entities.despawn(object.entity()).is_ok() {
                self.drop_physics(object);
                self.nodes.remove(object);
            }
        }
    }

    /// How many are alive.
    pub fn object_count(&self) -> usize {
        self.living
    }

    /// The living objects, oldest first.
    pub fn objects(&self) -> Vec<Object> {
        self.created_after(0)
    }

    /// Each living object's own transform, with its place in the order of creation; in no order.
    pub fn transforms(&self) -> impl Iterator<Item = (u64, Transform)> {
        self.nodes
            .objects()
            .map(|object| &self.nodes[object])
            .filter(|node| node.alive)
            .map(|node| (node.serial, node.local))
    }

    /// How many have ever been made.
    pub fn created(&self) -> u64 {
        self.created
    }

    /// The living objects that were made after the first `count`, oldest first.
    pub fn created_after(&self, count: u64) -> Vec<Object> {
        let all = (count < self.created).then(|| self.nodes.objects()).into_iter().flatten();
        let mut objects: Vec<_> = all.filter(|&it| self.nodes[it].alive && self.serial(it) > count).collect();
        objects.sort_unstable_by_key(|&object| self.serial(object));
        objects
    }

    /// Its place in the order of creation, from 1.
    pub fn serial(&self, object: Object) -> u64 {
        self.nodes[object].serial
    }

    pub fn begin_tick(&mut self, input: Input) {
        self.clock.advance();
        self.input.advance(input);
        self.nodes.begin_tick(self.clock.ticks);
        self.start_sweeps();
        self.effects.lines.retain(|line| line.until >= self.clock.ticks);
        // What was started before the first tick is heard with it.
        if self.clock.ticks > 1 {
            self.sounds.forget_heard();
        }
    }

    /// Brings every global transform up to date, as drawing needs them.
    pub fn settle(&mut self) {
        self.nodes.settle();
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
