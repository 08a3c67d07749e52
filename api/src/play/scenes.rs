//! Autoloads, and changing from scene to scene.

use std::rc::Rc;

use mlua::{IntoLuaMulti, MultiValue};
use orrery_content::{Name, Result};
use orrery_sim::{Object, World};
use rustc_hash::FxHashSet;

use super::contacts::Contacts;
use super::events::{Event, Events, Recipients};
use super::lifecycle::Lifecycle;
use super::scene_state::{CurrentScene, SceneState, SpawnSource};
use super::spawning::Spawner;
use super::state::Shared;
use super::validation::Validator;
use crate::packs::Packs;
use crate::report::Report;
use crate::vm::{TimeLimits, Vm};

/// Spawns the autoloads, and changes from scene to scene.
pub(crate) struct Scenes {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) report: Shared<Report>,
    pub(super) world: Shared<World>,
    pub(super) scene_state: Shared<SceneState>,
    pub(super) events: Rc<Events>,
    pub(super) contacts: Rc<Contacts>,
    pub(super) lifecycle: Rc<Lifecycle>,
    pub(super) validator: Rc<Validator>,
    pub(super) spawner: Rc<Spawner>,
}

impl Scenes {
    /// Spawns the autoloads if that is yet to be done, then changes scene. On an error the old scene plays on.
    pub fn enter(&self, name: Option<&Name>) -> Result<()> {
        self.spawn_autoloads()?;
        let Some(name) = name else {
            self.events.deliver_sent();
            return Ok(());
        };
        let lasting = self.scene_state.borrow().lasting_names(&self.world.borrow());
        let scene = Rc::new(self.validator.checked_scene(&self.packs.content(), name, lasting)?);
        self.spawner.remove_destroyed();
        self.clear_scene();
        let mut built = Vec::new();
        let ((), instances) =
            self.spawner.assemble(|assembler| assembler.update_entries(&mut built, &scene.objects, None))?;
        {
            let mut world = self.world.borrow_mut();
            (world.physics.gravity, world.sky, world.post) = (scene.gravity, scene.sky.clone(), scene.post.clone());
        }
        self.scene_state.borrow_mut().sky = None;
        self.scene_state.borrow_mut().post = None;
        self.scene_state.borrow_mut().current = Some(CurrentScene { name: name.clone(), scene, built });
        self.lifecycle.initialise(instances);
        self.events.broadcast_now("onSceneLoaded", self.scene_argument(name));
        Ok(())
    }

    pub fn change_scene(&self) {
        let next = self.scene_state.borrow_mut().next_scene.take();
        if let Some(Err(error)) = next
            .map(|name| self.vm.with_limits(TimeLimits::for_loading(&self.packs.content()), || self.enter(Some(&name))))
        {
            self.report.borrow_mut().script_error(error);
        }
    }

    /// Spawns those that are yet to be, and returns them. One of a mod that fails does not stop the game.
    pub fn spawn_autoloads(&self) -> Result<Vec<Object>> {
        let (content, mut spawned) = (self.packs.content(), Vec::new());
        self.scene_state.borrow_mut().autoloads.get_or_insert_default();
        for pack in content.packs() {
            let (upgrades, mut old_version) = (&self.lifecycle.upgrades, None);
            for (name, origin) in pack.autoloads() {
                if self.scene_state.borrow().autoloads.iter().any(|known| known.contains_key(name)) {
                    continue;
                }
                match self
                    .spawner
                    .make(SpawnSource::Prefab(name.clone()), Some(name.bare().into()))
                    .map_err(|error| origin.blame(error))
                {
                    Ok((object, instances)) => {
                        old_version = old_version.or_else(|| upgrades.saved_version(pack, &instances));
                        if let Some(version) = old_version.clone() {
                            upgrades.owe(&pack.name, &instances, version);
                        }
                        self.lifecycle.initialise(instances);
                        self.scene_state.borrow_mut().autoloads.get_or_insert_default().insert(name.clone(), object);
                        spawned.push(object);
                    }
                    Err(error) if content.is_mod(&pack.name) => self.report.borrow_mut().script_error(error),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(spawned)
    }

    /// Spawns and destroys autoloads after a change of packs. A new one gets `onSceneLoaded` for the running scene, as
    /// it would have at the start.
    pub fn update_autoloads(&self) {
        let wanted: FxHashSet<_> = self.packs.content().autoloads().map(|(name, _)| name.clone()).collect();
        let gone = self
            .scene_state
            .borrow_mut()
            .autoloads
            .as_mut()
            .map(|known| known.extract_if(.., |name, _| !wanted.contains(name)).collect::<Vec<_>>());
        let Some(gone) = gone else { return };
        gone.into_iter().for_each(|(_, object)| self.spawner.destroy(object));
        let newcomers =
            self.spawn_autoloads().map_err(|error| self.report.borrow_mut().script_error(error)).unwrap_or_default();
        let Some(scene) = self.scene_state.borrow().scene_name() else {
            return;
        };
        let parts: Vec<_> = newcomers
            .into_iter()
            .filter(|&root| self.world.borrow().objects.is_alive(root))
            .flat_map(|root| self.world.borrow().objects.subtree(root))
            .collect();
        for object in parts {
            self.events.deliver(&Event {
                recipients: Recipients::Object(object, None),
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
        let autoloads = self.scene_state.borrow().living_autoloads(&self.world.borrow());
        let mut world = self.world.borrow_mut();
        let lasting: FxHashSet<_> = autoloads.iter().flat_map(|&root| world.objects.subtree(root)).collect();
        for object in autoloads {
            if world.objects.parent(object).is_some_and(|parent| !lasting.contains(&parent)) {
                // Its global transform is in range, so it can stand alone.
                world.set_parent(object, None, true).ok();
            }
        }
        let roots = world
            .objects
            .all()
            .into_iter()
            .filter(|object| !lasting.contains(object) && world.objects.parent(*object).is_none());
        let roots: Vec<_> = roots.collect();
        drop(world);
        let mut leaving = std::mem::take(&mut self.scene_state.borrow_mut().destroyed);
        leaving.extend(roots.into_iter().flat_map(|root| self.spawner.end_objects(root)));
        self.contacts.end_overlaps(&leaving);
        leaving.append(&mut self.scene_state.borrow_mut().destroyed);
        self.spawner.remove(&leaving);
        let mut world = self.world.borrow_mut();
        if self.scene_state.borrow_mut().current.take().is_some() {
            world.effects.clear();
            world.sounds.end_scene();
            world.hud.captures_pointer = false;
            (world.clock.paused, world.clock.next_scale) = (false, 1.0);
        }
    }
}
