//! Autoloads, and changing from scene to scene.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use mlua::{IntoLuaMulti, MultiValue};
use orrery_content::{Assembly, Blueprint, Built, Content, Made, Name, Result, Scene, Text, find_object};
use orrery_sim::{Object, Transform, World};
use rustc_hash::FxHashSet;

use crate::Game;
use crate::by_object::ByObject;
use crate::events::{Audience, Event};
use crate::quota::Quota;
use crate::spawning::{Recipe, Spawned};
use crate::tick::for_loading;
use crate::vm::PackId;

/// What the objects in the world were made from.
#[derive(Default)]
pub(crate) struct Stage {
    /// Those that have been used, each as it last passed its checks.
    pub prefabs: BTreeMap<Name, Rc<Blueprint>>,
    pub spawned: ByObject<Spawned>,
    /// The pack whose script spawned each object, and how many each has.
    pub makers: ByObject<PackId>,
    pub quota: Quota,
    /// The pack whose script last set each object's sensor, collider or body.
    pub shapers: ByObject<PackId>,
    pub running: Option<Running>,
    /// What a script put in place of the scene's.
    pub sky: Option<orrery_content::Node>,
    pub next_scene: Option<Name>,
    /// Waiting for their removal.
    pub destroyed: Vec<Object>,
    /// None until they have been spawned.
    autoloads: Option<IndexMap<Name, Object>>,
}

pub(crate) struct Running {
    pub name: Name,
    pub scene: Rc<Scene>,
    pub built: Vec<(Text, Built)>,
}

impl Game {
    /// Spawns the autoloads if that is yet to be done, then changes scene. On an error the old scene plays on.
    pub(crate) fn enter(&self, name: Option<&Name>) -> Result<()> {
        self.spawn_autoloads()?;
        let Some(name) = name else {
            self.deliver_sent();
            return Ok(());
        };
        let scene = Rc::new(self.checked_scene(&self.content(), name, self.lasting_names())?);
        self.remove_destroyed();
        self.clear_scene();
        let mut built = Vec::new();
        let ((), instances) = self.assemble(|assembly| assembly.update_entries(&mut built, &scene.objects, None))?;
        {
            let mut world = self.world.borrow_mut();
            (world.gravity, world.sky, world.post) = (scene.gravity, scene.sky.clone(), scene.post.clone());
        }
        self.stage.borrow_mut().sky = None;
        self.stage.borrow_mut().running = Some(Running { name: name.clone(), scene, built });
        self.initialise(instances);
        self.tell_everyone("onSceneLoaded", self.scene_argument(name));
        Ok(())
    }

    pub(crate) fn change_scene(&self) {
        let next = self.stage.borrow_mut().next_scene.take();
        if let Some(Err(error)) =
            next.map(|name| self.vm.allowing(for_loading(&self.content()), || self.enter(Some(&name))))
        {
            self.report.borrow_mut().script_error(error);
        }
    }

    /// Reads a scene, and rehearses it.
    pub(crate) fn checked_scene(&self, content: &Content, name: &Name, outside: Vec<Text>) -> Result<Scene> {
        let scene = content.scene(name)?;
        scene.objects.iter().try_for_each(|entry| self.check_properties(content, &entry.blueprint))?;
        self.rehearse(content, outside, |assembly| assembly.update_entries(&mut Vec::new(), &scene.objects, None))?;
        Ok(scene)
    }

    /// Makes objects in a world of their own, where `outside` names stand for objects beyond them.
    pub(crate) fn rehearse(
        &self,
        content: &Content,
        outside: Vec<Text>,
        make: impl FnOnce(&mut Assembly) -> Result<()>,
    ) -> Result<()> {
        let mut world = World::default();
        for name in outside {
            world.spawn(Some(name), Transform::IDENTITY, None)?;
        }
        let mut assembly = Assembly::new(&mut world, content);
        make(&mut assembly)?;
        let made = assembly.made;
        Assembly::link(&mut world, &made, &[])?;
        made.iter().try_for_each(|Made { object, root, after, .. }| {
            self.each_reference(after, &mut |node| find_object(&world, node, *object, *root).map(drop))
        })
    }

    /// Visits each name of an object in the properties that a blueprint's own behaviours get.
    pub(crate) fn each_reference(
        &self,
        blueprint: &Blueprint,
        visit: &mut impl FnMut(&orrery_content::Node) -> Result<()>,
    ) -> Result<()> {
        for attachment in &blueprint.behaviours {
            for property in &self.behaviour(&attachment.behaviour)?.definition().schema.properties {
                let visited =
                    property.value_in(&attachment.given).map_or(Ok(()), |node| node.try_each_reference(visit));
                visited.map_err(|error| attachment.given.origin.blame(error))?;
            }
        }
        Ok(())
    }

