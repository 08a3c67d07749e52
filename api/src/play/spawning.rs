//! Making objects with their behaviours, and destroying them.

use std::rc::Rc;

use orrery_content::{Assembler, Blueprint, Diagnostic, Name, ObjectChange, Result, Text};
use orrery_sim::{MAX_OBJECTS, Object, World};

use super::contacts::Contacts;
use super::events::Events;
use super::instances::{Instance, Instances};
use super::lifecycle::Lifecycle;
use super::scene_state::{SceneState, SpawnSource, SpawnedObject};
use super::state::Shared;
use super::validation::Validator;
use crate::packs::Packs;
use crate::vm::Vm;

/// The most objects that `onDestroy` handlers may destroy in one tick. Any more wait for the next, so a chain cannot
/// hang the game.
const MAX_CHAINED_REMOVALS: usize = 100_000;

/// Makes objects with their behaviours, and destroys them.
pub(crate) struct Spawner {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) world: Shared<World>,
    pub(super) instances: Rc<Instances>,
    pub(super) scene_state: Shared<SceneState>,
    pub(super) events: Rc<Events>,
    pub(super) contacts: Rc<Contacts>,
    pub(super) lifecycle: Rc<Lifecycle>,
    pub(super) validator: Rc<Validator>,
}

impl Spawner {
    /// Makes all of it, or with an error none of it.
    pub fn spawn(&self, source: SpawnSource, name: Option<Text>) -> Result<Object> {
        let (object, instances) = self.make(source, name)?;
        self.lifecycle.initialise(instances);
        Ok(object)
    }

    /// Does as [`Spawner::spawn`], but leaves the instances' `onInit` to the caller.
    pub fn make(&self, source: SpawnSource, name: Option<Text>) -> Result<(Object, Vec<Rc<Instance>>)> {
        let maker = self.vm.running_pack();
        if maker.is_some_and(|pack| !self.scene_state.borrow().quota.allows(pack, MAX_OBJECTS)) {
            let error = Diagnostic::error("the pack has made too many objects: it may have 400,000 at once");
            return Err(error.help(orrery_sim::WorldError::TooManyObjects.help()));
        }
        let blueprint = match &source {
            SpawnSource::Prefab(name) => self.prefab(name)?,
            SpawnSource::Description(description) => {
                let content = self.packs.content();
                let blueprint = self.vm.untimed_if_decoding(&content, || content.describe(description))?;
                self.validator.check_properties(&content, &blueprint)?;
                blueprint
            }
        };
        self.packs.content().note_deleted_parts(&blueprint);
        let (built, instances) =
            self.assemble(|assembler| assembler.create(name.or(blueprint.name.clone()), &blueprint, None))?;
        let object = built.object;
        if let Some(pack) = maker {
            let scene_state = &mut *self.scene_state.borrow_mut();
            for part in self.world.borrow().objects.subtree(object) {
                scene_state.spawned_by.insert(part, pack);
                scene_state.quota.take(pack);
            }
        }
        if blueprint.any(&|part| !part.prefabs.is_empty()) {
            self.scene_state.borrow_mut().spawned.insert(object, SpawnedObject { source, built });
        }
        Ok((object, instances))
    }

    /// Makes new objects and attaches their behaviours, which must have been loaded. No script runs.
    pub fn assemble<T>(&self, make: impl FnOnce(&mut Assembler) -> Result<T>) -> Result<(T, Vec<Rc<Instance>>)> {
        let (content, mut world) = (self.packs.content(), self.world.borrow_mut());
        let mut assembler = Assembler::new(&mut world, &content);
        let (built, made) = (make(&mut assembler), assembler.made);
        let linked = built.and_then(|built| Assembler::link(&mut world, &made, &[]).map(|()| built));
        drop(world);
        let prepared = linked.and_then(|built| {
            let attachments =
                made.iter().flat_map(|made| made.after.behaviours.iter().map(move |attachment| (made, attachment)));
            let prepared = attachments.map(|(ObjectChange { object, root, .. }, it)| {
                self.lifecycle.prepare(*object, *root, &it.behaviour, &it.given)
            });
            Ok((built, prepared.collect::<Result<Vec<_>>>()?))
        });
        let (built, prepared) = prepared.inspect_err(|_| Assembler::discard(&mut self.world.borrow_mut(), &made))?;
        Ok((built, prepared.into_iter().map(|prepared| self.instances.attach(prepared)).collect()))
    }

    fn prefab(&self, name: &Name) -> Result<Rc<Blueprint>> {
        if let Some(blueprint) = self.scene_state.borrow().prefabs.get(name) {
            return Ok(blueprint.clone());
        }
        let content = self.packs.content();
        let blueprint = self.vm.untimed_if_decoding(&content, || content.prefab(name))?;
        self.validator.check_properties(&content, &blueprint)?;
        self.scene_state.borrow_mut().prefabs.insert(name.clone(), blueprint.clone());
        Ok(blueprint)
    }

    pub fn destroy(&self, root: Object) {
        let destroyed = self.end_objects(root);
        self.scene_state.borrow_mut().destroyed.extend(destroyed);
    }

    pub fn set_parent(&self, object: Object, parent: Option<Object>, keep_global: bool) -> Result<()> {
        self.world.borrow_mut().set_parent(object, parent, keep_global)?;
        if parent.is_some_and(|parent| !self.world.borrow().objects.is_alive(parent)) {
            self.destroy(object);
        }
        Ok(())
    }

    /// Runs the destroyed objects' `onDestroy` and delivers what those send, and only then ends their handles.
    pub fn remove_destroyed(&self) {
        let take = || std::mem::take(&mut self.scene_state.borrow_mut().destroyed);
        let mut leaving = take();
        let (first_batch, mut done) = (leaving.len(), 0);
        while done < leaving.len() {
            if done > first_batch + MAX_CHAINED_REMOVALS {
                // The rest may hang under those that are done, so all stay until the next tick.
                self.scene_state.borrow_mut().destroyed = leaving;
                return;
            }
            self.contacts.end_overlaps(&leaving[done..]);
            let mut instances: Vec<_> = leaving[done..].iter().flat_map(|&object| self.instances.on(object)).collect();
            instances.sort_unstable_by_key(|instance| instance.run_order());
            instances.iter().for_each(|instance| self.lifecycle.run_on_destroy(instance));
            self.events.deliver_sent();
            done = leaving.len();
            leaving.extend(take());
        }
        self.remove(&leaving);
    }

    /// Ends the life of an object, its descendants and all their instances.
    pub fn end_objects(&self, root: Object) -> Vec<Object> {
        let destroyed = self.world.borrow_mut().destroy(root);
        destroyed
            .iter()
            .flat_map(|&object| self.instances.on(object))
            .for_each(|instance| self.lifecycle.end(&instance));
        destroyed
    }

    pub fn remove(&self, destroyed: &[Object]) {
        for &object in destroyed {
            self.instances.forget(object);
            let scene_state = &mut *self.scene_state.borrow_mut();
            scene_state.spawned.remove(object);
            scene_state.shaped_by.remove(object);
            if let Some(pack) = scene_state.spawned_by.remove(object) {
                scene_state.quota.give_back(pack);
            }
        }
        self.world.borrow_mut().remove(destroyed);
    }
}
