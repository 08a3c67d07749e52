//! Checking prefabs and scenes before any of their objects is made.

use std::collections::BTreeSet;
use std::rc::Rc;

use orrery_content::{
    Assembler, Blueprint, Content, Name, Node, ObjectChange, Result, Scene, Text, Value, find_object,
};
use orrery_sim::{Transform, World};

use super::behaviours::Behaviours;
use super::scene_state::SceneState;
use super::state::Shared;
use crate::scripts::Scripts;

/// Finds the mistakes in a prefab or a scene that show only once it is made, without touching the world.
pub(crate) struct Validator {
    pub(super) scripts: Rc<Scripts>,
    pub(super) world: Shared<World>,
    pub(super) behaviours: Rc<Behaviours>,
    pub(super) scene_state: Shared<SceneState>,
}

impl Validator {
    /// Loads the behaviours that a blueprint names, and checks what it gives them.
    pub fn check_properties(&self, content: &Content, blueprint: &Blueprint) -> Result<()> {
        blueprint.try_each(&mut |part| {
            part.behaviours.iter().try_for_each(|attachment| {
                let behaviour = self
                    .behaviours
                    .load(&self.scripts, &attachment.behaviour)
                    .map_err(|error| attachment.given.origin.blame(error))?;
                behaviour.definition().schema.check(content, &attachment.behaviour, &attachment.given)
            })
        })
    }

    /// Reads a prefab, and rehearses it. What it names outside itself is known only where it is spawned.
    pub fn checked_prefab(&self, content: &Content, name: &Name) -> Result<Rc<Blueprint>> {
        let blueprint = content.prefab(name)?;
        self.check_properties(content, &blueprint)?;
        let outside = self.references(&blueprint)?.iter().filter_map(name_in).cloned().collect();
        self.dry_run(content, outside, |assembler| {
            assembler.create(blueprint.name.clone(), &blueprint, None).map(drop)
        })?;
        Ok(blueprint)
    }

    /// Reads a scene, and rehearses it.
    pub fn checked_scene(&self, content: &Content, name: &Name, outside: Vec<Text>) -> Result<Scene> {
        let scene = content.scene(name)?;
        scene.objects.iter().try_for_each(|entry| self.check_properties(content, &entry.blueprint))?;
        self.dry_run(content, outside, |assembler| assembler.update_entries(&mut Vec::new(), &scene.objects, None))?;
        Ok(scene)
    }

    /// Returns the names that a scene can count on, even if the autoloads are yet to be spawned or have been destroyed.
    pub fn autoload_names(&self, content: &Content) -> Vec<Text> {
        let mut names = self.scene_state.borrow().lasting_names(&self.world.borrow());
        for (name, _) in content.autoloads() {
            names.push(name.bare().into());
            content.prefab(name).inspect(|blueprint| names.extend(blueprint.names())).ok();
        }
        // Such as those that an autoload or a test spawned: the scene's own objects come and go with its file.
        let own: BTreeSet<_> =
            self.scene_state.borrow().current.iter().flat_map(|running| running.scene.names()).collect();
        names.extend(self.world.borrow().objects.names().into_iter().filter(|name| !own.contains(name)));
        names
    }

    /// Returns each value in a blueprint or its descendants that names an object.
    pub fn references(&self, blueprint: &Blueprint) -> Result<Vec<Node>> {
        let mut found = Vec::new();
        blueprint.try_each(&mut |part| {
            found.extend(
                part.orbit
                    .iter()
                    .map(|key| &key.center)
                    .chain(part.sphere_lock.iter().map(|(center, _)| center))
                    .chain(part.joints.iter().flat_map(|key| &key.to))
                    .cloned(),
            );
            self.each_reference(part, &mut |node| {
                found.push(node.clone());
                Ok(())
            })
        })?;
        Ok(found)
    }

    /// Makes objects in a world of their own, where `outside` names stand for objects beyond them.
    fn dry_run(
        &self,
        content: &Content,
        outside: Vec<Text>,
        make: impl FnOnce(&mut Assembler) -> Result<()>,
    ) -> Result<()> {
        let mut world = World::default();
        for name in outside {
            world.objects.spawn(Some(name), Transform::IDENTITY, None)?;
        }
        let mut assembler = Assembler::new(&mut world, content);
        make(&mut assembler)?;
        let made = assembler.made;
        Assembler::link(&mut world, &made, &[])?;
        made.iter().try_for_each(|ObjectChange { object, root, after, .. }| {
            self.each_reference(after, &mut |node| find_object(&world, node, *object, *root).map(drop))
        })
    }

    /// Visits each name of an object in the properties that a blueprint's own behaviours get.
    fn each_reference(
        &self,
        blueprint: &Blueprint,
        visit: &mut impl FnMut(&orrery_content::Node) -> Result<()>,
    ) -> Result<()> {
        for attachment in &blueprint.behaviours {
            for property in &self.behaviours.load(&self.scripts, &attachment.behaviour)?.definition().schema.properties
            {
                let visited =
                    property.value_in(&attachment.given).map_or(Ok(()), |node| node.try_each_reference(visit));
                visited.map_err(|error| attachment.given.origin.blame(error))?;
            }
        }
        Ok(())
    }
}

/// Returns the name of the object that a value refers to, if it is a reference.
pub(crate) fn name_in(node: &Node) -> Option<&Text> {
    if let Value::Reference(name) = &node.value { Some(name) } else { None }
}