    /// The names of the objects that outlive scenes.
    pub(crate) fn lasting_names(&self) -> Vec<Text> {
        let world = self.world.borrow();
        self.autoloads()
            .into_iter()
            .flat_map(|root| world.subtree(root))
            .filter_map(|object| world.name(object))
            .collect()
    }

    fn autoloads(&self) -> Vec<Object> {
        let world = self.world.borrow();
        self.stage
            .borrow()
            .autoloads
            .iter()
            .flat_map(IndexMap::values)
            .copied()
            .filter(|&object| world.is_alive(object))
            .collect()
    }

    /// Spawns those that are yet to be, and returns them. One of a mod that fails does not stop the game.
    pub(crate) fn spawn_autoloads(&self) -> Result<Vec<Object>> {
        let (content, mut spawned) = (self.content(), Vec::new());
        self.stage.borrow_mut().autoloads.get_or_insert_default();
        for pack in content.packs() {
            for (name, origin) in pack.autoloads() {
                if self.stage.borrow().autoloads.iter().any(|known| known.contains_key(name)) {
                    continue;
                }
                match self
                    .spawn(Recipe::Prefab(name.clone()), Some(name.bare().into()))
                    .map_err(|error| origin.blame(error))
                {
                    Ok(object) => {
                        self.stage.borrow_mut().autoloads.get_or_insert_default().insert(name.clone(), object);
                        spawned.push(object);
                    }
                    Err(error) if content.is_mod(&pack.name) => self.report.borrow_mut().script_error(error),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(spawned)
    }

    /// After a change of packs. A newcomer is told of the scene that it finds, as it would have been at the start.
    pub(crate) fn update_autoloads(&self) {
        let wanted: FxHashSet<_> = self.content().autoloads().map(|(name, _)| name.clone()).collect();
        let gone = self
            .stage
            .borrow_mut()
            .autoloads
            .as_mut()
            .map(|known| known.extract_if(.., |name, _| !wanted.contains(name)).collect::<Vec<_>>());
        let Some(gone) = gone else { return };
        gone.into_iter().for_each(|(_, object)| self.destroy(object));
        let newcomers =
            self.spawn_autoloads().map_err(|error| self.report.borrow_mut().script_error(error)).unwrap_or_default();
        let Some(scene) = self.stage.borrow().running.as_ref().map(|running| running.name.clone()) else { return };
        let parts: Vec<_> = newcomers
            .into_iter()
            .filter(|&root| self.world.borrow().is_alive(root))
            .flat_map(|root| self.world.borrow().subtree(root))
            .collect();
        for object in parts {
            self.deliver(&Event {
                audience: Audience::Object(object, None),
                handler: "onSceneLoaded".into(),
                arguments: self.scene_argument(&scene),
            });
        }
    }

    fn scene_argument(&self, name: &Name) -> MultiValue {
        (&**name.text()).into_lua_multi(&self.vm.lua).unwrap_or_default()
    }

    /// Removes all but the autoloads and their descendants, without `onDestroy`.
    fn clear_scene(&self) {
        let autoloads = self.autoloads();
        let mut world = self.world.borrow_mut();
        let lasting: FxHashSet<_> = autoloads.iter().flat_map(|&root| world.subtree(root)).collect();
        for object in autoloads {
            if world.parent(object).is_some_and(|parent| !lasting.contains(&parent)) {
                // Its global transform is in range, so it can stand alone.
                world.set_parent(object, None, true).ok();
            }
        }
        let roots =
            world.objects().into_iter().filter(|object| !lasting.contains(object) && world.parent(*object).is_none());
        let roots: Vec<_> = roots.collect();
        drop(world);
        let mut leaving = std::mem::take(&mut self.stage.borrow_mut().destroyed);
        leaving.extend(roots.into_iter().flat_map(|root| self.end_objects(root)));
        self.end_overlaps(&leaving);
        leaving.append(&mut self.stage.borrow_mut().destroyed);
        self.remove(&leaving);
        let mut world = self.world.borrow_mut();
        if self.stage.borrow_mut().running.take().is_some() {
            world.effects.clear();
            world.sounds.end_scene();
            world.hud.captures_pointer = false;
            world.clock.paused = false;
        }
    }
}
