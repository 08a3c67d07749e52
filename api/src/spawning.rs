//! Making objects with their behaviours, and destroying them.

use std::rc::Rc;

use orrery_content::{Assembly, Blueprint, Built, Content, Diagnostic, Made, Name, Node, Result, Text};
use orrery_sim::{MAX_OBJECTS, Object};

use crate::Game;
use crate::instances::Instance;

/// Of objects that `onDestroy` handlers destroy in one tick. Any more wait for the next, so a chain cannot hang the game.
const MAX_CHAINED_REMOVALS: usize = 100_000;

/// What an object was spawned from.
#[derive(Clone)]
pub(crate) enum Recipe {
    Prefab(Name),
    Description(Rc<Node>),
}

/// An object that was spawned from data which a save may change.
pub(crate) struct Spawned {
    pub recipe: Recipe,
    pub built: Built,
}

impl Game {
    /// Makes all of it, or with an error none of it.
    pub(crate) fn spawn(&self, recipe: Recipe, name: Option<Text>) -> Result<Object> {
        let maker = self.vm.running_pack();
        if maker.is_some_and(|pack| !self.stage.borrow().quota.allows(pack, MAX_OBJECTS)) {
            let error = Diagnostic::error("the pack has made too many objects: it may have 400,000 at once");
            return Err(error.help(orrery_sim::Error::TooManyObjects.help()));
        }
        let blueprint = match &recipe {
            Recipe::Prefab(name) => self.prefab(name)?,
            Recipe::Description(description) => {
                let content = self.content();
                let blueprint = content.describe(description)?;
                self.check_properties(&content, &blueprint)?;
                blueprint
            }
        };
        if self.content.borrow().has_deleted_files() {
            self.note_deleted_parts(&blueprint);
        }
        let (built, instances) =
            self.assemble(|assembly| assembly.create(name.or(blueprint.name.clone()), &blueprint, None))?;
        let object = built.object;
        if let Some(pack) = maker {
            let stage = &mut *self.stage.borrow_mut();
            for part in self.world.borrow().subtree(object) {
                stage.makers.insert(part, pack);
                stage.quota.take(pack);
            }
        }
        if blueprint.any(&|part| !part.prefabs.is_empty()) {
            self.stage.borrow_mut().spawned.insert(object, Spawned { recipe, built });
        }
        self.initialise(instances);
        Ok(object)
    }

    /// Makes new objects and attaches their behaviours, which must have been loaded. No script runs.
    pub(crate) fn assemble<T>(&self, make: impl FnOnce(&mut Assembly) -> Result<T>) -> Result<(T, Vec<Rc<Instance>>)> {
        let (content, mut world) = (self.content(), self.world.borrow_mut());
        let mut assembly = Assembly::new(&mut world, &content);
        let (built, made) = (make(&mut assembly), assembly.made);
        let linked = built.and_then(|built| Assembly::link(&mut world, &made, &[]).map(|()| built));
        drop(world);
        let prepared = linked.and_then(|built| {
            let attachments =
                made.iter().flat_map(|made| made.after.behaviours.iter().map(move |attachment| (made, attachment)));
            let prepared = attachments
                .map(|(Made { object, root, .. }, it)| self.prepare(*object, *root, &it.behaviour, &it.given));
            Ok((built, prepared.collect::<Result<Vec<_>>>()?))
        });
        let (built, prepared) = prepared.inspect_err(|_| Assembly::discard(&mut self.world.borrow_mut(), &made))?;
        Ok((built, prepared.into_iter().map(|prepared| self.attach(prepared)).collect()))
    }

    /// Loads the behaviours that a blueprint names, and checks what it gives them.
    pub(crate) fn check_properties(&self, content: &Content, blueprint: &Blueprint) -> Result<()> {
        blueprint.try_each(&mut |part| {
            part.behaviours.iter().try_for_each(|attachment| {
                let behaviour =
                    self.behaviour(&attachment.behaviour).map_err(|error| attachment.given.origin.blame(error))?;
                behaviour.definition().schema.check(content, &attachment.behaviour, &attachment.given)
            })
        })
    }

    pub(crate) fn prefab(&self, name: &Name) -> Result<Rc<Blueprint>> {
        if let Some(blueprint) = self.stage.borrow().prefabs.get(name) {
            return Ok(blueprint.clone());
        }
        let content = self.content();
        let blueprint = content.prefab(name)?;
        self.check_properties(&content, &blueprint)?;
        self.stage.borrow_mut().prefabs.insert(name.clone(), blueprint.clone());
        Ok(blueprint)
    }

    pub(crate) fn destroy(&self, root: Object) {
        let destroyed = self.end_objects(root);
        self.stage.borrow_mut().destroyed.extend(destroyed);
    }

    pub(crate) fn set_parent(&self, object: Object, parent: Option<Object>, keep_global: bool) -> Result<()> {
        self.world.borrow_mut().set_parent(object, parent, keep_global)?;
        if parent.is_some_and(|parent| !self.world.borrow().is_alive(parent)) {
            self.destroy(object);
        }
        Ok(())
    }

    /// Runs the destroyed objects' `onDestroy` and delivers what those send, and only then ends their handles.
    pub(crate) fn remove_destroyed(&self) {
        let take = || std::mem::take(&mut self.stage.borrow_mut().destroyed);
        let mut leaving = take();
        let (first_batch, mut done) = (leaving.len(), 0);
        while done < leaving.len() {
            if done > first_batch + MAX_CHAINED_REMOVALS {
                // The rest may hang under those that are done, so all stay until the next tick.
                self.stage.borrow_mut().destroyed = leaving;
                return;
            }
            self.end_overlaps(&leaving[done..]);
            let mut instances: Vec<_> = leaving[done..].iter().flat_map(|&object| self.instances_on(object)).collect();
            instances.sort_unstable_by_key(|instance| instance.turn());
            instances.iter().for_each(|instance| self.say_goodbye(instance));
            self.deliver_sent();
            done = leaving.len();
            leaving.extend(take());
        }
        self.remove(&leaving);
    }

    /// Ends the life of an object, its descendants and all their instances.
    pub(crate) fn end_objects(&self, root: Object) -> Vec<Object> {
        let destroyed = self.world.borrow_mut().destroy(root);
        destroyed.iter().flat_map(|&object| self.instances_on(object)).for_each(|instance| self.end(&instance));
        destroyed
    }

    pub(crate) fn remove(&self, destroyed: &[Object]) {
        for &object in destroyed {
            self.forget_instances(object);
            let stage = &mut *self.stage.borrow_mut();
            stage.spawned.remove(object);
            stage.shapers.remove(object);
            stage.makers.remove(object).into_iter().for_each(|pack| stage.quota.give_back(pack));
        }
        self.world.borrow_mut().remove(destroyed);
    }
}
